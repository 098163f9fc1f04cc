import { appendFileSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { json as readJson } from 'node:stream/consumers';
import { execa } from 'execa';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { cleanEnvironment, CLI, project } from '../support/project';
import { caseOf } from './agents';

/** An HTTP agent that counts its calls, and a project of `count` cases that asks it. */
async function served(count, settings = {}) {
  const agent = { calls: [], onCall: () => {} };
  const server = createServer(async (request, response) => {
    const asked = await readJson(request).catch(() => undefined);
    if (!asked) return;
    const serial = agent.calls.push(`${asked.case}#${asked.attempt}`);
    await agent.onCall(serial);
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ output: `yes ${serial} ${'.'.repeat(200)}` }));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const target = { http: { url: `http://127.0.0.1:${server.address().port}/` } };
  const cases = Array.from({ length: count }, (_, index) => caseOf(`c${index}`));
  const suite = { target, ...settings, cases };
  const folder = project({ 'a.cases.yaml': stringify(suite) });
  const runFile = (name) => `.casetrace/runs/${readdirSync(folder.path('.casetrace/runs'))[0]}/${name}`;
  const storedLines = () => folder.read(runFile('attempts.jsonl')).split('\n').slice(0, -1);
  return { agent, folder, suite, runFile, storedLines };
}

const nameOf = (line) => `${JSON.parse(line).case}#${JSON.parse(line).attempt}`;

test('a run killed at many random points never loses or repeats a stored attempt', { timeout: 180_000 }, async () => {
  const { agent, folder, storedLines } = await served(300, { repeats: 2 });
  let stored = [];
  for (const [round, calls] of fc.sample(fc.integer({ min: 1, max: 25 }), { seed: 5, numRuns: 20 }).entries()) {
    const before = agent.calls.length;
    const child = folder.cli(round === 0 ? ['run'] : ['run', '--resume', 'latest']);
    agent.onCall = (serial) => serial >= before + calls && child.kill('SIGKILL');
    const { stdout } = await child;

    const now = storedLines();
    expect(now.slice(0, stored.length)).toEqual(stored);
    const storedBefore = new Set(stored.map(nameOf));
    expect(agent.calls.slice(before).filter((name) => storedBefore.has(name))).toEqual([]);
    for (const [, id] of stdout.matchAll(/\] pass (\w+)\n/g)) expect(now.map(nameOf)).toContain(`${id}#2`);
    stored = now;
  }
  expect(stored.length).toBeGreaterThan(50);
  expect((await folder.json(['show'])).state).toBe('interrupted');

  agent.onCall = () => {};
  const finished = await folder.json(['run', '--resume', 'latest']);
  expect(finished).toMatchObject({ exitCode: 0, summary: { total: 300, pass: 300 } });
  expect(storedLines()).toHaveLength(600);
  expect(new Set(storedLines().map(nameOf)).size).toBe(600);
});

test('a line cut off in the middle is no result, and resuming mends the file', async () => {
  const { agent, folder, runFile, storedLines } = await served(3);
  await folder.cli(['run', '--concurrency', '1']);
  folder.write(runFile('attempts.jsonl'), folder.read(runFile('attempts.jsonl')).slice(0, -20));
  appendFileSync(folder.path(runFile('bodies.jsonl')), '{"trace":{"ver');
  expect((await folder.json(['show'])).summary).toMatchObject({ pass: 2, ungraded: 1 });
  expect((await folder.json(['run', '--resume', 'latest'])).summary).toMatchObject({ pass: 3 });
  expect(agent.calls.slice(3)).toEqual(['c2#1']);
  expect(storedLines().map(nameOf)).toEqual(['c0#1', 'c1#1', 'c2#1']);
  expect((await folder.json(['show', '--case', 'c2'])).results[0].trace.output).toMatch(/^yes 4/);
});

// Windows has neither signals that a process can catch from outside, nor a file size limit.
const posix = process.platform !== 'win32';

