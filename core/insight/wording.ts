import type { Result, Run, RunHeader, VerdictSummary } from '../store/records';
import type { Summary } from '../trace/status';
import { STATUSES, type Status } from '../trace/verdict';
import { formatCount, formatPercent, plural } from '../util/format';
import type { Change, ComparedSide } from './compare';
import { knownRate } from './results';
import type { Interval } from './statistics';

/** The words that the panel, the terminal and the exports share. */

/** Sets a name or a command apart within a sentence, where the format has a way to. */
export type Quote = (text: string) => string;
export const asItIs: Quote = (text) => text;

export function titleOf({ suites }: RunHeader): string {
  return suites.length > 3 ? plural(suites.length, 'suite') : suites.map(({ name }) => name).join(', ');
}

export function formatRate(summary: Summary): string {
  const rate = knownRate(summary);
  return rate === null ? 'unknown' : formatPercent(rate);
}

export function formatPasses({ pass, total }: Summary): string {
  return `${formatCount(pass)}/${formatCount(total)}`;
}

export function formatInterval(interval: Interval | null): string {
  return interval ? interval.map(formatPercent).join(' to ') : 'unknown';
}

export function formatEntry(config: string | null): string {
  return config ?? 'no matrix';
}

export const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

export function formatStatusCount(summary: Record<Status, number>, status: Status): string {
  const count = summary[status];
  if (status === 'error') return plural(count, 'error');
  return `${formatCount(count)} ${{ pass: 'passed', fail: 'failed', ungraded: 'ungraded' }[status]}`;
}

/** Such as "8 passed, 1 failed, 1 error". */
export function formatCounts(summary: Summary, paint = (_status: Status, text: string) => text): string {
  return STATUSES.filter((status) => status === 'pass' || summary[status] > 0)
    .map((status) => paint(status, formatStatusCount(summary, status)))
    .join(', ');
}

/** The verdicts that kept a result from passing. */
export function decidingVerdicts({ shown, status }: Result): VerdictSummary[] {
  if (status === 'pass') return [];
  return shown?.verdicts.filter((verdict) => verdict.status === status && verdict.gate !== false) ?? [];
}

export function formatVerdict({ evaluator, reason }: VerdictSummary): string {
  return `${evaluator}: ${reason}`;
}

export const NOT_GRADED = 'Nothing grades it.';

/** Why a result did not pass, with a line for each cause. Empty for a pass. */
export function reasonOf(result: Result): string {
  const { status, attempts, repeats = 1 } = result;
  if (status === 'pass') return '';
  const verdicts = decidingVerdicts(result);
  if (verdicts.length > 0) return verdicts.map(formatVerdict).join('\n');
  if (attempts.length === 0) return 'It was not run.';
  return attempts.length < repeats ? `Only ${attempts.length} of ${repeats} attempts were run.` : NOT_GRADED;
}

const UNFINISHED = {
  running: 'This run is still under way.',
  cancelled: 'This run was cancelled.',
  stopped: 'This run stopped early.',
  interrupted: 'This run was interrupted.',
};

/** What a reader has to know before trusting a run's figures. */
export function caveatsOf({ state, header: { shard }, damage }: Run): string[] {
  return [
    ...(state === 'finished' ? [] : [`${UNFINISHED[state]} Results that were not reached count as ungraded.`]),
    ...(shard ? [`This is shard ${shard.index} of ${shard.count}, not the whole run.`] : []),
    ...damage.slice(0, 3),
    ...(damage.length > 3 ? [`There is more damage: ${plural(damage.length, 'fault')} in all.`] : []),
  ];
}

export function formatSide({ id, config, ran_at }: ComparedSide): string {
  return id + (config === undefined ? '' : ` [${config}]`) + (ran_at ? ' (re-graded)' : '');
}

export function formatRegradable(count: number): string {
  return `In ${plural(count, 'edited result')} only the grading changed.`;
}

/** Such as "pass → fail", or one status for a result that only one side has. */
export function formatMove({ before, after }: Change): string {
  return [before, after].flatMap((outcome) => outcome?.status ?? []).join(' → ');
}

export function formatRateAndPasses(summary: Summary | undefined): string {
  return summary ? `${formatRate(summary)} (${formatPasses(summary)})` : '';
}

/** A result that passes now has only its old reason, which must not read as today's. */
export function formatWhy({ reason, after }: Change): string {
  return reason && after?.status === 'pass' ? `Before: ${reason}` : reason;
}

export function formatCommit({ commit, dirty }: NonNullable<RunHeader['git']>): string {
  return commit.slice(0, 7) + (dirty ? ' with changes' : '');
}
