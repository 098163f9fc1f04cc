import { REDACTED, type Step, type Trace } from '../trace/trace';
import { plural } from '../util/format';
import { asText, type Json } from '../util/json';

/** Each of these says, as a sentence, why a trace cannot settle a question, or gives nothing where it can. */

export const NO_ANSWER = 'The trace has no final answer.';
export const HINGES_ON_SECRET = 'This depends on text that was redacted when the trace was stored. Run the case again.';

type BlindSpot = NonNullable<Trace['blind_to']>[number];

const BLIND_SPOTS: Record<BlindSpot, string> = {
  retrievals: 'The way this trace was recorded does not show retrievals.',
  tool_status: 'The way this trace was recorded does not show whether a tool failed.',
  model_calls: 'The way this trace was recorded does not show model calls.',
};

export function unseenSteps(trace: Trace, ...needed: BlindSpot[]): string | undefined {
  if (trace.coverage === 'unknown') {
    const advice = 'Have the agent return "steps" or "messages", or set "capture" on the target.';
    return `No trajectory was recorded. ${trace.coverage_note ?? advice}`;
  }
  if (trace.coverage === 'partial') return `Some steps were not recorded. ${trace.coverage_note ?? ''}`.trim();
  const spot = needed.find((each) => trace.blind_to?.includes(each));
  return spot && `${BLIND_SPOTS[spot]} Have the agent return "steps" that do.`;
}

/** An answer is never marked down because its evidence was not captured. */
export function unseenEvidence(trace: Trace, ...needed: BlindSpot[]): string | undefined {
  const lookups = lookupsOf(trace);
  const unread = lookups.find(({ output, status }) => output === undefined && status !== 'error');
  return (
    unseenSteps(trace, ...needed) ??
    (unread && unseenResult(unread)) ??
    (lookups.some(({ output }) => hidesSecret(trace, output)) ? HINGES_ON_SECRET : undefined)
  );
}

/** The steps that bring the agent facts. */
export function lookupsOf(trace: Trace): Step[] {
  return trace.steps.filter(({ kind }) => kind === 'tool' || kind === 'retrieval');
}

export function hidesSecret(trace: Trace, value: Json | undefined): boolean {
  return trace.redacted === true && asText(value).includes(REDACTED);
}

export function unseenArguments(trace: Trace, call: Step): string | undefined {
  if (call.input === undefined) return `The arguments of ${nameStep(call)} were not recorded.`;
  return hidesSecret(trace, call.input) ? HINGES_ON_SECRET : undefined;
}

export function unseenResult(step: Step): string {
  return `The result of ${nameStep(step)} was not recorded.`;
}

export function missingTurn(turns: number): string {
  return `The conversation has only ${plural(turns, 'turn')}.`;
}

/** The stretches of `text` that are as the agent wrote them. */
export function visibleParts(trace: Trace, text: string): string[] {
  return trace.redacted ? text.split(REDACTED) : [text];
}

/** Whether `candidate` could be what `parts` were before the secrets between them were taken out. */
export function couldHaveBeen(parts: readonly string[], candidate: string): boolean {
  let from = 0;
  for (const [index, part] of parts.entries()) {
    const at = index === parts.length - 1 ? candidate.length - part.length : candidate.indexOf(part, from);
    if (at < from || (index === 0 && at > 0) || !candidate.startsWith(part, at)) return false;
    from = at + part.length;
  }
  return true;
}

export function nameStep(step: Step): string {
  return `${step.name} at step ${step.id}`;
}
