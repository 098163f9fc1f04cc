import { formatCount } from '../util/format';
import type { Span } from './problems';

/** Far above real use: 10,000 ordinary cases come to about 4 MB. Sizes are in characters. */
export const LIMITS = {
  fileSize: 32_000_000,
  cases: 100_000,
  /** Words, signs and spaces in one case, or in a file that has to be parsed whole. */
  tokens: 4_000_000,
  nesting: 100,
  /** What one alias may stand for, and what all the aliases of a file may. */
  aliasSize: 1_000_000,
  aliasTotal: 32_000_000,
  /** How many are shown for one file. Errors come before warnings. */
  diagnostics: 1000,
  hints: 100,
};

export const TOO_LARGE = `This file has more than ${formatCount(LIMITS.fileSize)} characters. Split it into several suites.`;
export const TOO_MANY_CASES = `This file has more than ${formatCount(LIMITS.cases)} cases. Split it into several suites.`;

export class OverLimit extends Error {
  constructor(
    readonly at: Span,
    message: string,
  ) {
    super(message);
  }
}

export function tooDeep(at: Span): OverLimit {
  return new OverLimit(at, `This is nested more than ${LIMITS.nesting} levels deep. Flatten it.`);
}
