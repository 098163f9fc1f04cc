import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { project } from '../support/project';
import { freePort } from '../targets/support/server';

const ALL_PASS = { exitCode: 0, summary: { total: 3, pass: 3 } };

test('with no terminal it scaffolds JavaScript, which is clean and passes with no key', async () => {
  const { cli, json } = project();
  const { stdout } = await cli(['init']);
  expect(stdout).toMatch(/casetrace run evals.starter\.cases\.yaml/);
  expect((await json(['validate'])).diagnostics).toEqual([]);
  expect(await json(['run'])).toMatchObject(ALL_PASS);
});

test('the starter fails when its agent is broken', async () => {
  const { cli, json, read, write } = project();
  await cli(['init']);
  write('evals/starter-agent.mjs', read('evals/starter-agent.mjs').replace('shipped', 'lost'));
  expect(await json(['run'])).toMatchObject({ exitCode: 1, summary: { pass: 2, fail: 1 } });
});

test('the HTTP starter passes once its server is started', async () => {
  const { json, root } = project();
  const { agent } = await json(['init', '.', '--target', 'http', '--port', String(await freePort())]);
  const server = execa(process.execPath, [agent], { cwd: root, reject: false });
  onTestFinished(async () => void (server.kill(), await server));
  await once(server.stdout, 'data');
  expect(await json(['run'])).toMatchObject(ALL_PASS);
});

test.each(['starter.cases.yaml', 'starter-agent.mjs'])('where %s exists, nothing is written', async (name) => {
  const { cli, read, path } = project({ [`evals/${name}`]: 'mine' });
  const { exitCode, stderr } = await cli(['init']);
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/already exists.*--name/);
  expect(readdirSync(path('evals'))).toEqual([name]);
  expect(read(`evals/${name}`)).toBe('mine');
  expect((await cli(['init', '--name', '007'])).exitCode).toBe(0);
});

test.each([
  [['--name', '../up'], 'A name is made of'],
  [['--target', 'ruby'], 'js, python, http'],
  [['--match', 'equals'], '--from'],
  [['notes.txt'], 'Choose another folder'],
])('init %j is refused with its cause', async (args, cause) => {
  const { cli, path } = project({ 'notes.txt': '' });
  expect(await cli(['init', ...args])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
  expect(existsSync(path('evals'))).toBe(false);
});
