import { UserError } from '../../util/errors';
import type { Json } from '../../util/json';

/** Levels of nesting, in a JSON value and in a tree of steps. */
export const MAX_DEPTH = 200;

export function tooDeep(what: string): UserError {
  return new UserError(`${what} nested more than ${MAX_DEPTH} levels deep, which is the limit.`);
}

/** Refuses a value that would overflow the stack of whatever walks it later. */
export function checkDepth(value: Json | undefined, depth = 1): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > MAX_DEPTH) throw tooDeep('A value is');
  if (Array.isArray(value)) for (const item of value) checkDepth(item, depth + 1);
  else for (const key in value) checkDepth(value[key], depth + 1);
}
