import { sumKnown } from '../../util/collections';
import { plural } from '../../util/format';
import { addUsage } from '../queries';
import { TRACE_VERSION, type Step, type Trace } from '../trace';
import { checkDepth } from './limits';
import { Unanswered } from './message/unanswered';
import {
  answerOf,
  conversationOf,
  isSpoken,
  openCalls,
  outcomeOf,
  shownReply,
  type Utterance,
} from './message/utterance';
import { elapsed, isoTime } from './values';

export function traceOfUtterances(utterances: readonly Utterance[], unread = 0): Trace {
  const began = utterances.find((said) => said.time !== undefined)?.time;
  const last = utterances.findLastIndex((said) => said.role === 'assistant' && said.within === undefined);
  const reply = utterances[last];
  const output = reply && answerOf(reply);
  const answerAt = output === undefined ? utterances.length : last;
  const { steps, strays } = stepsOf(utterances, answerAt, began);
  const gap = gapOf(steps, strays, unread);
  return {
    version: TRACE_VERSION,
    conversation: conversationOf(utterances.slice(0, answerAt)),
    output: output ?? null,
    steps,
    coverage: steps.length === 0 ? 'unknown' : gap === undefined ? 'complete' : 'partial',
    coverage_note: gap,
    // An agent that calls no tool may have looked things up in its own code, which messages do not show.
    blind_to: steps.some((step) => step.kind === 'tool') ? undefined : ['retrievals'],
    usage: addUsage(steps.map((step) => step.usage)),
    cost_usd: sumKnown(steps.map((step) => step.cost_usd)),
    latency_ms: elapsed(began, reply?.time) || undefined,
    model: reply?.model,
    started_at: isoTime(began),
  };
}

function gapOf(steps: Step[], strays: number, unread: number): string | undefined {
  if (unread > 0) return `${plural(unread, 'entry', 'entries')} among the messages could not be read as a message.`;
  if (strays > 0) return `The messages hold ${plural(strays, 'tool result')} whose call is missing.`;
  return steps.length === 0 ? 'The messages hold nothing that the agent said or did.' : undefined;
}

function stepsOf(utterances: readonly Utterance[], answerAt: number, began: number | undefined) {
  const steps: Step[] = [];
  const unanswered = new Unanswered<Step>();
  const callers = new Map<string | undefined, number>();
  let strays = 0;
  let turn = 0;
  let previous: number | undefined;

  for (const [index, said] of utterances.entries()) {
    const now = elapsed(began, said.time);
    const parent = said.within === undefined ? undefined : callers.get(said.within);
    const add = (step: Omit<Step, 'id'>): Step => {
      checkDepth(step.input);
      const added = { id: steps.length + 1, parent, turn: Math.max(turn, 1), ...step };
      steps.push(added);
      return added;
    };

    if (said.role === 'assistant') {
      const { model, usage, cost: cost_usd } = said;
      const start_ms = now === undefined ? undefined : Math.min(previous ?? now, now);
      const output = shownReply(said);
      const [kind, name] = said.scripted ? (['other', 'dispatch'] as const) : (['llm', model ?? 'model'] as const);
      add({ kind, name, output, status: 'ok', model, usage, cost_usd, start_ms, end_ms: now });
      for (const thought of said.thoughts) add({ kind: 'thought', name: 'thinking', output: thought, status: 'ok' });
      const open = openCalls(said);
      const parallel = open.length > 1 ? new Set(open) : undefined;
      const batch = steps.length + 1;
      const waiting = said.calls.map((call) => {
        const item = add({ kind: 'tool', name: call.name, input: call.input, status: 'unknown', start_ms: now });
        if (parallel?.has(call)) item.batch = batch;
        callers.set(call.id, item.id);
        return { call, item };
      });
      unanswered.add(waiting);
    }
    for (const result of said.results) {
      checkDepth(result.output);
      let step = unanswered.answeredBy(result);
      if (!step) {
        strays++;
        step = add({ kind: result.name ? 'tool' : 'other', name: result.name ?? 'tool result', status: 'unknown' });
      }
      Object.assign(step, outcomeOf(result));
      if (step.start_ms !== undefined && now !== undefined) step.end_ms = Math.max(step.start_ms, now);
    }
    if (isSpoken(said) && said.role !== 'assistant') {
      // The conversation ends at the final answer, so a closing word such as "Thanks" is kept as a step.
      if (index > answerAt) add({ kind: 'other', name: `${said.role} message`, input: said.text, status: 'ok' });
      else if (said.role === 'user') turn++;
    }
    previous = now ?? previous;
  }
  return { steps, strays };
}
