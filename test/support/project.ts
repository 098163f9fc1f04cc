import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';

export const REPOSITORY = join(import.meta.dirname, '../..');
export const CLI = join(REPOSITORY, 'dist/cli.mjs');

/** The developer's own keys, endpoints and CI settings must never reach a test. */
export function cleanEnvironment(extra = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(OPENAI|ANTHROPIC|AZURE|OTEL|GITHUB|CASETRACE)_|^(CI|FORCE_COLOR|NODE_ENV)$/.test(name),
  );
  return { ...Object.fromEntries(inherited), NO_COLOR: '1', ...extra };
}

/** A project folder that lasts for one test, with a space and an accent in its path, and the built CLI run inside it. */
export function project(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'casetrace é ')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  mkdirSync(join(root, '.git'));

  const path = (name) => join(root, name);
  const read = (name) => readFileSync(path(name), 'utf8');
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  /** Await it for `{ exitCode, stdout, stderr }`, or hold it to signal the process. */
  const cli = (args, { env = {}, ...options } = {}) =>
    execa(process.execPath, [CLI, ...args], {
      cwd: root,
      env: cleanEnvironment(env),
      extendEnv: false,
      reject: false,
      stdin: 'ignore',
      ...options,
    });
  /** Runs a command with `--json`, and gives the document's fields beside `exitCode` and `stderr`. */
  const json = async (args, options) => {
    const { stdout, stderr, exitCode } = await cli([...args, '--json'], options);
    if (!stdout) throw new Error(`No JSON on stdout (exit code ${exitCode}):\n${stderr}`);
    return { ...JSON.parse(stdout), exitCode, stderr };
  };

  for (const [name, content] of Object.entries(files)) write(name, content);
  return { root, path, read, write, cli, json };
}
