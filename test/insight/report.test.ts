import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { wilson } from '../../core/insight/statistics';
import { project, REPOSITORY } from '../support/project';
import { calls, projectWithRuns, storeHostileRun, verdict, withStatuses } from './stored-run';

const traced = (status, steps, trace = {}, figures = {}) => ({
  attempts: [{ status, trace: { steps, coverage: 'complete', ...trace }, figures }],
});

test('the scorecard takes each figure from the attempts that can tell', async () => {
  const { store, json } = projectWithRuns();
  const usage = { input_tokens: 100, output_tokens: 20 };
  store(
    [
      traced('pass', calls(['search', {}, 'error'], ['search', { q: 1 }]), { latency_ms: 100, usage, cost_usd: 0.02 }),
      traced(
        'fail',
        calls(['stock', {}, 'error'], ['stock'], ['stock']),
        { latency_ms: 200 },
        { calls: { validated: 4, invalid: 1 } },
      ),
      traced('pass', calls(['call_human']), { latency_ms: 1100 }),
      traced('ungraded', calls(['search', {}, 'error'], ['specs'])),
      { attempts: [{ status: 'error', trace: { output: null, error: 'It crashed.' } }] },
    ],
    { suite: { handoff_tools: ['call_human'] } },
  );
  const { summary, scorecard, exitCode } = await json(['report', 'latest']);
  expect(exitCode).toBe(0);
  expect(summary).toEqual({ total: 5, pass: 2, fail: 1, error: 1, ungraded: 1, pass_rate: 0.4 });
  expect(scorecard).toMatchObject({
    ...{ completion_rate: 0.8, tool_call_validity: 0.75, loop_rate: 0.25, retry_rate: 0.25, recovery_rate: 0.5 },
    ...{
      escalation_rate: 0.25,
      steps_per_task: 2,
      tool_calls_per_task: 2,
      tokens_per_task: 120,
      cost_per_task_usd: 0.02,
    },
    ...{ latency_median_ms: 200, latency_p95_ms: expect.closeTo(1010), flaky: null },
    measured: { completion_rate: 5, steps_per_task: 4, tokens_per_task: 1 },
  });
});

test('what cannot be known is unknown, never zero', async () => {
  const { store, json, cli } = projectWithRuns();
  store(withStatuses('uu', { traits: ['refusal'] }));
  const { scorecard, pass_hat_k } = await json(['report']);
  const known = Object.keys(scorecard).filter((key) => scorecard[key] !== null);
  expect(known).toEqual(['pass_rate', 'cases', 'attempts', 'completion_rate', 'measured']);
  expect(pass_hat_k).toEqual({});
  const { stdout } = await cli(['report']);
  expect(stdout).toContain('unknown  0 passed, 2 ungraded');
  expect(stdout).not.toMatch(/\b0%/);
});

test('repeats and matrix entries do not narrow the interval', async () => {
  const { store, json } = projectWithRuns();
  const cases = Object.entries({ a: 'ppp', b: 'ppp', c: 'ppf', d: 'fff' });
  store(cases.flatMap(([id, attempts]) => ['fast', 'deep'].map((config) => ({ case: id, config, attempts }))));
  const { scorecard, matrix } = await json(['report']);
  expect(scorecard).toMatchObject({ cases: 4, attempts: 24, interval: wilson(0.75, 4), flaky: 2 });
  expect(matrix.map(({ config, summary }) => [config, summary.pass])).toEqual([
    ['fast', 3],
    ['deep', 3],
  ]);
});

test('pass^k and pass@k count an attempt that broke or never ran as no pass', async () => {
  const { store, json } = projectWithRuns();
  store([{ attempts: 'ppp' }, { attempts: 'pfe' }, { attempts: 'pp', repeats: 3 }]);
  const { pass_hat_k, pass_at_k } = await json(['report']);
  const near = (value) => expect.closeTo(value, 9);
  expect(pass_hat_k).toEqual({ 1: near(2 / 3), 2: near(4 / 9), 3: near(1 / 3) });
  expect(pass_at_k).toEqual({ 1: near(2 / 3), 2: near(8 / 9), 3: 1 });
});

test('pass^k says so where only some results have k attempts', async () => {
  const { store, cli } = projectWithRuns();
  store([{ attempts: 'ppp' }, ...withStatuses('fff')]);
  expect((await cli(['report'])).stdout).toMatch(/pass\^1 +25%\n +pass\^2 +100% \(from 1 result\)/);
});

