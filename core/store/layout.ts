import { randomBytes } from 'node:crypto';

export const STORE_FOLDER = '.casetrace';

/** The files of a run's folder. */
export const FILES = {
  header: 'run.json',
  plan: 'plan.jsonl',
  attempts: 'attempts.jsonl',
  bodies: 'bodies.jsonl',
  end: 'end.json',
} as const;

const RUN_ID = /^\d{8}-\d{9}-[0-9a-f]{4}(?:-[0-9a-z]{11})?$/;
const ORIGIN_LENGTH = 'YYYYMMDD-HHMMSSmmm-0000'.length;

/**
 * Sorted ids are the one order of runs, so that no file is read to find the latest. A run's id is the UTC time and a
 * random tail. A re-grade's extends that of the run that made its traces, which puts it just ahead of that run.
 */
export function newRunId(now: Date, regradeOf = ''): string {
  const random = (bytes: number) => randomBytes(bytes).toString('hex');
  if (isRunId(regradeOf)) return `${originOf(regradeOf)}-${now.getTime().toString(36).padStart(9, '0')}${random(1)}`;
  const stamp = now
    .toISOString()
    .replace(/[-:.Z]/g, '')
    .replace('T', '-');
  return `${stamp}-${random(2)}`;
}

/** The id of the run that made a run's traces. */
export const originOf = (id: string) => id.slice(0, ORIGIN_LENGTH);

/** The re-grades among these ids, the last made first. */
export function regradesAmong(ids: readonly string[]): string[] {
  const madeAt = (id: string) => id.slice(ORIGIN_LENGTH);
  return ids.filter(madeAt).sort((a, b) => (madeAt(a) < madeAt(b) ? 1 : -1));
}

export function isRunId(name: string): boolean {
  return RUN_ID.test(name);
}
