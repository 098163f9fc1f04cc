import type { Status } from './verdict';

/** What most needs a look comes first. */
export const URGENCY: readonly Status[] = ['fail', 'error', 'ungraded', 'pass'];

export function byUrgency(a: { status: Status }, b: { status: Status }): number {
  return URGENCY.indexOf(a.status) - URGENCY.indexOf(b.status);
}
