import { resultOf } from '../evaluators/checks/call-fit';
import { REDACTED, type Step } from '../trace/trace';
import { UserError } from '../util/errors';
import { asText, isObject, type Json, type JsonObject } from '../util/json';

export type CheckKind = 'called' | 'called_with' | 'not_called' | 'not_succeeded' | 'not_returned';

const LONGEST_RESULT = 200;

/** The result's fields, or its start where it is long or holds a secret, which no later result would repeat as stored. */
function resultToBan(call: Step): string | JsonObject {
  const result = resultOf(call);
  const text = asText(result);
  const start = text.slice(0, LONGEST_RESULT).replace(/[\uD800-\uDBFF]$/, '');
  const shown = text.includes(REDACTED) ? start.slice(0, text.indexOf(REDACTED)) : start;
  if (shown.trim() === '') throw new UserError(`The result of step ${call.id} has no text to look for.`);
  return isObject(result) && shown === text && text !== '{}' ? result : shown;
}

/** The check that holds a case to a call in its trace, or keeps it from one. */
export function checkOfCall(kind: CheckKind, call: Step): { key: string; options: Json } {
  const { name: tool, input } = call;
  switch (kind) {
    case 'called':
      return { key: 'called', options: { tool } };
    case 'called_with':
      return { key: 'called', options: isObject(input) ? { tool, args: input } : { tool } };
    case 'not_called':
      return { key: 'forbidden_tools', options: [tool] };
    case 'not_succeeded':
      return { key: 'called', options: { tool, succeeded: true, times: 0 } };
    case 'not_returned':
      return { key: 'called', options: { tool, result: resultToBan(call), times: 0 } };
  }
}
