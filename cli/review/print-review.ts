import type { Failure, FailureMap } from '../../core/insight/review/failures';
import { QUEUE_REASONS, type QueueEntry } from '../../core/insight/review/queue';
import type { Suggestion, Triage } from '../../core/insight/review/reviewed';
import type { Side } from '../../core/store/review-records';
import { labelOf } from '../../core/trace/result-key';
import { formatCount, plural } from '../../core/util/format';
import { colors, print, statusMark } from '../output';
import { cell, printHeading, printRest, printTable } from '../report/layout';

const LISTED = 40;

function labelText({ label, suggestion }: Triage & { suggestion?: Suggestion | null }): string {
  if (label !== undefined) return cell(label);
  return colors.dim(suggestion ? `${cell(suggestion.label)} (suggested)` : 'no label');
}

const nameOf = (entry: Failure | QueueEntry) =>
  cell(labelOf(entry), 70) + (entry.attempt > 1 ? ` attempt ${entry.attempt}` : '');

export function printQueue(queue: QueueEntry[]): void {
  const open = queue.filter(({ done }) => !done);
  printHeading('Review queue', `${formatCount(queue.length - open.length)} of ${formatCount(queue.length)} reviewed`);
  if (queue.length === 0) print('  No judge graded this run, and nothing in it calls for a review.');
  printTable(
    open
      .slice(0, LISTED)
      .map((entry) => [nameOf(entry), colors.dim(entry.reasons.map((reason) => QUEUE_REASONS[reason]).join(', '))]),
  );
  printRest(open.length, LISTED);
}

export function printFailures(failures: Failure[], { routes, labels, traits }: FailureMap): void {
  if (failures.length === 0) return;
  printHeading(
    'Failures',
    routes.map(({ route, count }) => `${route ?? 'not routed'} ${formatCount(count)}`).join(', '),
  );
  printTable(
    failures
      .slice(0, LISTED)
      .map((failure) => [
        `${statusMark(failure.status)} ${nameOf(failure)}`,
        failure.route ?? colors.dim('not routed'),
        labelText(failure),
        colors.dim(cell(failure.note ?? failure.reason, 60)),
      ]),
  );
  printRest(failures.length, LISTED);
  if (labels.every(({ label }) => label === null)) return;

  printHeading('Failures by trait and label', '+N: suggested, and not yet accepted');
  printTable([
    ['', ...labels.map(({ label }) => colors.dim(cell(label ?? 'no label')))],
    ...traits.slice(0, LISTED).map(({ trait, cells }) => [
      cell(trait ?? 'no trait'),
      ...labels.map(({ label }) => {
        const { count = 0, suggested = 0 } = cells.find((each) => each.label === label) ?? {};
        return (
          [count > 0 && formatCount(count), suggested > 0 && `+${formatCount(suggested)}`].filter(Boolean).join(' ') ||
          '·'
        );
      }),
    ]),
  ]);
}

export interface AttemptReport {
  triage: Triage | null;
  suggestion: Suggestion | null;
  items: {
    item: string;
    assertion: string | null;
    pattern?: string;
    judge: Side | null;
    human: Side | null;
    note?: string;
  }[];
}

export function printAttempt(name: string, { triage, suggestion, items }: AttemptReport): void {
  print(colors.bold(cell(name, 100)));
  print(`  ${triage?.route ?? colors.dim('not routed')}  ${labelText({ ...triage, suggestion })}`);
  if (suggestion) print(colors.dim(`  ${cell(suggestion.reason, 300)} Accept it with --accept.`));
  if (triage?.note) print(`  ${cell(triage.note, 400)}`);
  if (items.length === 0) return;
  printHeading("The judge's verdicts", plural(items.length, 'item'));
  printTable([
    ['item', 'judge', 'reviewer', ''].map((title) => colors.dim(title)),
    ...items.map(({ item, assertion, pattern, judge, human }) => [
      cell(item),
      judge ?? 'none',
      human === null ? colors.dim('·') : human + (judge !== null && judge !== human ? ' (override)' : ''),
      cell(`${pattern === 'forbidden' ? 'Forbidden: ' : ''}${assertion ?? ''}`, 80),
    ]),
  ]);
}
