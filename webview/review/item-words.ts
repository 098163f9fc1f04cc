import type { Side } from '../../core/store/review-records';

interface Worded {
  /** Absent for a verdict as a whole. */
  text?: string;
  pattern?: string;
}

export function titleOf({ text, pattern }: Worded): string {
  if (text === undefined) return 'The answer as a whole';
  return pattern === 'forbidden' ? `Forbidden: ${text}` : text;
}

/** "Met" could be read either way under a forbidden entry, and a misread button is a wrong label. */
export function wordFor({ text, pattern }: Worded, side: Side): string {
  if (text === undefined) return { pass: 'Pass', fail: 'Fail' }[side];
  return (pattern === 'forbidden' ? { pass: 'Avoided', fail: 'Violated' } : { pass: 'Met', fail: 'Not met' })[side];
}
