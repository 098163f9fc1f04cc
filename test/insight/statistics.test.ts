import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chancesOfAll, mcnemar, wilson } from '../../core/insight/statistics';

// The score method's rows in Newcombe (1998), "Two-sided confidence intervals for the single proportion", table I.
test.each([
  [81, 263, 0.2553, 0.3662],
  [15, 148, 0.0624, 0.1605],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])('the Wilson interval of %i in %i is %f to %f', (passes, total, low, high) => {
  expect(wilson(passes / total, total)).toEqual([expect.closeTo(low, 4), expect.closeTo(high, 4)]);
});

test('a Wilson interval holds its share, and stays within 0 and 1', () => {
  const property = fc.property(fc.nat(5000), fc.nat(5000), (passes, others) => {
    fc.pre(passes + others > 0);
    const share = passes / (passes + others);
    const [low, high] = wilson(share, passes + others);
    return 0 <= low && low <= share && share <= high && high <= 1;
  });
  fc.assert(property, { seed: 7 });
});

test.each([
  [0, 0, 1],
  [0, 5, 0.0625],
  [0, 6, 0.03125],
  [1, 7, 0.0703125],
  [2, 10, 158 / 4096],
  [4, 4, 1],
])('the exact McNemar test of %i against %i gives %f', (oneWay, otherWay, p) => {
  expect(mcnemar(oneWay, otherWay)).toBeCloseTo(p, 14);
  expect(mcnemar(otherWay, oneWay)).toBeCloseTo(p, 14);
});

function mcnemarInWholeNumbers(a, b) {
  const flips = BigInt(a + b);
  let [ways, tail] = [1n, 0n];
  for (let heads = 0n; heads <= Math.min(a, b); heads++) {
    tail += ways;
    ways = (ways * (flips - heads)) / (heads + 1n);
  }
  return Math.min(1, Number((2n * tail * 10n ** 15n) >> flips) / 1e15);
}

test('the McNemar test matches whole-number arithmetic, also where 2^n overflows a double', () => {
  const property = fc.property(fc.nat(6000), fc.nat(250), (fewer, lead) => {
    expect(mcnemar(fewer, fewer + lead)).toBeCloseTo(mcnemarInWholeNumbers(fewer, fewer + lead), 10);
  });
  fc.assert(property, { seed: 7, numRuns: 40 });
  expect(mcnemar(10, 100_000)).toBe(0);
  expect(mcnemar(500_000, 500_000)).toBe(1);
});

test('the chance that k draws all pass is C(c, k) / C(n, k)', () => {
  expect(chancesOfAll(3, 5)).toEqual([3 / 5, 3 / 10, 1 / 10, 0, 0].map((chance) => expect.closeTo(chance, 14)));
});
