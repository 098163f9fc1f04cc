import { expect, test } from 'vitest';
import { wilson } from '../../core/insight/statistics';
import { projectWithRuns, SUITE, verdict } from './stored-run';

const judged = (...statuses) => statuses.map((status) => ({ verdicts: [verdict('clarity', status, { by: 'judge' })] }));
const times = (count, result) => Array.from({ length: count }, () => result);

/** Against production that passes one conversation in three. */
async function driftFrom(suiteResults) {
  const { store, json } = projectWithRuns();
  store(suiteResults);
  const conversations = [...times(20, { attempts: judged('pass') }), ...times(40, { attempts: judged('fail') })];
  store(conversations, { header: { kind: 'grade', imported: true, graded_by: SUITE } });
  return (await json(['monitor'])).drift.evaluators[0];
}

test("a suite's rate is of all its attempts, whatever its pass_if, and repeats do not narrow its interval", async () => {
  expect(await driftFrom(times(30, { pass_if: 'any', attempts: judged('fail', 'pass', 'fail') }))).toMatchObject({
    suite: { graded: 90, pass_rate: 1 / 3, interval: wilson(1 / 3, 30) },
    beyond_noise: false,
  });
});

test('other suites of the same run are left out', async () => {
  const other = times(60, { suite: 'other.cases.yaml', attempts: judged('fail') });
  expect(await driftFrom([...times(30, { attempts: judged('pass') }), ...other])).toMatchObject({
    suite: { graded: 30, pass_rate: 1 },
    beyond_noise: true,
  });
});
