import type { RunHeader, RunInfo } from '../store/records';
import type { Summary } from '../trace/status';
import { listedRunOf, type ListedRun } from './listed-run';
import { knownRate } from './results';
import { haveSameTraces } from '../trace/run-time';

/** A run as a chart or a menu names it. */
export interface RunPoint extends Pick<RunHeader, 'id' | 'created_at' | 'ran_at' | 'git' | 'selection'> {
  summary: Summary;
}

export interface TrendPoint extends RunPoint {
  /** Its cases or their grading differ from those of the point before, so the step between them says little. */
  afterBreak: boolean;
}

export const BREAK_MEANING = "the cases or their grading changed, so a rise or fall there may not be the agent's";

const TREND_POINTS = 30;

/** Bounds the work of a trend, however many runs are stored. */
const RUNS_BEFORE = 100;
const RUNS_AFTER = 20;

/** The other runs around this one, from those that are stored, newest first. */
export function neighboursOf({ header }: RunInfo, stored: Iterable<RunInfo>): RunInfo[] {
  const later: RunInfo[] = [];
  const earlier: RunInfo[] = [];
  for (const other of stored) {
    if (other.header.id > header.id) later.push(other);
    if (other.header.id < header.id && earlier.push(other) === RUNS_BEFORE) break;
  }
  return [...later.slice(-RUNS_AFTER), ...earlier];
}

export function pointOf({ header: { id, created_at, ran_at, git, selection }, summary }: RunInfo): RunPoint {
  return { id, created_at, ran_at, git, selection, summary };
}

const filesOf = ({ header }: RunInfo) => header.suites.map(({ file }) => file);

/** The other runs that it can be compared with, newest first. */
export function relatedRuns(run: RunInfo, others: readonly RunInfo[]): ListedRun[] {
  const files = new Set(filesOf(run));
  const isRelated = (other: RunInfo) =>
    (run.header.imported && other.header.imported) || filesOf(other).some((file) => files.has(file));
  return others
    .filter((other) => isRelated(other) && (other.summary.ungraded < other.summary.total || run.header.imported))
    .map(listedRunOf);
}

function scopeOf(run: RunInfo): string {
  const { selection, shard } = run.header;
  return JSON.stringify([filesOf(run).sort(), selection, shard?.index, shard?.count]);
}

/** The finished, graded runs of other traces before it, newest first, each in its last such grading. */
function runsBefore(run: RunInfo, others: readonly RunInfo[], fits: (other: RunInfo) => boolean): RunInfo[] {
  // What it has not reached would be shown as a fall.
  if (run.state !== 'finished') return [];
  return others
    .filter(
      ({ header, state, summary }) => header.id < run.header.id && state === 'finished' && knownRate(summary) !== null,
    )
    .filter(fits)
    .filter(({ header }, index, runs) => !haveSameTraces(header, (runs[index - 1] ?? run).header));
}

/** The run that shows what has just changed: the last of the same selection, or of the whole of its suites. */
export function previousRun(run: RunInfo, others: readonly RunInfo[]): RunPoint | undefined {
  if (run.header.imported) return undefined;
  const [scope, files] = [scopeOf(run), filesOf(run)];
  const coversIt = (other: RunInfo) =>
    !other.header.selection && !other.header.shard && files.every((file) => filesOf(other).includes(file));
  const earlier = runsBefore(run, others, (other) => scopeOf(other) === scope || coversIt(other));
  // A case is repeated before a fix and after it, often with plain runs between.
  const { only_case, repeats } = run.header;
  const twin = only_case && repeats ? earlier.find(({ header }) => (header.repeats ?? 1) >= repeats) : undefined;
  const previous = twin ?? earlier[0];
  return previous && pointOf(previous);
}

/** The run and those before it of the same selection from the same suites, oldest first. */
export function trendOf(run: RunInfo, others: readonly RunInfo[]): TrendPoint[] {
  if (run.state !== 'finished' || knownRate(run.summary) === null) return [];
  const scope = scopeOf(run);
  const testOf = ({ header }: RunInfo) =>
    JSON.stringify([header.cases_fingerprint, header.suites.map((suite) => suite.judge_fingerprint).sort()]);
  return [run, ...runsBefore(run, others, (other) => scopeOf(other) === scope)]
    .slice(0, TREND_POINTS)
    .reverse()
    .map((each, index, runs) => ({ ...pointOf(each), afterBreak: testOf(each) !== testOf(runs[index - 1] ?? each) }));
}
