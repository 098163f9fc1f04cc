import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { onTestFinished } from 'vitest';
import { codeServer, findCodeServer } from './code-server';
import { desktop } from './desktop';
import { createProfile } from './profile';
import { Workbench } from './workbench';

const VIEWPORT = { width: 1440, height: 900 };

/** A clean profile, and `onClose` to note what ends with the test, latest first. A failed test prints the log. */
function prepare(settings) {
  const profile = createProfile(settings);
  const closers = [];
  onTestFinished(async ({ task }) => {
    const failure = task.result?.state === 'fail' ? task.name : undefined;
    if (failure) console.error(`The extension's log:\n${profile.log()}`);
    for (const close of closers.reverse()) await Promise.resolve(close(failure)).catch(console.error);
    profile.remove();
  });
  return { profile, editor: findCodeServer() ? codeServer : desktop, onClose: (close) => closers.push(close) };
}

/**
 * Opens `folder`, or a .code-workspace file, in a real editor with the packaged extension, until the test ends.
 * The options are `trusted` (true by default), user `settings`, `env` and `viewport`.
 */
export async function openEditor(folder, { settings, viewport = VIEWPORT, ...options } = {}) {
  const { profile, editor, onClose } = prepare(settings);
  const workbench = new Workbench(await editor.open(profile, { ...options, folder, viewport }, onClose), profile);
  onClose((failure) => failure && workbench.screenshot(`failed ${failure}`));
  await workbench.ready();
  return workbench;
}

/**
 * Runs test/editor/host/NAME.ts in the extension host with `folder` open, and throws unless all of its tests pass.
 * The options are user `settings`, `env`, and `contributes` for the manifest of the extension that holds the tests.
 */
export async function runHostTests(name, folder, { settings, env, contributes } = {}) {
  const { profile, editor, onClose } = prepare(settings);
  // An editor runs tests only for an extension in development. This one is empty, so the installed one is tested.
  const driver = join(profile.folder, 'driver');
  const tests = join(driver, 'tests.js');
  const report = join(driver, 'report.json');
  mkdirSync(driver);
  const manifest = { name: 'driver', publisher: 'casetrace', version: '0.0.0', engines: { vscode: '^1.101.0' } };
  writeFileSync(join(driver, 'package.json'), JSON.stringify({ ...manifest, contributes, main: 'tests.js' }));
  await build({
    entryPoints: [join(import.meta.dirname, '../host', `${name}.ts`)],
    outfile: tests,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
    define: { 'import.meta.dirname': '__dirname' },
  });

  await editor.runHostTests(profile, { folder, env, driver, tests, viewport: VIEWPORT }, onClose);

  const results = existsSync(report) ? JSON.parse(readFileSync(report, 'utf8')) : [];
  if (results.length === 0) throw new Error(`No test of host/${name}.ts ran.`);
  const lines = results.map(({ title, error }) => (error ? `✗ ${title}\n${error}` : `✓ ${title}`)).join('\n');
  if (results.some(({ error }) => error)) throw new Error(`In the extension host:\n${lines}`);
  console.log(lines);
  return profile;
}
