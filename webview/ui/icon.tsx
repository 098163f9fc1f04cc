import { STATUS_ICONS } from '../../core/insight/marks';
import type { Status } from '../../core/trace/verdict';

export type Tone = Status | 'info' | 'neutral';

export const SPINNER = 'loading codicon-modifier-spin';

/** A codicon. Without a label it is decoration, which screen readers skip. */
export function Icon({ name, label, tone }: { name: string; label?: string; tone?: string }) {
  const classes = `codicon codicon-${name}${tone ? ` tone-${tone}` : ''}`;
  if (!label) return <span class={classes} aria-hidden="true" />;
  return <span class={classes} role="img" aria-label={label} title={label} />;
}

export const STATUS_WORDS: Record<Status, string> = {
  pass: 'Passed',
  fail: 'Failed',
  error: 'Error',
  ungraded: 'Ungraded',
};

export function StatusIcon({ status }: { status: Status }) {
  return <Icon name={STATUS_ICONS[status]} label={STATUS_WORDS[status]} tone={status} />;
}
