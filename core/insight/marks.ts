import type { Status } from '../trace/verdict';

/** Each status has a shape of its own, in text and as a codicon, so that colour is never the only sign. */

/** `stale` is a verdict whose case has changed since. */
export const MARKS: Record<Status | 'stale', string> = { pass: '✓', fail: '✗', error: '!', ungraded: '?', stale: '↻' };

export const STATUS_ICONS: Record<Status, string> = {
  pass: 'pass',
  fail: 'error',
  error: 'warning',
  ungraded: 'circle-slash',
};
