import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { fingerprint } from '../system/fingerprint';
import { codeOf, UserError } from '../util/errors';

// A lock names its machine, because a folder copied from CI can hold a process id that is in use here.
const LOCK = /^writer-(\w+)-(\d+)\.lock$/;
const thisMachine = () => fingerprint(hostname());

const ownLockName = () => `writer-${thisMachine()}-${process.pid}.lock`;

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

function locksIn(folder: string): { name: string; live: boolean }[] {
  return readdirSync(folder).flatMap((name) => {
    const match = LOCK.exec(name);
    return match ? [{ name, live: match[1] === thisMachine() && isAlive(Number(match[2])) }] : [];
  });
}

export function isBeingWritten(folder: string): boolean {
  return locksIn(folder).some((lock) => lock.live);
}

/** Claims a run for this process. The claim is made before looking for rivals, so two can never both win. */
export function lock(folder: string): void {
  writeFileSync(join(folder, ownLockName()), '');
  for (const { name, live } of locksIn(folder)) {
    if (name === ownLockName()) continue;
    if (live) {
      unlock(folder);
      throw new UserError(`Another process is writing this run. If none is, delete ${join(folder, name)}.`);
    }
    rmSync(join(folder, name), { force: true });
  }
}

export function unlock(folder: string): void {
  rmSync(join(folder, ownLockName()), { force: true });
}
