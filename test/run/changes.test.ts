import { readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { project } from '../support/project';
import { agent, caseOf, COMMAND, ECHO, statuses } from './agents';

const suite = (cases, more = {}) => stringify({ target: COMMAND, ...more, cases });

test('a re-grade follows a suite that moved, and names the results of one that was deleted', async () => {
  const folder = project({
    'agent.mjs': ECHO,
    'a.cases.yaml': suite([caseOf('a'), caseOf('b', 'no')]),
    'c.cases.yaml': suite([caseOf('c')]),
  });
  const { run } = await folder.json(['run']);
  renameSync(folder.path('a.cases.yaml'), folder.path('moved.cases.yaml'));
  rmSync(folder.path('c.cases.yaml'));
  expect((await folder.json(['grade', run])).error).toContain('a.cases.yaml, which is gone');
  const graded = await folder.json(['grade', run, '.']);
  expect(statuses(graded)).toEqual({ a: 'pass', b: 'fail' });
  expect(graded.results[0].suite).toBe('moved.cases.yaml');
  expect(graded.stderr).toContain('no longer in their suite: c.');
});

test("a re-grade's cost limit does not count what the agent once cost", async () => {
  const folder = project({
    'agent.mjs': agent('return { output: "yes", cost_usd: 1 }'),
    'a.cases.yaml': suite([caseOf('a'), caseOf('b')]),
  });
  await folder.cli(['run']);
  const graded = await folder.json(['grade', '--max-cost', '0.5', '--concurrency', '1']);
  expect(graded).toMatchObject({ state: 'finished', exitCode: 0 });
});

test("a judge's variables are needed only by suites that ask it", async () => {
  const folder = project({
    'agent.mjs': ECHO,
    'casetrace.yaml': stringify({ judge: { model: 'm', base_url: 'http://127.0.0.1:${env:JUDGE_PORT}/v1' } }),
    'checks.cases.yaml': suite([caseOf('a')]),
    'judged.cases.yaml': suite([caseOf('a', 'yes', { outputs: { assertions: ['Agrees'] } })]),
  });
  expect(statuses(await folder.json(['run', 'checks.cases.yaml']))).toEqual({ a: 'pass' });
  expect((await folder.json(['run', 'judged.cases.yaml'])).error).toContain('${env:JUDGE_PORT}, which is not set');
});

test('a suite has one identity, whichever link leads to it', async () => {
  const folder = project({ 'evals/agent.mjs': ECHO, 'evals/a.cases.yaml': suite([caseOf('a')]) });
  const outside = project().path('link');
  symlinkSync(folder.root, outside, 'junction');
  symlinkSync(folder.path('evals'), folder.path('alias'), 'junction');
  for (const paths of [[`${outside}/evals`], ['alias/a.cases.yaml', 'evals', `${outside}/evals/a.cases.yaml`]]) {
    const { results } = await folder.json(['run', ...paths]);
    expect(results.map((result) => result.suite)).toEqual(['evals/a.cases.yaml']);
  }
});

test('a pass that now fails under a new id breaks the baseline, and a new failing case does not', async () => {
  const folder = project({ 'agent.mjs': ECHO, 'a.cases.yaml': suite([caseOf('kept'), caseOf('old', 'yes sir')]) });
  const { run } = await folder.json(['run']);
  const failing = { outputs: { checks: [{ contains: 'madam' }] } };
  folder.write('a.cases.yaml', suite([caseOf('kept'), caseOf('new', 'yes sir', failing)]));
  const renamed = await folder.json(['run', '--baseline', run]);
  expect(renamed).toMatchObject({ exitCode: 1, gates: [{ message: expect.stringContaining('new (renamed, fail)') }] });
  folder.write('a.cases.yaml', suite([caseOf('kept'), caseOf('new', 'another question', failing)]));
  expect((await folder.json(['run', '--baseline', run])).exitCode).toBe(0);
});

test.each(['--resume', '--retry-failed'])('%s says so where the latest run is an import', async (option) => {
  const messages = [
    { role: 'user', content: 'Hello' },
    { role: 'assistant', content: 'Hi' },
  ];
  const folder = project({ 'chat.json': JSON.stringify([{ task_id: 1, trial: 0, reward: 0, traj: messages }]) });
  await folder.cli(['import', 'chat.json']);
  expect((await folder.json(['run', option, 'latest'])).error).toContain('holds imported traces');
});

test("no export names the project's folder or the home folder through a stack trace", async () => {
  const home = project().root;
  const folder = project({
    'agent.mjs': agent('throw new Error("no " + process.env.HOME + "/notes.txt in " + process.cwd())'),
    'a.cases.yaml': suite([caseOf('a')]),
  });
  const exports = ['junit', 'csv', 'markdown', 'html', 'otlp'].flatMap((name) => [`--${name}`, `out/${name}`]);
  const { results } = await folder.json(['run', ...exports], { env: { HOME: home, USERPROFILE: home } });
  expect(results[0].verdicts[0].reason).toMatch(/no ~\/notes\.txt in \.\s+at .*\.\/agent\.mjs:/s);
  const written = readdirSync(folder.path('out')).map((name) => folder.read(`out/${name}`));
  expect(written).toHaveLength(5);
  for (const path of [home, folder.root]) expect(written.filter((text) => text.includes(path.slice(-6)))).toEqual([]);
});

test.each([
  [['--resume', 'latest', 'a.cases.yaml'], 'Leave out the paths'],
  [['--csv', 'casetrace.yaml'], 'would be overwritten'],
])('run %j is refused', async (args, message) => {
  expect(await project().json(['run', ...args])).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining(message),
  });
});

test('casetrace.yaml may stand among the paths, as a shell pattern puts it there', async () => {
  const folder = project({ 'agent.mjs': ECHO, 'casetrace.yaml': 'repeats: 1', 'a.cases.yaml': suite([caseOf('a')]) });
  expect(statuses(await folder.json(['run', 'a.cases.yaml', 'casetrace.yaml']))).toEqual({ a: 'pass' });
});
