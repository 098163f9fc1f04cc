import type { RunHeader, RunInfo } from '../store/records';
import { whenRan } from '../trace/run-time';
import { URGENCY } from '../trace/urgency';
import type { Status } from '../trace/verdict';
import { plural } from '../util/format';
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

export function listedRunOf({ header, state, summary }: RunInfo): ListedRun {
  const { id, kind, created_at, ran_at, tags, only_case } = header;
  const neverGraded = kind === 'import' && summary.ungraded === summary.total;
  const counts = neverGraded ? plural(summary.total, 'trace') : describeCounts(summary);
  const outcome = state === 'finished' ? counts : `${state} · ${counts}`;
  return { id, kind, created_at, ran_at, tags, name: only_case ?? titleOf(header), outcome };
}

/** What follows a run's name. */
export function detailsOf(run: ListedRun, formatTime: (moment: string) => string): string {
  const kind = KINDS[run.kind] + (run.ran_at ? ` ${formatTime(run.created_at)}` : '');
  return [run.outcome, formatTime(whenRan(run)), kind, ...run.tags].filter(Boolean).join(' · ');
}
