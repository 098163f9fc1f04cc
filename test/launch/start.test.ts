import { chmodSync, cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { cleanEnvironment, project, REPOSITORY } from '../support/project';

const isWindows = process.platform === 'win32';

/** A built checkout whose PATH holds Node and the given programs, each a script that Node runs. */
function checkout(programs = {}) {
  const copy = project();
  for (const path of ['scripts/start.mjs', 'examples/catalog']) {
    cpSync(join(REPOSITORY, path), copy.path(path), { recursive: true });
  }
  for (const name of ['dist', 'node_modules']) symlinkSync(join(REPOSITORY, name), copy.path(name), 'junction');
  mkdirSync(copy.path('node'));
  symlinkSync(process.execPath, copy.path(isWindows ? 'node/node.exe' : 'node/node'));
  for (const [name, source] of Object.entries(programs)) {
    copy.write(`bin/${name}`, `#!/usr/bin/env node\n${source}`);
    copy.write(`bin/${name}.cmd`, `@node "%~dp0${name}" %*`);
    chmodSync(copy.path(`bin/${name}`), 0o755);
  }
  const PATH = [copy.path('bin'), copy.path('node')].join(delimiter);
  const env = cleanEnvironment({ PATH, VSCODE_IPC_HOOK_CLI: undefined });
  const start = () =>
    execa(process.execPath, [copy.path('scripts/start.mjs')], { env, extendEnv: false, reject: false });
  return { ...copy, start };
}

test('with no editor it runs the example, says how to install the VSIX, and succeeds', async () => {
  const { start, path } = checkout();
  const { stdout, exitCode } = await start();
  expect(stdout).toContain('25 passed, 7 failed');
  expect(stdout).toContain(path('casetrace.vsix'));
  expect(stdout).toContain('Install from VSIX');
  expect(exitCode).toBe(0);
});

test('with an editor on the PATH it opens the example with the extension loaded', async () => {
  const { start, root, path } = checkout({ cursor: 'console.log(JSON.stringify(process.argv.slice(2)))' });
  const { stdout, exitCode } = await start();
  expect(JSON.parse(stdout.split('\n').at(-1))).toEqual([
    `--extensionDevelopmentPath=${root}`,
    path('examples/catalog'),
    path('examples/catalog/catalog.cases.yaml'),
  ]);
  expect(exitCode).toBe(0);
});

test('an example that cannot run fails the command', async () => {
  const { start, write } = checkout();
  write('examples/catalog/catalog.cases.yaml', 'cases: 7');
  expect((await start()).exitCode).toBe(2);
});
