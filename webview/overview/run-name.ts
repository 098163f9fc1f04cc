import type { RunPoint } from '../../core/insight/trend';
import { whenRan } from '../../core/trace/run-time';
import { formatCommit } from '../../core/insight/wording';
import { formatMoment } from '../ui/time';

/** When it ran, on which commit, and what sets it apart from a plain run. */
export function formatRun(run: RunPoint): string {
  const { git, ran_at, created_at, selection } = run;
  const parts = [
    formatMoment(whenRan(run), { seconds: true }),
    git && (git.branch ? `${git.branch} @ ` : '') + formatCommit(git),
    selection && 'a selection',
    ran_at && `re-graded ${formatMoment(created_at)}`,
  ];
  return parts.filter(Boolean).join(' · ');
}
