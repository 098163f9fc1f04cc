import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { projectWith } from './inputs.mjs';

export const CLI = join(import.meta.dirname, '../../dist/cli.mjs');
export const ROUNDS = Number(process.env.CASETRACE_BENCH_ROUNDS ?? 5);
/** For work that takes seconds. */
export const FEW_ROUNDS = Math.min(3, ROUNDS);

const notes = projectWith();

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median of each figure, over `rounds` calls of a function that gives named figures. */
export async function medians(measure, rounds = ROUNDS) {
  const samples = [];
  for (let round = 0; round < rounds; round++) samples.push(await measure(round));
  return Object.fromEntries(Object.keys(samples[0]).map((name) => [name, median(samples.map((each) => each[name]))]));
}

export async function timed(work) {
  const started = performance.now();
  const value = await work();
  return { ms: performance.now() - started, value };
}

/** Runs a Node program to its end, and gives its output, wall time and peak memory (by GNU time). */
export async function runNode(args, cwd, env = {}) {
  const memoryFile = join(notes, 'memory');
  const argv = ['--quiet', '--format=%M', `--output=${memoryFile}`, process.execPath, ...args];
  const options = { cwd, env, reject: false, stdin: 'ignore', maxBuffer: 1 << 30 };
  const { ms, value } = await timed(() => execa('time', argv, options));
  return { ...value, ms, mib: Number(readFileSync(memoryFile, 'utf8')) / 1024 };
}

export async function casetrace(args, cwd) {
  const outcome = await runNode([CLI, ...args], cwd);
  // Some cases are meant to fail, and none to break.
  if (outcome.exitCode > 1)
    throw new Error(`casetrace ${args.join(' ')} gave ${outcome.exitCode}:\n${outcome.stderr.slice(-2000)}`);
  return outcome;
}

export const casetraceJson = async (args, cwd) => JSON.parse((await casetrace([...args, '--json'], cwd)).stdout);

export function peakMib(pid) {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}

export const time = (ms) => (ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`);
export const memory = (mib) => `${Math.round(mib)} MiB`;

export function table(title, ...columns) {
  console.log(`\n### ${title}\n`);
  row(...columns);
  row(...columns.map(() => '---'));
}

export const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);

export const times = (ratio) => `${ratio.toFixed(ratio < 2 ? 2 : 1)}x`;
/** The last two cells of a row: the ratio reached, and its goal. */
export const atLeast = (ratio, goal) => [times(ratio), `at least ${goal}x${ratio >= goal ? '' : ' (missed)'}`];
export const atMost = (ratio, goal) => [times(ratio), `at most ${goal}x${ratio <= goal ? '' : ' (missed)'}`];
