import type { RunHeader, RunInfo } from '../store/records';
import { whenRan } from '../trace/run-time';
import { URGENCY } from '../trace/urgency';
import type { Status } from '../trace/verdict';
import { formatCount, plural } from '../util/format';
import { formatStatusCount, titleOf } from './wording';

/** A run as every list names it. The times are left to be written in the reader's zone. */
export interface ListedRun extends Pick<RunHeader, 'id' | 'kind' | 'created_at' | 'ran_at' | 'tags'> {
  name: string;
  outcome: string;
}

const KINDS: Record<RunHeader['kind'], string> = { run: '', grade: 're-graded', import: 'imported', merge: 'merged' };

/** Such as "2 failed, 13 passed". */
export function describeCounts(counts: Record<Status, number>): string {
  return URGENCY.filter((status) => counts[status] > 0)
    .map((status) => formatStatusCount(counts, status))
    .join(', ');
}

export const formatRepeats = ({ repeats }: RunHeader) => (repeats ? ` ×${formatCount(repeats)}` : '');

export function listedRunOf({ header, state, summary }: RunInfo): ListedRun {
  const { id, kind, created_at, ran_at, tags, only_case } = header;
  const neverGraded = kind === 'import' && summary.ungraded === summary.total;
  const counts = neverGraded ? plural(summary.total, 'trace') : describeCounts(summary);
  const outcome = state === 'finished' ? counts : `${state} · ${counts}`;
  return { id, kind, created_at, ran_at, tags, name: (only_case ?? titleOf(header)) + formatRepeats(header), outcome };
}

/** What follows a run's name. A re-grade says so first, as a narrow list may show nothing else that its run lacks. */
export function detailsOf(run: ListedRun, formatTime: (moment: string) => string): string {
  const [kind, facts] = [KINDS[run.kind], [run.outcome, formatTime(whenRan(run))]];
  const parts = run.ran_at ? [kind, ...facts, `graded ${formatTime(run.created_at)}`] : [...facts, kind];
  return [...parts, ...run.tags].filter(Boolean).join(' · ');
}
