import type { RunPoint } from '../../core/insight/trend';
import { formatMoment } from '../ui/time';

/** When it ran, and on which commit. */
export function formatRun({ created_at, git }: RunPoint): string {
  const time = formatMoment(created_at, { seconds: true });
  if (!git) return time;
  return `${time} · ${git.branch ? `${git.branch} @ ` : ''}${git.commit.slice(0, 7)}${git.dirty ? '+' : ''}`;
}
