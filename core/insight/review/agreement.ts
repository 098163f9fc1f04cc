import type { Side } from '../../store/review-records';
import { median } from '../../util/collections';
import { wilson, type Interval } from '../statistics';

export interface Pair {
  human: Side;
  judge: Side;
  /** Of the answer, in characters. */
  length?: number;
}

/** The person is taken to be right, so a false pass is the judge's pass of what the person failed. */
export interface Confusion {
  both_pass: number;
  false_pass: number;
  false_fail: number;
  both_fail: number;
}

export interface Agreement {
  n: number;
  agreement: number | null;
  interval: Interval | null;
  /** Null where it is undefined: with no pairs, or where both sides gave one and the same verdict throughout. */
  kappa: number | null;
  confusion: Confusion;
}

function confusionOf(pairs: readonly Pair[]): Confusion {
  const table = { both_pass: 0, false_pass: 0, false_fail: 0, both_fail: 0 };
  for (const { human, judge } of pairs) table[`${human === judge ? 'both' : 'false'}_${judge}`]++;
  return table;
}

export function agreementOf(pairs: readonly Pair[]): Agreement {
  const confusion = confusionOf(pairs);
  const { both_pass: a, false_pass: b, false_fail: c, both_fail: d } = confusion;
  const n = pairs.length;
  const agreement = n === 0 ? null : (a + d) / n;
  // Cohen's kappa in whole numbers, so that no rounding can make an undefined value look defined.
  const chanceGap = (a + b) * (b + d) + (a + c) * (c + d);
  return {
    n,
    agreement,
    interval: agreement === null ? null : wilson(agreement, n),
    kappa: chanceGap === 0 ? null : (2 * (a * d - b * c)) / chanceGap,
    confusion,
  };
}

export interface LengthLean {
  /** Answers above it are the long ones. */
  median_length: number;
  short: Confusion;
  long: Confusion;
  /** The answers that the judge is kinder to than people are, where chance does not explain it. */
  favours: 'long' | 'short' | null;
}

/** The 95% point of chi-squared with one degree of freedom. */
const SIGNIFICANT = 3.841458820694124;

/** A Cochran-Mantel-Haenszel test within each human verdict, so that long answers' being better is no lean. */
export function lengthLeanOf(pairs: readonly Pair[]): LengthLean | null {
  const lengths = pairs.flatMap(({ length }) => length ?? []);
  const middle = median(lengths);
  if (middle === undefined) return null;
  // Where most answers are as long as the longest, they are the long ones.
  const median_length = lengths.some((length) => length > middle)
    ? middle
    : lengths.filter((length) => length < middle).sort((a, b) => b - a)[0];
  if (median_length === undefined) return null;
  const short = confusionOf(pairs.filter(({ length }) => length !== undefined && length <= median_length));
  const long = confusionOf(pairs.filter(({ length }) => length !== undefined && length > median_length));

  let excess = 0;
  let variance = 0;
  for (const [passed, failed] of [
    ['both_pass', 'false_fail'],
    ['false_pass', 'both_fail'],
  ] as const) {
    const longs = long[passed] + long[failed];
    const passes = long[passed] + short[passed];
    const total = longs + short[passed] + short[failed];
    if (total < 2) continue;
    excess += long[passed] - (longs * passes) / total;
    variance += (longs * (total - longs) * passes * (total - passes)) / (total ** 2 * (total - 1));
  }
  const leans = variance > 0 && Math.max(0, Math.abs(excess) - 0.5) ** 2 / variance > SIGNIFICANT;
  return { median_length, short, long, favours: leans ? (excess > 0 ? 'long' : 'short') : null };
}
