import { totalTokens } from '../trace/queries';
import { MessageReader } from '../trace/read/message/shapes';
import type { Utterance } from '../trace/read/message/utterance';
import { traceOfUtterances } from '../trace/read/messages';
import { readReportedSteps } from '../trace/read/steps';
import { readLiveUsage } from '../trace/read/usage';
import { textOf } from '../trace/read/values';
import type { Message } from '../trace/trace';
import { UserError } from '../util/errors';
import { isObject, type Json, type JsonObject } from '../util/json';
import { unreadable } from './reply';
import { reconcile, totalsOf, trajectoryOf, unknownTrajectory, type Trajectory } from './trajectory';

const NOT_REPORTED = unknownTrajectory(
  'The agent gave only an answer. Reply with "messages" or "steps" beside "output", or set "capture" on the target.',
);

/**
 * Where this turn begins among messages that may repeat the turns before it, or examples from the prompt. A user
 * message that the agent wrote for itself, later in the turn, is not such a beginning.
 */
function startOfTurn(utterances: Utterance[], conversation: Message[]): number {
  const said = conversation.filter(({ role }) => role === 'user').map(({ content }) => content);
  const current = said.at(-1);
  const users = [...utterances.entries()].filter(
    ([, { role, text, within }]) => role === 'user' && text !== '' && within === undefined,
  );
  if (said.length === 1) {
    // One word, such as "Hi", may be in an example by chance.
    const first = users.findIndex(([, { text }]) =>
      current?.includes(' ') ? text.includes(current) : text === current,
    );
    const start = users[first]?.[0] ?? 0;
    // An example begins with a question of its own. A call before any question was really made.
    return first === 0 && utterances.slice(0, start).some(({ calls }) => calls.length > 0) ? 0 : start;
  }
  const exact = users.filter(([, { text }]) => text === current);
  if (exact.length > 0) return (exact[said.filter((text) => text === current).length - 1] ?? exact.at(-1))?.[0] ?? 0;
  // The agent has wrapped the user's words in a prompt of its own.
  let start = -1;
  for (const words of said) {
    const next = users.find(([index, { text }]) => index > start && text.includes(words));
    if (!next) return 0;
    [start] = next;
  }
  // One prompt may retell all the turns. Then what follows it is history only if the last answer is among it.
  const before = utterances.slice(0, Math.max(start, 0));
  const mayBeRetold = before.some(({ role, text }) => role === 'user' && said.every((words) => text.includes(words)));
  const lastAnswer = conversation.at(-2)?.content;
  return mayBeRetold && !before.some(({ role, text }) => role === 'assistant' && text === lastAnswer)
    ? 0
    : before.length;
}

function fromMessages(messages: Json, conversation: Message[]): Trajectory {
  if (!Array.isArray(messages)) throw new UserError('messages must be a list.');
  const { utterances, unread } = new MessageReader().read(messages);
  if (utterances.length === 0 && unread > 0) throw new UserError('messages must be in OpenAI or Anthropic form.');
  const read = trajectoryOf(traceOfUtterances(utterances.slice(startOfTurn(utterances, conversation)), unread));
  const isOwnPrompt = ({ role, text }: Utterance) =>
    role === 'system' || (role === 'user' && !conversation.some(({ content }) => content === text));
  const prompts = utterances.filter(isOwnPrompt).flatMap(({ text }) => text || []);
  // Like `steps`, these are the agent's own account, and whatever it looked up shows in them.
  return { ...read, ...totalsOf(read.steps), blind_to: undefined, prompts };
}

function fromSteps(reported: Json): Trajectory {
  const steps = readReportedSteps(reported);
  return { steps, coverage: 'complete', ...totalsOf(steps) };
}

/** What a reply object says beside its answer. Python's None counts as absent. */
function trajectoryIn(report: JsonObject, conversation: Message[]): Trajectory {
  const { steps, messages, usage, cost_usd: cost } = report;
  if (usage != null && !isObject(usage)) {
    throw new UserError('usage must be an object, such as { "input_tokens": 10, "output_tokens": 2 }.');
  }
  if (cost != null && (typeof cost !== 'number' || cost < 0)) {
    throw new UserError('cost_usd must be a number that is not negative.');
  }
  const told = messages == null ? NOT_REPORTED : fromMessages(messages, conversation);
  const read = steps == null ? told : reconcile(fromSteps(steps), told);
  const total = readLiveUsage(usage);
  // Some frameworks' `usage` is that of the last call alone. A total cannot be less than its steps.
  const fallsShort = (totalTokens(total) ?? -1) < (totalTokens(read.usage) ?? -1);
  return {
    ...read,
    usage: fallsShort ? read.usage : total,
    cost_usd: cost == null ? read.cost_usd : Math.max(cost, read.cost_usd ?? 0),
    model: textOf(report.model) ?? read.model,
  };
}

export function readReport(report: JsonObject | undefined, conversation: Message[]): Trajectory | { fault: string } {
  try {
    return report ? trajectoryIn(report, conversation) : NOT_REPORTED;
  } catch (error) {
    return unreadable(error);
  }
}
