import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { REPOSITORY } from '../support/project';

const OLDEST_NODE = 22;

/** The frameworks need a newer Node than Casetrace does. */
export async function newerNode() {
  const named = process.env.CASETRACE_AGENT_NODE;
  const candidates = named
    ? [named]
    : [process.execPath, ...((await which('node', { all: true, nothrow: true })) ?? [])];
  for (const node of candidates) {
    const { stdout } = await execa(node, ['--print', 'process.versions.node']);
    if (parseInt(stdout) >= OLDEST_NODE) return node;
  }
  throw new Error(
    `These tests need Node ${OLDEST_NODE} or newer. Put it on the PATH, or its path in CASETRACE_AGENT_NODE.`,
  );
}

/** An example's folder, with the packages of its lockfile installed. */
export async function installed(example, node) {
  const folder = join(REPOSITORY, 'examples', example);
  const lock = readFileSync(join(folder, 'package-lock.json'), 'utf8');
  const stamp = join(folder, 'node_modules', '.installed-lock');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return folder;
  const env = { PATH: `${dirname(node)}${delimiter}${process.env.PATH}` };
  await execa('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: folder, env });
  writeFileSync(stamp, lock);
  return folder;
}