test('slices come weakest first, with the undecided ones last', async () => {
  const { store, json } = projectWithRuns();
  store([
    ...withStatuses('uu', { traits: ['unknown'] }),
    ...withStatuses('pp', { traits: ['constructor', 'constructor'] }),
    ...withStatuses('pff', {
      traits: ['__proto__'],
      distractors: ['numeric_trap'],
      tags: ['smoke'],
      source: 'customer',
    }),
  ]);
  const report = await json(['report']);
  const counts = (slices) => slices.map(({ name, pass, total }) => `${name} ${pass}/${total}`);
  expect(counts(report.by_trait)).toEqual(['__proto__ 1/3', 'constructor 2/2', 'unknown 0/2']);
  expect(counts([...report.by_distractor, ...report.by_tag, ...report.by_source])).toEqual([
    'numeric_trap 1/3',
    'smoke 1/3',
    'customer 1/3',
  ]);
});

test("an evaluator's slice counts its own verdicts, even where it decides nothing", async () => {
  const { store, json } = projectWithRuns();
  const verdicts = [verdict('contains', 'pass'), verdict('clarity', 'fail', { gate: false })];
  store([
    { attempts: [{ verdicts }] },
    { attempts: [{ verdicts: [verdict('contains', 'pass'), verdict('called', 'fail')] }] },
  ]);
  const { by_evaluator, summary } = await json(['report']);
  expect(summary.pass).toBe(1);
  expect(by_evaluator).toMatchObject([
    { name: 'clarity', fail: 1, total: 1 },
    { name: 'called', fail: 1, total: 1 },
    { name: 'contains', pass: 2, total: 2 },
  ]);
});

test('coverage lists the declared traits and distractors that have no cases', async () => {
  const { store, json, cli } = projectWithRuns();
  const suite = { traits: { lookup: '', refusal: '' }, distractors: { trap: '', stale: '' } };
  store([{ traits: ['lookup'] }, { traits: ['lookup'], distractors: ['trap'] }], { suite });
  expect((await json(['report'])).coverage).toMatchObject({
    distractors: ['trap', 'stale'],
    rows: [
      {
        trait: 'lookup',
        cells: [
          { distractor: null, cases: 1 },
          { distractor: 'trap', cases: 1 },
        ],
      },
      { trait: 'refusal', cells: [] },
    ],
  });
  expect((await cli(['report'])).stdout).toMatch(/With no cases\n +Traits +refusal\n +Distractors +stale/);
  store([{ traits: ['lookup'] }, { distractors: ['stale'] }], { suite });
  expect((await cli(['report'])).stdout).toMatch(/With no cases\n.*\n +Distractors +trap\n/);
});

test('the trend leaves out other suites, and runs that were cut short or cannot be read', async () => {
  const { store, json } = projectWithRuns();
  store(withStatuses('pfff'));
  store(withStatuses('pppp', { suite: 'other.cases.yaml' }));
  const cancelled = store(withStatuses('ppuu'), { outcome: 'cancelled' });
  writeFileSync(join(store(withStatuses('ffff')).folder, 'run.json'), '{');
  const run = store(withStatuses('pppf'));
  store(withStatuses('pppp'));
  const { trend } = await json(['report', run.header.id]);
  expect(trend.map(({ summary }) => summary.pass_rate)).toEqual([0.25, 0.75]);
  expect((await json(['report', cancelled.header.id])).trend).toEqual([]);
});

test('a trend joins only runs of the same selection, however alike their sizes are', async () => {
  const cases = ['yes', 'no'].map((id) => ({
    id,
    inputs: { query: 'Well?' },
    outputs: { checks: [{ contains: id }] },
  }));
  const { cli, json } = projectWithRuns({
    'agent.mjs': 'export default () => "yes";',
    'a.cases.yaml': JSON.stringify({ target: { module: { path: 'agent.mjs' } }, cases }),
  });
  const trendAfter = async (...args) => {
    await cli(args);
    return (await json(['report'])).trend.map(({ summary }) => summary.pass_rate);
  };
  expect(await trendAfter('run', '--case', 'no')).toEqual([0]);
  expect(await trendAfter('run', '--case', 'yes')).toEqual([1]);
  expect(await trendAfter('run')).toEqual([0.5]);
  expect(await trendAfter('run')).toEqual([0.5, 0.5]);
  expect(await trendAfter('grade', 'latest')).toEqual([0.5, 0.5]);
  expect(await trendAfter('grade', 'latest', '--case', 'no')).toEqual([0, 0]);
});

