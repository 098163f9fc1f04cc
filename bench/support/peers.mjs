import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

export const PEERS = { promptfoo: '0.126.0', 'yaml-language-server': '2.0.0' };

const folder = process.env.CASETRACE_BENCH_PEERS ?? join(homedir(), '.cache/casetrace/peers');
const manifestOf = (name) => join(folder, 'node_modules', name, 'package.json');
const read = (name) => JSON.parse(readFileSync(manifestOf(name), 'utf8'));

/** The peers are large, so they live outside the project, and none of their install scripts run. */
export async function installPeers() {
  if (Object.entries(PEERS).every(([name, version]) => existsSync(manifestOf(name)) && read(name).version === version))
    return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies: PEERS }));
  await execa('npm', ['install', '--ignore-scripts'], { cwd: folder, stdio: ['ignore', 2, 2] });
}

export const programOf = (name) => join(folder, 'node_modules', name, read(name).bin[name]);