test.runIf(posix)(
  'Ctrl+C exits with 130 and keeps what finished; a live run cannot be resumed or deleted',
  async () => {
    const { agent, folder } = await served(5);
    const third = new Promise((arrived) => {
      agent.onCall = (serial) => serial === 3 && new Promise(() => arrived());
    });
    const child = folder.cli(['run', '--concurrency', '1', '--json']);
    await third;
    const live = await folder.json(['show']);
    expect(live).toMatchObject({ state: 'running', summary: { pass: 2 } });
    expect((await folder.json(['run', '--resume', 'latest'])).error).toContain('Another process is writing');
    expect((await folder.json(['runs', '--delete', live.run])).error).toContain('still under way');

    child.kill('SIGINT');
    const { exitCode, stdout } = await child;
    expect(exitCode).toBe(130);
    expect(JSON.parse(stdout)).toMatchObject({ state: 'cancelled', summary: { pass: 2, error: 0, ungraded: 3 } });
    expect((await folder.json(['run', '--resume', 'latest'])).exitCode).toBe(0);
    expect(agent.calls.slice(3)).toEqual(['c2#1', 'c3#1', 'c4#1']);
  },
);

test.runIf(posix)('when no more can be written the run says so, opens with what finished, and resumes', async () => {
  const { folder } = await served(60);
  const limited = await execa('bash', ['-c', 'ulimit -f 20; exec "$@"', '-', process.execPath, CLI, 'run'], {
    cwd: folder.root,
    env: cleanEnvironment(),
    extendEnv: false,
    reject: false,
  });
  expect(limited.stderr).toMatch(/Cannot write to .*keeps what had finished/);
  expect(limited.exitCode).toBe(2);
  const partial = await folder.json(['show']);
  expect(partial.summary.pass).toBe(limited.stdout.match(/\] pass/g).length);
  expect(partial.summary.ungraded).toBeGreaterThan(0);
  expect((await folder.json(['run', '--resume', 'latest'])).summary).toMatchObject({ pass: 60 });
});

test.each([
  ['target', (suite) => ({ ...suite, target: { http: { url: `${suite.target.http.url}v2` } } })],
  ['judge', (suite) => ({ ...suite, judge: { model: 'other', base_url: suite.target.http.url } })],
  ['case c1', (suite) => ({ ...suite, cases: suite.cases.with(1, caseOf('c1', 'edited')) })],
])('resuming refuses when the %s changed', async (what, edit) => {
  const { folder, suite } = await served(2);
  await folder.cli(['run']);
  folder.write('a.cases.yaml', stringify(edit(suite)));
  expect(await folder.json(['run', '--resume', 'latest'])).toMatchObject({
    exitCode: 2,
    error: expect.stringMatching(new RegExp(`${what}.* changed`)),
  });
});

test('two runs at once each keep their own results', async () => {
  const { folder } = await served(40);
  const runs = await Promise.all([folder.json(['run']), folder.json(['run'])]);
  expect(new Set(runs.flatMap(({ results }) => results.map(({ output }) => output))).size).toBe(80);
  for (const { run, results } of runs) expect((await folder.json(['show', run])).results).toEqual(results);
});

test('a damaged run opens in part or is refused by name, and a newer one asks for an upgrade', async () => {
  const { folder, runFile } = await served(4);
  await folder.cli(['run']);
  const damage = fc.record({
    name: fc.constantFrom('run.json', 'plan.jsonl', 'attempts.jsonl', 'bodies.jsonl', 'end.json'),
    at: fc.nat(999),
    insert: fc.constantFrom(undefined, '\n', '"', '\0\0', '9999999999', '-'),
  });
  for (const { name, at, insert } of fc.sample(damage, { seed: 3, numRuns: 16, unbiased: true })) {
    const whole = folder.read(runFile(name));
    const cut = Math.floor((whole.length * at) / 1000);
    folder.write(runFile(name), whole.slice(0, cut) + (insert === undefined ? '' : insert + whole.slice(cut)));
    const { exitCode, stderr } = await folder.cli(['show', '--case', 'c3']);
    expect([0, 2], stderr).toContain(exitCode);
    folder.write(runFile(name), whole);
  }
  folder.write(runFile('run.json'), JSON.stringify({ version: 99 }));
  expect((await folder.json(['show'])).error).toContain('newer Casetrace');
});
