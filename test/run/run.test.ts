import { existsSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { project } from '../support/project';
import { agent, callsIn, caseOf, COMMAND, ECHO, statuses } from './agents';

const suiteOf = (cases, more = {}) => stringify({ target: COMMAND, ...more, cases });
const echoProject = (cases, more) => project({ 'agent.mjs': ECHO, 'a.cases.yaml': suiteOf(cases, more) });
const UNJUDGED = { id: 'english', inputs: { query: 'yes' }, outputs: { assertions: ['Is polite'] } };

test.each([
  ['all pass', [caseOf('a')], 0],
  ['one fails beside an error', [caseOf('a', 'no'), caseOf('b', 'crash')], 1],
  ['one breaks', [caseOf('a'), caseOf('b', 'crash')], 3],
  ['one has no judge', [caseOf('a'), UNJUDGED], 3],
])('exit code when %s', async (_name, cases, exitCode) => {
  expect((await echoProject(cases).cli(['run'])).exitCode).toBe(exitCode);
});

test('a crash is an error with its stderr, never raises the pass rate, and stops no other case', async () => {
  const folder = echoProject([caseOf('broken', 'crash'), caseOf('good'), caseOf('bad', 'no'), UNJUDGED]);
  const run = await folder.json(['run']);
  expect(run.summary).toEqual({ total: 4, pass: 1, fail: 1, error: 1, ungraded: 1, pass_rate: 0.25 });
  expect(run.results[0].verdicts).toMatchObject([
    { status: 'error', reason: expect.stringContaining('the index is down') },
  ]);
  expect(run.results[2]).toMatchObject({ suite: 'a.cases.yaml', case: 'bad', config: null, output: 'no' });
  expect((await folder.json(['show', run.run])).results).toEqual(run.results);
});

test('one invalid suite runs nothing, and is told by file, line and column', async () => {
  const folder = echoProject([caseOf('a')]);
  folder.write('b.cases.yaml', '- id: b\n  inputs: { query: hi }\n  outputs:\n    checks:\n      - contians: hi\n');
  const run = await folder.json(['run']);
  expect(run.exitCode).toBe(2);
  expect(run.stderr).toMatch(/b\.cases\.yaml:5:9.*contains/);
  expect(run.diagnostics).toContainEqual(expect.objectContaining({ line: 5, severity: 'error' }));
  expect(callsIn(folder)).toEqual([]);
});

test('filters combine, and a name that matches nothing is an error', async () => {
  const folder = echoProject([
    caseOf('alpha', 'yes', { metadata: { traits: ['refusal'], tags: ['smoke'] } }),
    caseOf('beta', 'yes', { metadata: { traits: ['refusal'] } }),
    caseOf('gamma', 'yes', { metadata: { tags: ['smoke'] } }),
  ]);
  expect(statuses(await folder.json(['run', '--trait', 'refusal', '--tag', 'smoke']))).toEqual({ alpha: 'pass' });
  expect(await folder.json(['run', '--case', 'beta', '--case', 'alpah'])).toMatchObject({
    exitCode: 2,
    error: 'No case has the id "alpah". Did you mean "alpha"?',
  });
  expect((await folder.cli(['run', '--case', 'beta', '--tag', 'smoke'])).exitCode).toBe(2);
  expect((await project().cli(['run'])).exitCode).toBe(2);
});

test('a suite with no target, or with an unset variable, is refused before anything is stored', async () => {
  const folder = project({
    'a.cases.yaml': stringify([caseOf('a')]),
    'b.cases.yaml': stringify({ target: { command: ['${env:NO_SUCH_PROGRAM}'] }, cases: [caseOf('b')] }),
  });
  expect((await folder.json(['run', 'a.cases.yaml'])).error).toContain('a.cases.yaml has no target');
  expect((await folder.json(['run', 'b.cases.yaml'])).error).toContain('${env:NO_SUCH_PROGRAM}, which is not set');
  expect(existsSync(folder.path('.casetrace'))).toBe(false);
});

test('a .env at the root and one beside the config are read, the real environment wins, and case text is never expanded', async () => {
  const folder = project({
    'evals/casetrace.yaml': stringify({ target: { command: [...COMMAND.command, '${env:SHOP}'] } }),
    '.env': 'SHOP=south\nTIER=gold\n',
    'evals/.env': '\uFEFFSHOP=north\r\nexport REGION="from file"\r\n',
    'evals/agent.mjs': agent(
      'return [process.argv[2], process.env.REGION, process.env.TIER, request.inputs.query].join("|")',
    ),
    'evals/deep/a.cases.yaml': stringify([caseOf('a', '${env:SHOP} {{x}}')]),
  });
  const { results } = await folder.json(['run'], { env: { REGION: 'from shell' } });
  expect(results[0].output).toBe('north|from shell|gold|${env:SHOP} {{x}}');
});

test('repeats fold by pass_if in each matrix entry, keep every attempt and mark flaky cases', async () => {
  const run_matrix = [
    { name: 'mostly', script: ['yes', 'no', 'yes'] },
    { name: 'rarely', script: ['no', 'yes', 'no'] },
    { name: 'open', script: ['yes', 'no', 'crash'] },
  ];
  const folder = project({
    'agent.mjs': agent(`const word = request.config.script[request.attempt - 1];
      if (word === 'crash') process.exit(1);
      return { output: word, cost_usd: request.attempt };`),
  });
  const runWith = (pass_if) => {
    folder.write('a.cases.yaml', suiteOf([caseOf('a')], { run_matrix, repeats: 3, pass_if }));
    return folder.json(['run']);
  };
  const majority = await runWith('majority');
  expect(statuses(majority)).toEqual({ 'a/mostly': 'pass', 'a/rarely': 'fail', 'a/open': 'error' });
  expect(majority.results[0]).toMatchObject({
    flaky: true,
    attempts: [{ output: 'yes' }, { output: 'no' }, { output: 'yes' }],
    spread: { cost_usd: { median: 2, min: 1, max: 3 } },
  });
  expect(Object.values(statuses(await runWith('all')))).toEqual(['fail', 'fail', 'fail']);
  expect(Object.values(statuses(await runWith('any')))).toEqual(['pass', 'pass', 'pass']);
});

test('failures and errors are retried apart, by id, after the file was reordered', async () => {
  const cases = [caseOf('good'), caseOf('bad', 'no'), caseOf('broken', 'crash')];
  const folder = echoProject(cases);
  const { run } = await folder.json(['run']);
  folder.write('a.cases.yaml', suiteOf(cases.toReversed()));
  expect(statuses(await folder.json(['run', '--retry-failed', run]))).toEqual({ bad: 'fail' });
  const errors = await folder.json(['run', '--retry-errors', run]);
  expect(statuses(errors)).toEqual({ broken: 'error' });
  expect(errors.parents).toEqual([run]);
});

test('--max-cost stops a run, which can then be resumed', async () => {
  const folder = echoProject(['a', 'b', 'c', 'd', 'e'].map((id) => caseOf(id)));
  folder.write('agent.mjs', agent('return { output: "yes", cost_usd: 0.1 }'));
  const stopped = await folder.json(['run', '--concurrency', '1', '--max-cost', '0.3']);
  expect(stopped).toMatchObject({ state: 'stopped', exitCode: 3, summary: { pass: 3, ungraded: 2 } });
  expect(await folder.json(['run', '--resume', 'latest'])).toMatchObject({ run: stopped.run, exitCode: 0 });
});

test('a run records its tags and commit, and stays out of git', async () => {
  const folder = echoProject([caseOf('a')]);
  const git = (...args) =>
    execa('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: folder.root });
  await git('init');
  await git('add', '.');
  await git('commit', '--no-gpg-sign', '-m', 'Start');
  const run = await folder.json(['run', '--run-tag', 'nightly']);
  expect(run).toMatchObject({
    tags: ['nightly'],
    git: { commit: (await git('rev-parse', 'HEAD')).stdout, dirty: false },
  });
  expect((await git('status', '--porcelain')).stdout).not.toContain('.casetrace');

  expect((await folder.cli(['run', '--resume', 'latest'])).stderr).toBe('');
  await git('commit', '--no-gpg-sign', '--allow-empty', '-m', 'Change the agent');
  expect((await folder.cli(['run', '--resume', 'latest'])).stderr).toContain('If the agent changed, start a new run.');
});

test("the terminal gives each failure's reason and line, and an agent's text cannot drive it", async () => {
  const folder = echoProject([caseOf('bad', '\u001b[2Jno\n::error::forged')]);
  const { stdout } = await folder.cli(['run']);
  const line =
    folder
      .read('a.cases.yaml')
      .split('\n')
      .findIndex((text) => text.includes('contains')) + 1;
  expect(stdout).toContain('[1/1] fail bad');
  expect(stdout).toMatch(new RegExp(`contains: .*a\\.cases\\.yaml:${line}`, 's'));
  const shown = await folder.cli(['show', '--case', 'bad']);
  for (const text of [stdout, shown.stdout]) {
    expect(text).not.toContain('\u001b');
    expect(text).not.toMatch(/^\s*::error/m);
  }
});

test('show prints a trajectory with the step that a check blames, and --json holds a long answer whole', async () => {
  const folder = echoProject([{ ...caseOf('a'), outputs: { checks: [{ forbidden_tools: ['refund'] }] } }]);
  folder.write(
    'agent.mjs',
    agent(`return { output: 'x'.repeat(5000), steps: [
      { kind: 'tool', name: 'lookup', input: { id: 7 }, output: 'found' },
      { kind: 'tool', name: 'refund', input: { id: 7 }, error: 'declined' }] }`),
  );
  expect((await folder.json(['run'])).results[0].output).toHaveLength(5000);
  const { stdout } = await folder.cli(['show', 'latest', '--case', 'a']);
  expect(stdout).toMatch(
    /1 +tool lookup\n +in +\{"id":7\}\n +out found\n +2 +tool refund +← forbidden_tools\n.*\n +err declined/,
  );
});

test('grade uses stored traces, calls no agent, and holds back cases with new inputs', async () => {
  const folder = echoProject([
    caseOf('same', 'no'),
    caseOf('asked-anew'),
    caseOf('removed'),
    caseOf('broken', 'crash'),
  ]);
  await folder.cli(['run']);
  const relaxed = { ...caseOf('same', 'no'), outputs: { checks: [{ contains: 'no' }] } };
  folder.write('a.cases.yaml', suiteOf([relaxed, caseOf('asked-anew', 'yes?'), caseOf('broken', 'crash')]));
  for (const round of [1, 2]) {
    const graded = await folder.json(['grade', 'latest']);
    expect(statuses(graded), `round ${round}`).toEqual({ same: 'pass', 'asked-anew': 'ungraded', broken: 'error' });
    expect(graded.needs_run).toMatchObject([{ case: 'asked-anew' }]);
  }
  expect(callsIn(folder)).toHaveLength(4);
});

test('grade holds back a matrix entry whose settings changed', async () => {
  const matrix = (model) => ({
    run_matrix: [
      { name: 'kept', model: 'a' },
      { name: 'moved', model },
    ],
  });
  const folder = echoProject([caseOf('a')], matrix('b'));
  await folder.cli(['run']);
  folder.write('a.cases.yaml', suiteOf([caseOf('a')], matrix('c')));
  expect(statuses(await folder.json(['grade']))).toEqual({ 'a/kept': 'pass', 'a/moved': 'ungraded' });
});

test('merged shards equal an unsharded run, and a missing, doubled or foreign shard is refused', async () => {
  const cases = ['yes', 'no', 'yes', 'yes', 'no'].map((query, index) => caseOf(`c${index}`, query));
  const folder = echoProject(cases);
  const shard = async (part) => (await folder.json(['run', '--shard', part])).run;
  const [first, second, third] = [await shard('1/3'), await shard('2/3'), await shard('3/3')];
  const comparable = ({ summary, results, exitCode }) => [
    summary,
    exitCode,
    results.map((each) => ({ ...each, latency_ms: 0 })),
  ];
  const merged = await folder.json(['merge', third, `.casetrace/runs/${first}`, second]);
  expect(comparable(merged)).toEqual(comparable(await folder.json(['run'])));
  expect((await folder.cli(['show', merged.run, '--case', 'c4'])).stdout).toMatch(/assistant no/);

  expect((await folder.json(['merge', first, third])).error).toContain('Shard 2/3 is missing');
  expect((await folder.json(['merge', first, second, second, third])).error).toContain('Shard 2/3 is there twice');
  folder.write('a.cases.yaml', suiteOf(cases.with(0, caseOf('c0', 'edited'))));
  expect(await folder.json(['merge', first, second, await shard('3/3')])).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining('does not belong'),
  });
});

