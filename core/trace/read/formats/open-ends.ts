import { asText } from '../../../util/json';
import type { Trace } from '../../trace';
import { markPartial } from './format';

/** A log may stop anywhere, so what it leaves open is missing, not absent. */

const CLOSING_WORD =
  /^\W*(?:(?:ok(?:ay)?|great|perfect|no)\W+)*(?:ok(?:ay)?|thanks|thank you|(?:good)?bye|stop)\b[^?]{0,30}$/i;

/** For a record that does not say that its run was over, as a score or a result does. */
export function markUnfinished(trace: Trace): Trace {
  if (trace.error !== undefined) return trace;
  const lastCall = trace.steps.findLast(({ kind }) => kind === 'llm' || kind === 'tool');
  // Where no model call is recorded, neither is the answer.
  if (trace.output === null && lastCall?.kind === 'tool' && !trace.blind_to?.includes('model_calls')) {
    markPartial(trace, 'The trace stops at a tool call with no answer after it, so the agent may have gone on.');
  }
  return trace;
}

/** The same for messages, which may also start late, or stop at the user's word. */
export function markOpenEnds(trace: Trace, wasOver: boolean): Trace {
  const last = trace.steps.at(-1);
  if (trace.output === null && last?.kind === 'tool' && last.status === 'unknown' && last.output === undefined) {
    markPartial(trace, 'The messages stop at a tool call with no result, so the agent may have gone on.');
  }
  if (!trace.conversation.some(({ role }) => role === 'user')) {
    markPartial(trace, 'The messages do not start at the question, so earlier steps may be missing.');
  }
  if (wasOver) return trace;
  if (last?.kind === 'other' && last.name === 'user message' && !CLOSING_WORD.test(asText(last.input))) {
    markPartial(trace, "The messages stop at the user's, so the agent may have gone on.");
  }
  return markUnfinished(trace);
}
