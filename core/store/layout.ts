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

const RUN_ID = /^\d{8}-\d{9}-[0-9a-f]{4}$/;

/** The UTC time and a random tail, so that ids sort by age and runs that start together do not collide. */
export function newRunId(now: Date): string {
  const stamp = now
    .toISOString()
    .replace(/[-:.Z]/g, '')
    .replace('T', '-');
  return `${stamp}-${randomBytes(2).toString('hex')}`;
}

export function isRunId(name: string): boolean {
  return RUN_ID.test(name);
}
