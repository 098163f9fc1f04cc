import { resultOf } from '../evaluators/checks/call-fit';
import { REDACTED, type Step } from '../trace/trace';
import { UserError } from '../util/errors';
import { cutAt } from '../util/format';
import { asText, isObject, type Json, type JsonObject } from '../util/json';

export type CheckKind = 'called' | 'called_with' | 'not_called' | 'not_succeeded' | 'not_returned';

const LONGEST_BANNED = 200;

/** The fields of a call's result that a later result could repeat: not those that are long, or had a secret taken out. */
export function fieldsToBan(call: Step): [string, Json][] {
  const result = resultOf(call);
  return Object.entries(isObject(result) ? result : {}).filter((field) => {
    const text = asText(field);
    return text.length <= LONGEST_BANNED && !text.includes(REDACTED);
  });
}

function resultToBan(call: Step, keys?: readonly string[]): string | JsonObject {
  const fields = fieldsToBan(call).filter(([key]) => keys?.includes(key) ?? true);
  if (fields.length > 0) return Object.fromEntries(fields);
  const [shown = ''] = asText(resultOf(call)).split(REDACTED);
  if (shown.trim() === '') throw new UserError(`The result of step ${call.id} has no text to look for.`);
  return cutAt(shown, LONGEST_BANNED);
}

/** The check that holds a case to a call in its trace, or keeps it from one. `keys` picks among a result's fields. */
export function checkOfCall(kind: CheckKind, call: Step, keys?: readonly string[]): { key: string; options: Json } {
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
      return { key: 'called', options: { tool, result: resultToBan(call, keys), times: 0 } };
  }
}
