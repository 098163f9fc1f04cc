import { formatCount } from '../util/format';

/** Far above real use: 10,000 ordinary cases come to about 4 MB. Sizes are in characters. */
export const LIMITS = {
  fileSize: 32_000_000,
  nesting: 100,
  /** What one alias may stand for, and what all the aliases of a file may. */
  aliasSize: 1_000_000,
  aliasTotal: 32_000_000,
  /** How many are shown for one file. Errors come before warnings. */
  diagnostics: 1000,
  hints: 100,
};

export const TOO_LARGE = `This file has more than ${formatCount(LIMITS.fileSize)} characters. Split it into several suites.`;
