import * as z from 'zod';
import { recordOf } from '../evaluators/judges/record';
import { askJson } from '../model/ask-json';
import type { ChatModel } from '../model/chat-model';
import type { Attempt, Body } from '../store/records';
import { inputsOf } from '../run/inputs';
import { nextFreeId } from '../suite/edits/cases';
import { turnsOf, type Inputs, type Suite } from '../suite/suite';
import { hasFailed, toolCalls } from '../trace/queries';
import { REDACTED, type Trace } from '../trace/trace';
import { userTurns } from '../trace/user-signals';
import { messageOf, UserError } from '../util/errors';
import type { JsonObject } from '../util/json';
import { wordsOf } from '../util/similarity';
import { ASSERTION_GUIDE, assertionReader, duplicateWarning, sentences, type Draft } from './draft';
import { originOf } from './origin';

const RECORD_CHARS = 24_000;
const MOST_REQUIRED_TOOLS = 5;
/** Keeps a case that nobody has written expectations for from passing on guard checks alone. */
const GENERAL_ASSERTION = 'Does what the user asked, and claims nothing that its tools did not show';

export interface TraceSource {
  run: string;
  imported: boolean;
  attempt: Attempt;
  body: Body;
}

type Standing = 'good' | 'bad' | 'unknown';

/** Only a person's approval makes an answer good. That checks passed shows merely that nothing caught it. */
function standingOf({ attempt: { stats, status, verdicts } }: TraceSource): Standing {
  const failed = status === 'fail' || verdicts.some((verdict) => verdict.status === 'fail');
  if (failed || stats.feedback === 'down' || stats.broke || stats.rephrased || stats.trajectory?.retry_storm)
    return 'bad';
  return stats.feedback === 'up' ? 'good' : 'unknown';
}

/**
 * What the agent did is demanded again only where nothing speaks against it, and giving up to a person only where
 * the user approved. What went wrong is forbidden.
 */
function suggestChecks(trace: Trace, standing: Standing, suite: Suite): JsonObject[] {
  const calls = toolCalls(trace);
  const worked = new Set(calls.filter((call) => !hasFailed(call)).map(({ name }) => name));
  if (standing !== 'good') for (const tool of suite.handoffTools) worked.delete(tool);
  const isBad = standing === 'bad';
  const guards = [
    ...(calls.length > 0 ? ['no_retry_storm'] : []),
    ...(isBad && calls.some(hasFailed) ? ['no_tool_errors'] : []),
  ];
  return [
    ...(isBad ? [] : [...worked].slice(0, MOST_REQUIRED_TOOLS).map((tool) => ({ called: { tool } }))),
    ...guards.filter((key) => !suite.grading.checks.some((check) => check.key === key)).map((key) => ({ [key]: true })),
  ];
}

/** The answer is withheld unless the user approved of it, so a bad one cannot become the expected one. */
async function askJudge(
  judge: ChatModel,
  trace: Trace,
  inputs: Inputs,
  isGood: boolean,
  suite: Suite,
  signal: AbortSignal,
) {
  const shown = isGood
    ? trace
    : { ...trace, conversation: trace.conversation.filter(({ role }) => role !== 'assistant') };
  const { 'final answer': answer = '', ...data } = recordOf(
    { ...shown, output: isGood ? trace.output : null },
    inputs,
    true,
    RECORD_CHARS + (trace.output?.length ?? 0),
  ).data;
  const comment = trace.feedback?.comment;
  const traits = Object.entries(suite.traits);
  const instructions = [
    'You draft a test case for an AI agent from a real conversation: what the user said, and what its tools returned.',
    isGood
      ? 'The user approved of the answer that is shown.'
      : 'Work out from these what a good answer would have to do.',
    ASSERTION_GUIDE,
    'In "goal", say in one sentence what the case guards against.',
    `In "traits", pick one or two capabilities that it tests:\n${traits.map((trait) => trait.join(': ')).join('\n')}`,
  ].join('\n');
  const schema = z.object({
    goal: z.string(),
    assertions: sentences.min(1),
    traits: z.array(z.enum(traits.map(([name]) => name))),
  });
  const all = { ...data, ...(isGood && { answer }), ...(comment && { 'user feedback': comment }) };
  return (await askJson(judge, { instructions, data: all, schema }, signal)).value;
}

function idFor(inputs: Inputs, suite: Suite): string {
  const words = [...wordsOf(turnsOf(inputs)[0] ?? '')].filter((word) => word.length <= 20).slice(0, 4);
  return nextFreeId(
    suite.cases.map(({ id }) => id),
    words.join('-') || 'from-trace',
  );
}

/** A case that asks what a trace's user asked. With a judge, its assertions, traits and goal are drafted too. */
export async function draftFromTrace(
  source: TraceSource,
  suite: Suite,
  judge: ChatModel | undefined,
  signal: AbortSignal,
): Promise<Draft> {
  const { trace, case: original } = source.body;
  const turns = userTurns(trace).filter((turn) => turn.trim() !== '');
  if (!original && turns.length === 0)
    throw new UserError('This trace has no message from the user to make a case of.');
  const inputs = original?.inputs ?? inputsOf(turns);
  const standing = standingOf(source);
  const id = idFor(inputs, suite);
  const warnings = duplicateWarning(suite, id, inputs);
  if (JSON.stringify(inputs).includes(REDACTED)) warnings.push(`Its inputs hold ${REDACTED} where a secret was.`);

  const drafted = await (judge &&
    askJudge(judge, trace, inputs, standing === 'good', suite, signal).catch((error: unknown) => {
      signal.throwIfAborted();
      warnings.push(`The judge could not draft assertions: ${messageOf(error)}`);
    }));
  const checks = suggestChecks(trace, standing, suite);
  const needsGeneral = standing === 'bad' || !checks.some((check) => 'called' in check);
  const assertions = drafted?.assertions ?? (needsGeneral ? [GENERAL_ASSERTION] : []);
  const advice = drafted
    ? `${judge?.name} drafted its assertions: read them before you rely on them.`
    : 'Add what a good answer must say: nothing was copied from the recorded one.';
  const privacy = source.imported ? ' Remove any personal details before you commit it.' : '';

  const metadata = {
    ...(drafted?.traits.length && { traits: [...new Set(drafted.traits)] }),
    ...(drafted?.goal.trim() && { goal: drafted.goal.trim() }),
    source: source.imported ? 'production' : 'regression',
    from_trace: originOf(source.run, source.attempt),
  };
  const outputs = {
    ...(assertions.length > 0 && { assertions, ...assertionReader(suite) }),
    ...(checks.length > 0 && { checks }),
  };
  return { cases: [{ id, inputs, outputs, metadata }], warnings, advice: advice + privacy };
}
