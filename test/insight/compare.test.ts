import { expect, test } from 'vitest';
import { projectWithRuns, verdict, withStatuses } from './stored-run';

async function compared(before, after, [baseOptions, newOptions] = []) {
  const { store, json } = projectWithRuns();
  return json(['compare', store(before, baseOptions).header.id, store(after, newOptions).header.id]);
}

test('cases pair by id, whatever their order', async () => {
  const cases = (statuses) => Object.entries(statuses).map(([id, attempts]) => ({ case: id, attempts }));
  const comparison = await compared(
    cases({ a: 'p', b: 'f', c: 'p', gone: 'p' }),
    cases({ fresh: 'f', c: 'p', b: 'p', a: 'f' }),
  );
  expect(comparison).toMatchObject({
    fixed: ['b'],
    regressed: ['a'],
    edited: [],
    added: ['fresh'],
    removed: ['gone'],
    p_value: 1,
    exitCode: 0,
  });
});

test.each([
  [
    'fffffp',
    0.0625,
    '5 regressed and 0 fixed, of 6. That could be noise (p = 0.063). It takes six cases moving one way to rule that out.',
  ],
  [
    'ffffff',
    0.03125,
    '6 regressed and 0 fixed, of 6. The new side is worse, and that is unlikely to be noise (p = 0.031).',
  ],
  ['pppppp', 1, 'Nothing regressed and nothing was fixed, of 6 results.'],
  ['peeeeu', 1, 'Nothing regressed and nothing was fixed, of 1 result. 5 passes became an error or ungraded.'],
  [
    'eeeuuu',
    1,
    'There is nothing to test: no unedited case passed or failed on both sides. 6 passes became an error or ungraded.',
  ],
])('from all passing to %s, p is %f', async (after, p_value, conclusion) => {
  expect(await compared(withStatuses('pppppp'), withStatuses(after))).toMatchObject({ p_value, conclusion });
});

test.each([
  ['ffffffp', 'ppppppe', 'better', 'The new side is better'],
  ['ffffffpppppp', 'ppppppeeeeee', 'unclear', 'no better in all. 6 passes became an error or ungraded.'],
  ['ppppppeeeeeee', 'ffffffppppppp', 'unclear', 'no worse in all. 7 that had an error or no grade now pass.'],
])('a change that errors cancel has no direction: from %s to %s is %s', async (before, after, direction, said) => {
  expect(await compared(withStatuses(before), withStatuses(after))).toMatchObject({
    p_value: 0.03125,
    direction,
    conclusion: expect.stringContaining(said),
  });
});

test.each([
  [{ attempts: 'pff', pass_if: 'all' }, { attempts: 'pff', pass_if: 'any' }, ['all of 3 attempts became any of 3']],
  [{ attempts: 'f' }, { attempts: 'fpp' }, ['one attempt became majority of 3']],
  [{ attempts: 'f', pass_if: 'all' }, { attempts: 'p', pass_if: 'any' }, []],
])('a change in how attempts are counted is called out: %j to %j', async (before, after, said) => {
  const { caveats } = await compared([before], [after]);
  expect(caveats).toEqual(said.map((words) => expect.stringContaining(words)));
});

test('edited cases and errors are listed apart and left out of the test, but new metadata is no edit', async () => {
  const comparison = await compared(withStatuses('pppp'), [
    { attempts: 'f', inputs_fingerprint: 'changed' },
    { attempts: 'p', grading_fingerprint: 'changed' },
    { attempts: 'e' },
    { attempts: 'f', traits: ['refusal'] },
  ]);
  expect(comparison).toMatchObject({
    edited: ['case-1', 'case-2'],
    undecided: ['case-3'],
    regressed: ['case-4'],
    p_value: 1,
  });
  expect(comparison.conclusion).toMatch(/^1 regressed and 0 fixed, of 1 unedited.* 1 edited result no longer passes, /);
  expect(comparison.advice).toContain('In 1 edited result only the grading changed');
  expect(comparison.base.summary.total).toBe(2);
  expect(comparison.by_trait).toMatchObject([{ trait: 'refusal', before: { pass: 1 }, after: { pass: 0 } }]);
});

test('a case that regresses in every matrix entry is one piece of evidence', async () => {
  const matrix = (attempts) =>
    ['a', 'b'].flatMap((id) => [...'wxyz'].map((config) => ({ case: id, config, attempts })));
  const comparison = await compared(matrix('p'), matrix('f'));
  expect(comparison).toMatchObject({ regressed: ['a', 'b'], p_value: 0.5, direction: 'unclear' });
  expect(comparison.changes).toHaveLength(8);
});

