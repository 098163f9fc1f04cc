import { spawnSync, type ChildProcess, type StdioOptions } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import spawn from 'cross-spawn';
import { groupBy } from '../util/collections';
import { codeOf, messageOf } from '../util/errors';
import type { Environment } from './environment';

export interface Place {
  cwd: string;
  env: Environment;
}

/** How a process ended: with an exit code, by a signal, or by never starting. */
export type Ending = { code: number | null; signal: string | null } | { error: unknown };

const WINDOWS = process.platform === 'win32';
/** How long a process has to end by itself, and how long its pipes may stay open after it has. */
const GRACE_MS = 500;

/**
 * Each line that this reads lists the process groups now alive. Its input closes however we end, `kill -9` included,
 * and it then ends the groups on the last line.
 */
const GUARD_SCRIPT = 'while read -r line; do groups=$line; done; [ -z "$groups" ] || kill -s KILL -- $groups';

const alive = new Set<number>();
let guard: ChildProcess | undefined;

function tellGuard(): void {
  // On Windows the system ends a process's children along with it.
  if (WINDOWS) return;
  if (!guard) {
    guard = spawn('/bin/sh', ['-c', GUARD_SCRIPT], { detached: true, env: {}, stdio: ['pipe', 'ignore', 'ignore'] });
    guard.on('error', ignore).unref();
    (guard.stdin as Socket | null)?.on('error', ignore).unref();
  }
  guard.stdin?.write(`${[...alive].map((pid) => -pid).join(' ')}\n`);
}

function ignore(): void {}

function signalGroups(leaders: number[], signal: NodeJS.Signals): void {
  for (const pid of leaders) {
    try {
      process.kill(-pid, signal);
    } catch {
      // The group has ended, or this process leads none.
    }
  }
}

function listProcesses(): { pid: number; parent: number }[] {
  if (process.platform !== 'linux') {
    const listing = spawnSync('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' }).stdout ?? '';
    return [...listing.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => ({
      pid: Number(pid),
      parent: Number(parent),
    }));
  }
  // Containers often have no ps.
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
        return { pid: Number(pid), parent: Number(stat.slice(stat.lastIndexOf(')')).split(' ')[2]) };
      } catch {
        return [];
      }
    });
}

/** A process and its descendants, some of which may have started groups of their own. */
function familyOf(root: number): number[] {
  const children = groupBy(listProcesses(), ({ parent }) => parent);
  const family = new Set([root]);
  for (const member of family) for (const { pid } of children.get(member) ?? []) family.add(pid);
  return [...family];
}

/** A program and all that it starts. Nothing of it outlives the program, or us. */
export class ProcessTree {
  readonly child: ChildProcess;
  /** Settles once the program has ended and its output has been read. */
  readonly ended: Promise<Ending>;
  private stopping?: Promise<void>;

  constructor([program = '', ...args]: readonly string[], { cwd, env }: Place, stdio: StdioOptions) {
    const child = (this.child = spawn(program, args, { cwd, env, stdio, detached: !WINDOWS, windowsHide: true }));
    // A program need not read its input.
    for (const stream of child.stdio ?? []) stream?.on('error', ignore);
    if (child.pid !== undefined) {
      alive.add(child.pid);
      tellGuard();
    }
    this.ended = new Promise<Ending>((resolve) => {
      child.on('error', (error) => resolve({ error }));
      child.on('exit', (code, signal) => {
        // A descendant can hold the pipes open for ever. The immediate lets what is in them be read first.
        const timer = setTimeout(() => setImmediate(resolve, { code, signal }), GRACE_MS);
        child.on('close', () => {
          clearTimeout(timer);
          resolve({ code, signal });
        });
      });
    }).finally(() => this.sweep());
  }

  get running(): boolean {
    return this.child.pid !== undefined && this.child.exitCode === null && this.child.signalCode === null;
  }

  /** Asks the whole tree to end, and a moment later makes it. */
  stop(): Promise<void> {
    return (this.stopping ??= this.terminate());
  }

  private async terminate(): Promise<void> {
    const { pid } = this.child;
    if (pid === undefined || !this.running) return void (await this.ended);
    if (WINDOWS) {
      spawnSync('taskkill', ['/pid', String(pid), '/T', '/F'], { windowsHide: true });
      this.child.kill();
      return void (await this.ended);
    }
    const family = familyOf(pid);
    signalGroups(family, 'SIGTERM');
    const timer = setTimeout(signalGroups, GRACE_MS, family, 'SIGKILL');
    await this.ended;
    clearTimeout(timer);
    signalGroups(family, 'SIGKILL');
  }

  private sweep(): void {
    const { pid, stdio } = this.child;
    for (const stream of stdio ?? []) stream?.destroy();
    if (pid === undefined) return;
    if (!WINDOWS) signalGroups([pid], 'SIGKILL');
    alive.delete(pid);
    tellGuard();
  }
}

const START_FAULTS: Record<string, string> = {
  ENOENT: 'was not found. Check its spelling and the PATH',
  EACCES: 'is not executable. Make it so, or name its interpreter first',
};

/** What happened to a program, as a sentence. */
export function describeEnding(subject: string, program: string, ending: Ending): string {
  if (!('error' in ending)) {
    return ending.signal ? `${subject} was ended by ${ending.signal}.` : `${subject} exited with code ${ending.code}.`;
  }
  const code = codeOf(ending.error) ?? '';
  const cause = START_FAULTS[code] ?? `failed with ${messageOf(ending.error)}`;
  const hint =
    code === 'ENOENT' && /\s/.test(program)
      ? ' A command is never split at spaces: write each argument as an item of the list.'
      : '';
  return `${subject} could not start: "${program}" ${cause}.${hint}`;
}

export function forUserProgram(env: Environment): Environment {
  return {
    // Python would otherwise use the system's code page on a pipe.
    PYTHONIOENCODING: 'utf-8:backslashreplace',
    ...env,
    // The editor runs us as Electron acting as Node. A user's program that is itself Electron must not inherit that.
    ELECTRON_RUN_AS_NODE: undefined,
  };
}