test('a re-grade keeps the place in the trend of the run that made its traces', async () => {
  const cases = [{ id: 'a', inputs: { query: 'Well?' }, outputs: { checks: [{ contains: 'yes' }] } }];
  const { cli, json, write } = projectWithRuns({
    'agent.mjs': 'export default () => "no";',
    'a.cases.yaml': JSON.stringify({ target: { module: { path: 'agent.mjs' } }, cases }),
  });
  const broken = await json(['run']);
  write('agent.mjs', 'export default () => "yes";');
  const fixed = await json(['run']);
  await cli(['grade', broken.run]);
  expect((await json(['report', fixed.run])).trend.map(({ summary }) => summary.pass_rate)).toEqual([0, 1]);
});

test('a shard or an unfinished run says that it is not the whole', async () => {
  const { store, cli } = projectWithRuns();
  store([{}, { attempts: '', repeats: 1 }], {
    outcome: 'cancelled',
    header: { shard: { index: 1, count: 3, plan: 'x' } },
  });
  const { stdout } = await cli(['report']);
  expect(stdout).toContain('This run was cancelled.');
  expect(stdout).toContain('shard 1 of 3');
});

test('stored text can drive neither the terminal nor a CI runner', async () => {
  const { root, cli } = projectWithRuns();
  const base = storeHostileRun(root, 'pass').header.id;
  storeHostileRun(root);
  for (const args of [
    ['report', '--baseline', base],
    ['compare', base],
  ]) {
    const { stdout } = await cli(args);
    expect(stdout).toContain('=1+1</script>');
    expect(stdout).not.toMatch(/[^\P{Cc}\n]|^\s*::|##\[/mu);
  }
});

test("the catalog example's report opens with the naive strategy's weak trait", async () => {
  const { root, cli } = project();
  cpSync(join(REPOSITORY, 'examples/catalog'), root, {
    recursive: true,
    filter: (path) => !path.endsWith('.casetrace'),
  });
  await cli(['run', 'catalog.cases.yaml']);
  const opening = (await cli(['report'])).stdout.split('Scorecard')[0];
  expect(opening).toContain('Weakest trait: constraint_satisfaction in naive, 0%');
});

test('a re-grade is offered where only the grading changed, and not where it would leave results ungraded', async () => {
  const suite = (model, ids, contains) =>
    JSON.stringify({
      target: { module: { path: 'agent.mjs' } },
      run_matrix: [{ name: 'main', model }],
      cases: ids.map((id) => ({ id, inputs: { query: id }, outputs: { checks: [{ contains }] } })),
    });
  const { cli, json, write } = projectWithRuns({
    'agent.mjs': 'export default () => "yes";',
    'a.cases.yaml': suite('small', ['a', 'b'], 'y'),
  });
  const base = await json(['run']);
  const compared = async (...settings) => {
    write('a.cases.yaml', suite(...settings));
    await cli(['run']);
    return (await cli(['compare', base.run, 'latest'])).stdout;
  };
  expect(await compared('large', ['a', 'b'], 'ye')).not.toContain('re-grade the base');
  expect(await compared('small', ['a'], 'ye')).toContain('re-grade the base');
  // A case that was deleted since does not make the re-grade a selection, which would have no trend.
  await cli(['grade', base.run]);
  const { trend } = await json(['report', (await json(['run'])).run]);
  expect(trend[0].summary.total).toBe(1);
});

test('the trend breaks where the cases changed, and the report says what changed since the last run', async () => {
  const { store, cli, json } = projectWithRuns();
  const report = async () => (await cli(['report'])).stdout;
  store(withStatuses('pf'));
  store([{ case: 'case-2' }, { case: 'case-1', traits: ['refusal'] }]);
  expect(await report()).toMatch(/Since run \S+: 1 fixed\n[^|]*50% → 100%$/);
  store(withStatuses('ppff'));
  expect(await report()).toMatch(/: 2 added\n.*50% → 100% \| 50%\n +At a \|, the cases or their grading changed/s);
  store([...withStatuses('fpf'), { grading_fingerprint: 'looser' }]);
  expect(await report()).toContain(': 1 regressed, 1 edited result now passes\n');
  expect((await json(['report'])).trend.map((point) => point.after_break)).toEqual([false, false, true, true]);
  store([{}], { header: { selection: 'one' } });
  expect(await report()).toContain(': 1 fixed\n');
});