test('a shard that gets no case passes, and merges', async () => {
  const folder = echoProject([caseOf('a')]);
  const shards = [await folder.json(['run', '--shard', '1/2']), await folder.json(['run', '--shard', '2/2'])];
  expect(shards.map(({ exitCode }) => exitCode)).toEqual([0, 0]);
  expect(statuses(await folder.json(['merge', ...shards.map(({ run }) => run)]))).toEqual({ a: 'pass' });
});

test('runs lists newest first, and deletes only what it is told to', async () => {
  const folder = echoProject([caseOf('a')]);
  const ids = [];
  for (let count = 0; count < 3; count++) ids.unshift((await folder.json(['run'])).run);
  expect((await folder.json(['runs'])).runs.map(({ run }) => run)).toEqual(ids);
  expect((await folder.cli(['runs', '--delete', ids[0], '--delete', '../..'])).exitCode).toBe(2);
  expect((await folder.json(['runs', '--prune', '1'])).deleted).toEqual(ids.slice(1));
  expect((await folder.json(['runs'])).runs).toHaveLength(1);
});

test('doctor says what arrived, or why nothing did, and stores nothing', async () => {
  const folder = echoProject([{ ...caseOf('a'), outputs: { checks: [{ called: { tool: 'search' } }] } }]);
  const findings = async () => {
    const diagnosis = await folder.json(['doctor']);
    return [diagnosis.exitCode, Object.fromEntries(diagnosis.findings.map((each) => [each.subject, each.message]))];
  };
  folder.write('agent.mjs', agent('return { output: "hi", steps: [{ kind: "tool", name: "search" }] }'));
  expect(await findings()).toMatchObject([0, { Trajectory: '1 step arrived, with calls to search.' }]);
  folder.write('agent.mjs', agent('return "hi"'));
  expect(await findings()).toMatchObject([3, { Trajectory: expect.stringContaining('capture') }]);
  folder.write('agent.mjs', agent('throw new Error("no index")'));
  expect(await findings()).toMatchObject([3, { Target: expect.stringContaining('no index') }]);
  expect(existsSync(folder.path('.casetrace/runs'))).toBe(false);
});
