import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { REVIEW_FILE } from '../../core/store/review-store';
import { calls, HOSTILE, projectWithRuns, storeHostileRun, verdict } from '../insight/stored-run';
import { shop } from './shop';

const judged = (status, fields = {}) => verdict('clarity', status, { by: 'judge', threshold: 0.75, ...fields });
const withVerdict = (id, one, more = {}) => ({ case: id, attempts: [{ verdicts: [one], ...more }] });

test('a suggestion is counted apart until it is accepted, and a failure counts in each of its traits', async () => {
  const { review, json, cli } = await shop();
  const cells = async (trait) => (await json(['review'])).heatmap.traits.find((row) => row.trait === trait).cells;
  expect(await cells('spec_lookup')).toEqual([
    { label: 'hard_constraint_violation', count: 0, suggested: 1 },
    { label: 'wrong_tool', count: 0, suggested: 1 },
  ]);
  await review('weak', '--accept', '--route', 'agent');
  await review('no-specs', '--label', 'rude', '--note', 'Too short.');
  await review('no-specs', '--route', 'test');
  expect(await cells('constraint_satisfaction')).toEqual([
    { label: 'hard_constraint_violation', count: 1, suggested: 0 },
  ]);
  expect(await cells('numeric_grounding')).toEqual([{ label: null, count: 1, suggested: 0 }]);
  const { by_route, failures } = await json(['review']);
  expect(by_route.map(({ count }) => count)).toEqual([1, 0, 1, 1]);
  expect(failures.at(-1)).toMatchObject({ route: 'test', label: 'rude', note: 'Too short.' });
  expect((await cli(['review'])).stdout).toMatch(/no-specs +test +rude +Too short/);

  expect(await review('no-specs', '--clear', 'triage')).toMatchObject({
    triage: null,
    suggestion: { label: 'wrong_tool' },
  });
});

test('the cause is read from what the checks really say', async () => {
  const { json, write, read, review } = await shop();
  const suite = read('shop.cases.yaml');
  const suggested = async (check) => {
    write('shop.cases.yaml', suite.replace('{ called: get_specs }', check));
    await json(['grade', 'latest']);
    return (await review('no-specs')).suggestion?.label;
  };
  expect(await suggested('{ called: { tool: search, args: { text: other } } }')).toBe('bad_arguments');
  expect(await suggested('{ contains: cm }')).toBeUndefined();
});

test("the judge's label stays a suggestion, and out of the committed file, until it is accepted", async () => {
  const { review, path, judge } = await shop();
  const asked = await review('partial', '--suggest');
  expect(asked).toMatchObject({ triage: null, suggestion: { label: 'ignored_evidence', by: 'judge' } });
  expect(judge.requests.at(-1).prompt).toContain('- rude: It is curt');
  expect(existsSync(path(REVIEW_FILE))).toBe(false);
  expect(await review('partial', '--accept')).toMatchObject({
    triage: { label: 'ignored_evidence' },
    suggestion: null,
  });
});

test('a slip in the flags is named, and saves nothing', async () => {
  const { review, json, path } = await shop();
  for (const [outcome, message] of [
    [await review('weak', '--label', 'wrong_tol', '--agree', 'all'), 'Did you mean "wrong_tool"?'],
    [await review('weak', '--label', 'constructor'), 'is not a failure label'],
    [await review('weak', '--override', 'a9'), 'correctness.a1, correctness.a2, correctness'],
    [await review('weak', '--agree', 'a1', '--fail', 'a1'), 'both name correctness.a1'],
    [await review('no-specs', '--agree', 'all'), 'No judge graded'],
    [await review('partial', '--accept'), 'no suggestion'],
    [await review('wek'), 'Did you mean "weak"?'],
    [await json(['review', '--route', 'agent']), 'Name it with --case'],
  ]) {
    expect(outcome).toMatchObject({ exitCode: 2, error: expect.stringContaining(message) });
  }
  expect(existsSync(path(REVIEW_FILE))).toBe(false);
});

test('each forced entry says why it is there', async () => {
  const { store, json } = projectWithRuns();
  store([
    withVerdict('sure', judged('pass')),
    withVerdict('far', judged('fail', { score: 0.25 })),
    withVerdict('split', judged('pass', { samples: [{ score: 1 }, { score: 0.25 }, { score: 1 }] })),
    withVerdict('near', judged('fail', { score: 0.7, threshold: 1 })),
    withVerdict('near-mark', judged('pass', { score: 3.67, threshold: 3.5 })),
    withVerdict('quote', judged('pass', { evidence: [{ quote: 'x', unverified: true }] })),
    withVerdict('broke', judged('error')),
    withVerdict('thumb', verdict('contains', 'pass'), { trace: { feedback: { rating: 'down' } } }),
  ]);
  const { queue } = await json(['review', '--sample', '0']);
  expect(Object.fromEntries(queue.map((entry) => [entry.case, entry.reasons.join()]))).toEqual({
    split: 'split',
    near: 'near_threshold',
    'near-mark': 'near_threshold',
    quote: 'unverified_quote',
    broke: 'error',
    thumb: 'negative_feedback',
  });
});

test('the sample is 5%, stays as reviews are added, and keeps an entry that is forced as well', async () => {
  const { store, json } = projectWithRuns();
  store(
    Array.from({ length: 60 }, (_, index) =>
      withVerdict(`c${index}`, judged('fail', { score: 0.5 }), { trace: { steps: calls(['a']) } }),
    ),
  );
  const ids = async (...flags) => {
    const { queue } = await json(['review', ...flags]);
    return queue.filter(({ reasons }) => reasons.includes('sample')).map((entry) => entry.case);
  };
  const sample = await ids();
  expect(sample).toHaveLength(3);
  const forced = (await json(['review'])).queue.at(-1).case;
  await json(['review', '--case', sample[0], '--agree', 'all']);
  await json(['review', '--case', forced, '--override', 'all']);
  expect(await ids()).toEqual(sample);
  expect((await ids('--sample', '10%')).slice(0, 3)).toEqual(sample);
  expect(await ids('--seed', 'one')).not.toEqual(await ids('--seed', 'two'));
  expect((await json(['review'])).queue.filter(({ done }) => done).map((entry) => entry.case)).toEqual([
    sample[0],
    forced,
  ]);

  const { by_source } = await json(['calibrate']);
  expect(by_source).toMatchObject({ sample: { n: 1, agreement: 1 }, forced: { n: 1, agreement: 0 } });
  expect(await json(['calibrate', '--only', 'sample', '--min-agreement', '1'])).toMatchObject({ n: 1, exitCode: 0 });
});

test("an agent's words cannot drive the terminal", async () => {
  const { root, cli } = projectWithRuns();
  storeHostileRun(root);
  const { stdout, exitCode } = await cli(['review']);
  expect(exitCode).toBe(0);
  expect(stdout).toContain(HOSTILE.slice(0, 10));
  expect(stdout).not.toMatch(/^\s*::|##\[|[^\P{Cc}\n]/mu);
});
