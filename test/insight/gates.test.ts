import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectWithRuns, withStatuses } from './stored-run';

test.each([
  ['pppf', '0.75', 0],
  ['pppf', '76%', 1],
  ['pppe', '0.76', 3],
  ['pppu', '75%', 0],
  ['pppp', '90', 2],
])('%s with --min-pass-rate %s exits with %i', async (statuses, minimum, exitCode) => {
  const { store, cli } = projectWithRuns();
  store(withStatuses(statuses));
  expect(await cli(['report', '--min-pass-rate', minimum])).toMatchObject({ exitCode });
});

test('a rate that rounds up to the minimum is not said to be below itself', async () => {
  const { store, json } = projectWithRuns();
  store(withStatuses('ppf'));
  const { gates } = await json(['report', '--min-pass-rate', '66.7%']);
  expect(gates[0].message).toBe('The pass rate of 66.6667% (2/3) is below the minimum of 66.7%.');
});

test.each([
  ['an old failure', withStatuses('pf'), 0, 'Nothing regressed'],
  ['a new case that fails', withStatuses('pff'), 0, '1 new result does not pass'],
  ['a regression beside a fix', withStatuses('fp'), 1, 'case-1 (fail)'],
  ['a pass that became an error', withStatuses('ep'), 3, 'case-1 (error)'],
  ['a pass that became ungraded', withStatuses('up'), 3, 'case-1 (ungraded)'],
  ['an edited case that now fails', [{ attempts: 'f', grading_fingerprint: 'new' }, {}], 1, 'case-1 (edited, fail)'],
  ['no case in common', [{ case: 'other' }], 2, 'proves nothing'],
])('against a baseline, %s', async (_title, results, exitCode, said) => {
  const { store, cli } = projectWithRuns();
  const { folder } = store(withStatuses('pf'));
  store(results);
  expect(await cli(['report', '--baseline', folder])).toMatchObject({
    exitCode,
    stdout: expect.stringContaining(said),
  });
});

test('an outage does not pass for having been there in the baseline too', async () => {
  const { store, cli } = projectWithRuns();
  const { header } = store(withStatuses('ee'));
  store(withStatuses('ee'));
  expect(await cli(['report', '--baseline', header.id])).toMatchObject({ exitCode: 3 });
});

test('both gates have to hold', async () => {
  const { store, json } = projectWithRuns();
  const { header } = store(withStatuses('pf'));
  store(withStatuses('pf'));
  expect(await json(['report', '--baseline', header.id, '--min-pass-rate', '1'])).toMatchObject({
    exitCode: 1,
    gates: [
      { gate: 'min_pass_rate', held: false },
      { gate: 'baseline', held: true },
    ],
  });
});

test('a baseline that is unfinished, missing or the run itself is refused', async () => {
  const { store, cli } = projectWithRuns();
  const { header } = store([{}], { outcome: 'cancelled' });
  store([{}]);
  for (const [name, said] of [
    [header.id, 'did not finish'],
    ['nowhere', 'no run "nowhere"'],
    ['latest', 'its own baseline'],
  ]) {
    expect(await cli(['report', '--baseline', name])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(said),
    });
  }
});

test('no gate holds on a damaged run', async () => {
  const { store, cli } = projectWithRuns();
  appendFileSync(join(store([{}]).folder, 'plan.jsonl'), '{"suite":\n');
  expect(await cli(['report', '--min-pass-rate', '0.5'])).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining('is damaged'),
  });
});
