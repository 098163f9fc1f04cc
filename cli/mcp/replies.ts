import { CHANGE_KINDS, type Comparison } from '../../core/insight/compare';
import type { Result, Run, VerdictSummary } from '../../core/store/records';
import type { Store } from '../../core/store/store';
import { labelOf } from '../../core/trace/result-key';
import { byUrgency } from '../../core/trace/urgency';
import { groupBy } from '../../core/util/collections';
import { oneLine, plural } from '../../core/util/format';
import { newestRuns } from '../pick';
import { resultLine, summaryLine, verdictLine } from '../run/print-run';

/** Every reply is spent from an assistant's context, so lists are short and say what they leave out. */
export const PAGE = 20;
const MOST_VERDICTS = 5;

export function capped(lines: string[], most: number): string[] {
  return lines.length > most ? [...lines.slice(0, most), `  … and ${lines.length - most} more.`] : lines;
}

export function briefVerdict(root: string, verdict: VerdictSummary, length: number): string {
  return verdictLine(root, { ...verdict, reason: oneLine(verdict.reason, length) });
}

function failureLines(root: string, result: Result): string[] {
  const attempt = result.status === 'pass' ? result.attempts.find(({ status }) => status === 'fail') : result.shown;
  const open = attempt?.verdicts.filter(({ status }) => status !== 'pass') ?? [];
  const lines = open.map((verdict) => briefVerdict(root, verdict, 240));
  if (!attempt) lines.push('  It has not run.');
  else if (attempt.verdicts.length === 0) lines.push('  Nothing grades this case.');
  return [`${resultLine(root, result)}  (${result.status})`, ...capped(lines, MOST_VERDICTS)];
}

export function describeFailures(store: Store, run: Run, offset = 0): string[] {
  const open = run.results.filter(({ status, flaky }) => status !== 'pass' || flaky).sort(byUrgency);
  const left = open.length - offset - PAGE;
  return [
    `Run ${run.header.id} (${run.state}), ${plural(run.summary.total, 'result')}: ${summaryLine(run.summary)}`,
    ...run.damage,
    ...open.slice(offset, offset + PAGE).flatMap((result) => failureLines(store.root, result)),
    ...(left > 0 ? [`${left} more: call list_failures with offset ${offset + PAGE}.`] : []),
  ];
}

export function describeComparison({ conclusion, advice, caveats, changes }: Comparison): string[] {
  const groups = [...groupBy(changes, ({ kind }) => kind)].flatMap(([kind, own]) => {
    const needsReason = kind === 'regressed' || kind === 'undecided';
    const lines = own.map((change) => `  ${labelOf(change)}${needsReason ? `: ${change.reason}` : ''}`);
    // After a run of a few cases, all the others are on one side only, and their names would drown the rest.
    const most = kind === 'added' || kind === 'removed' ? 3 : PAGE;
    return [`${CHANGE_KINDS[kind].label}, ${own.length} (${CHANGE_KINDS[kind].meaning}):`, ...capped(lines, most)];
  });
  return [conclusion, ...(advice ? [advice] : []), ...caveats, ...groups];
}

export function describeRuns(store: Store): string[] {
  const { runs, faults, total } = newestRuns(store, PAGE);
  if (total === 0) return ['There are no runs yet. Start one with run_cases.'];
  const lines = runs.map(({ header, state, summary }) => {
    const suites = oneLine(header.suites.map(({ name }) => name).join(', '), 80);
    return `${header.id}  ${header.kind}, ${state}  ${suites}  ${summaryLine(summary)}`;
  });
  return [...lines, ...faults, ...(total > PAGE ? [`… and ${plural(total - PAGE, 'older run')}.`] : [])];
}
