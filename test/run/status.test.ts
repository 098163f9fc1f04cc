import fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldStatuses, PASS_RULES } from '../../core/trace/status';
import { STATUSES } from '../../core/trace/verdict';

const HOLDS = {
  all: (passes, total) => passes === total,
  any: (passes) => passes > 0,
  majority: (passes, total) => passes > total / 2,
};

test('repeats decide a case only when every way the open attempts could have gone agrees', () => {
  const attempts = fc.array(fc.constantFrom(...STATUSES), { minLength: 1, maxLength: 7 });
  fc.assert(
    fc.property(attempts, fc.constantFrom(...PASS_RULES), fc.nat(2), (statuses, rule, missing) => {
      const total = statuses.length + missing;
      const count = (status) => statuses.filter((each) => each === status).length;
      const folded = foldStatuses(statuses, rule, total);
      expect(folded === 'pass').toBe(HOLDS[rule](count('pass'), total));
      expect(folded === 'fail').toBe(!HOLDS[rule](total - count('fail'), total));
    }),
    { seed: 1, numRuns: 500 },
  );
});
