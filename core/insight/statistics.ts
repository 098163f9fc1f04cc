import { sum } from '../util/collections';

export type Interval = [low: number, high: number];
export type Share = [passes: number, tries: number];

export const SIGNIFICANCE = 0.05;

const Z_95 = 1.959963984540054;

/** The 95% Wilson score interval of a share seen in `trials` independent trials. */
export function wilson(share: number, trials: number): Interval {
  const spread = Z_95 ** 2 / trials;
  const centre = (share + spread / 2) / (1 + spread);
  const margin = Math.sqrt(share * (1 - share) * spread + spread ** 2 / 4) / (1 + spread);
  // At the ends, rounding would leave the share a hair outside its own interval.
  return [share === 0 ? 0 : centre - margin, share === 1 ? 1 : centre + margin];
}

/** The exact two-sided McNemar test: the chance that fair coin flips split at least as unevenly as these counts. */
export function mcnemar(oneWay: number, otherWay: number): number {
  const flips = oneWay + otherWay;
  const fewer = Math.min(oneWay, otherWay);
  // C(flips, fewer) / 2^flips. Either part overflows from about 1,000 flips, so the halving is spread over the product.
  let term = 1;
  let halvings = flips;
  for (let index = 1; index <= fewer; index++) {
    term = (term * (flips - fewer + index)) / index;
    for (; term > 1; halvings--) term /= 2;
  }
  let tail = 0;
  for (let heads = fewer; heads >= 0; heads--) {
    tail += term;
    term = (term * heads) / (flips - heads + 1);
  }
  return Math.min(1, 2 * tail * 2 ** -halvings);
}

/** For each k from 1 to `total`, the chance that k draws without replacement all come from `chosen` of them. */
export function chancesOfAll(chosen: number, total: number): number[] {
  let chance = 1;
  return Array.from({ length: total }, (_, drawn) => (chance *= Math.max(0, chosen - drawn) / (total - drawn)));
}

/** Fisher's exact test, as twice the smaller tail: the chance that equal rates put these two counts so far apart. */
export function fisher([passesA, triesA]: Share, [passesB, triesB]: Share): number {
  const passes = passesA + passesB;
  const fewest = Math.max(0, passes - triesB);
  // The logarithm of each count's weight, from the one before it. The weights themselves overflow.
  const logs = [0];
  for (let count = fewest, log = 0; count < Math.min(passes, triesA); count++) {
    log += Math.log(((triesA - count) * (passes - count)) / ((count + 1) * (triesB - passes + count + 1)));
    logs.push(log);
  }
  const peak = Math.max(...logs);
  const weights = logs.map((log) => Math.exp(log - peak));
  const seen = passesA - fewest;
  return Math.min(1, (2 * Math.min(sum(weights.slice(0, seen + 1)), sum(weights.slice(seen)))) / sum(weights));
}