test('a moved suite still pairs, and one id in two suites does not cross over', async () => {
  const twoSuites = (moved, [first, second]) => [
    { suite: 'kept.cases.yaml', case: 'a', attempts: first },
    { suite: moved, case: 'a', attempts: second },
  ];
  const { changes } = await compared(twoSuites('old.cases.yaml', 'fp'), twoSuites('new.cases.yaml', 'ff'));
  expect(changes).toMatchObject([{ kind: 'regressed', suite: 'new.cases.yaml', before: { suite: 'old.cases.yaml' } }]);
});

test('a changed judge is called out', async () => {
  const judged = (model) => ({ suite: { judge_model: model, judge_fingerprint: model } });
  const { caveats } = await compared([{}], [{}], [judged('small'), judged('large')]);
  expect(caveats).toEqual([expect.stringContaining('The judge of shop changed (small became large)')]);
});

test('a re-grade of older traces on the new side is called out', async () => {
  const { caveats } = await compared(
    [{}],
    [{}],
    [{}, { header: { kind: 'grade', ran_at: '2020-01-01T00:00:00.000Z' } }],
  );
  expect(caveats).toEqual([expect.stringContaining("older than the base's")]);
});

test('latency is compared over the cases where both sides know it', async () => {
  const timed = (...times) => times.map((latency_ms) => ({ attempts: [{ trace: { latency_ms } }] }));
  const { figures } = await compared(timed(100, 9000), timed(150, undefined));
  expect(figures).toContainEqual({ key: 'latency_median_ms', before: 100, after: 150 });
  expect(figures).toContainEqual({ key: 'cost_per_task_usd', before: null, after: null });
});

test('two entries of one matrix compare, and a slip in a name is caught', async () => {
  const { store, json, cli, read } = projectWithRuns();
  store([
    { case: 'a', config: 'naive', attempts: 'f' },
    { case: 'a', config: 'careful', attempts: 'p' },
  ]);
  const entries = ['compare', 'latest', '--base-config', 'naive', '--new-config'];
  expect(await json([...entries, 'careful', '--markdown', 'change.md'])).toMatchObject({
    fixed: ['a'],
    regressed: [],
    advice: expect.stringContaining('compare the two entries again'),
  });
  expect(read('change.md')).toContain('From 0% to 100%');
  expect(read('change.md')).toContain('Before: contains: It is a fail.');
  expect(await cli([...entries, 'carefull'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Did you mean "careful"?'),
  });
  expect(await cli(['compare', 'latest'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Name a second run'),
  });
  expect(await cli(entries.slice(0, -1))).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('give both') });
});

const among = (count, attempts) => [{ attempts }, ...withStatuses('p'.repeat(count - 1))];

test.each([
  ['fffff', 'ppppp', 1, 2 / 252],
  ['ppppp', 'fffff', 6, 12 / 252],
  ['fffff', 'ppppp', 7, undefined],
  ['fff', 'ppp', 1, undefined],
  ['fffee', 'ppppp', 1, undefined],
  ['fffff', 'pppee', 1, undefined],
  ['pfffffffff', 'ppppppppff', 1, 2 * 0.0027387473],
])('repeats that go from %s to %s, in one of %i results, settle it with p = %s', async (before, after, count, p) => {
  const { settled, advice, ...whole } = await compared(among(count, before), among(count, after));
  expect(whole).toMatchObject({ p_value: 1, direction: 'unclear' });
  expect(settled).toMatchObject(p ? [{ case: 'case-1', p_value: expect.closeTo(p, 8) }] : []);
  expect(whole.conclusion).toContain(p ? 'unlikely to be noise in case-1' : 'could be noise');
  expect(advice ?? 'none').toContain(p ? 'none' : '--case case-1 --repeats 5');
});

test('a case that was picked out of a larger base is corrected for all of that base', async () => {
  expect((await compared(among(20, 'fffff'), among(1, 'ppppp'))).settled).toEqual([]);
});

test('repeats of one answer are one reading by the judge, and a re-grade is no new try', async () => {
  const judged = (status, answerOf) => [
    {
      attempts: [1, 2, 3, 4, 5].map((attempt) => ({
        verdicts: [verdict('correctness', status, { by: 'judge' })],
        trace: { output: answerOf(attempt) },
      })),
    },
  ];
  const same = await compared(...['fail', 'pass'].map((status) => judged(status, () => status)));
  expect(same).toMatchObject({ settled: [], advice: expect.stringContaining('they count once') });
  const long = (attempt) => 'Well. '.repeat(99) + attempt;
  expect((await compared(judged('fail', long), judged('pass', long))).settled).toHaveLength(1);

  const { store, json } = projectWithRuns();
  const { id, created_at } = store(among(1, 'fffff')).header;
  store(among(1, 'ppppp'), { header: { kind: 'grade', ran_at: created_at, parents: [id] } });
  expect(await json(['compare', id])).toMatchObject({ fixed: ['case-1'], settled: [] });
});

test('following the advice proves a one-case fix, though plain runs come between', async () => {
  const cases = ['a', 'b'].map((id) => ({ id, inputs: { query: id }, outputs: { checks: [{ contains: id }] } }));
  const { cli, json, write } = projectWithRuns({
    'a.cases.yaml': JSON.stringify({ name: 'shop', target: { module: { path: 'agent.mjs' } }, cases }),
  });
  async function beforeAndAfter(options) {
    write('agent.mjs', 'export default () => "a";');
    const { run } = await json(['run', ...options]);
    write('agent.mjs', 'export default () => "ab";');
    if (options.length > 0) await cli(['run']);
    await cli(['run', ...options]);
    const { stdout, stderr } = await cli(['compare']);
    expect(stderr).toContain(`Comparing the latest run with ${run}`);
    return stdout;
  }
  const [options] = /--case b --repeats \d+/.exec(await beforeAndAfter([]));
  const proof = await beforeAndAfter(options.split(' '));
  expect(proof).toMatch(/Base .* 0\/5 attempts passed\n.*New .* 5\/5 attempts passed/);
  expect(proof).toContain(
    'Fixed. Repeats show a change that is unlikely to be noise in b (0/5 → 5/5), with p = 0.0079.\n',
  );
  expect((await cli(['runs'])).stdout).toMatch(/^\S+ +run +shop: b ×5 +1 passed.*\n\S+ +run +shop +2 passed/);
});

test('with no run named and none before the latest, it says so', async () => {
  const { store, json } = projectWithRuns();
  store([{}], { suite: { file: 'other.cases.yaml' } });
  store([{}]);
  expect((await json(['compare'])).error).toContain('has no earlier run of its cases');
});

test('an edited result that moved leads, and a stored re-grade is named only if it can stand for the base', async () => {
  const { store, cli, json } = projectWithRuns();
  const tighter = (attempts, grading_fingerprint = 'tighter') => [{ attempts, grading_fingerprint }, {}];
  const { id, created_at } = store(withStatuses('fp')).header;
  const next = store(tighter('p')).header.id;
  expect((await cli(['report'])).stdout).toContain(': 1 edited result now passes\n');
  const regrade = (results, options) =>
    store(results, { header: { kind: 'grade', ran_at: created_at, parents: [id] }, ...options }).header.id;
  regrade(tighter('f', 'other'));
  regrade(tighter('e'));
  regrade(tighter('f').slice(0, 1));
  regrade(tighter('f'), { outcome: 'cancelled' });
  regrade(tighter('f'), { suite: { judge_fingerprint: 'other' } });
  expect(await json(['compare', id])).toMatchObject({
    edited: ['case-1'],
    conclusion: expect.stringMatching(/^1 edited result now passes/),
    advice: expect.stringContaining(`casetrace grade ${id}`),
  });
  const fitting = regrade(tighter('f'));
  expect((await json(['compare', id])).advice).toContain(`casetrace compare ${fitting} ${next}`);
  expect(await json(['compare'])).toMatchObject({ base: { run: fitting }, fixed: ['case-1'] });
});

test('a change agrees with the two figures that are shown', async () => {
  const { store, cli } = projectWithRuns();
  const taking = (latency_ms, cost_usd) =>
    store([{ attempts: [{ trace: { latency_ms }, figures: { costUsd: cost_usd } }] }]);
  const { stdout } = await cli(['compare', taking(2160, 0.1).header.id, taking(2136.2, 0.1041).header.id]);
  expect(stdout).toMatch(/Median latency +2,160 ms +→ +2,136 ms +−1.1%/);
  expect(stdout).toMatch(/Cost per task +\$0.10 +→ +\$0.104 +\+4%/);
});
