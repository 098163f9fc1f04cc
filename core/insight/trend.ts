import type { RunHeader, RunInfo } from '../store/records';
import type { Summary } from '../trace/status';
import { knownRate } from './results';
import { haveSameTraces } from '../trace/run-time';

/** A run as a chart or a menu names it. */
export interface RunPoint extends Pick<RunHeader, 'id' | 'created_at' | 'ran_at' | 'git' | 'selection'> {
  summary: Summary;
}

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
export function relatedRuns(run: RunInfo, others: readonly RunInfo[]): RunPoint[] {
  const files = new Set(filesOf(run));
  const isRelated = (other: RunInfo) =>
    (run.header.imported && other.header.imported) || filesOf(other).some((file) => files.has(file));
  return others
    .filter(isRelated)
    .map(pointOf)
    .filter(({ summary }) => summary.ungraded < summary.total || run.header.imported);
}

/** The run and the finished runs before it of the same selection from the same suites, oldest first. */
export function trendOf(run: RunInfo, others: readonly RunInfo[]): RunPoint[] {
  // What it has not reached would be drawn as a fall.
  if (run.state !== 'finished') return [];
  const scopeOf = (each: RunInfo) => {
    const { selection, shard } = each.header;
    return JSON.stringify([filesOf(each).sort(), selection, shard?.index, shard?.count]);
  };
  const scope = scopeOf(run);
  const earlier = others.filter(
    (other) => other.header.id < run.header.id && other.state === 'finished' && scopeOf(other) === scope,
  );
  return [run, ...earlier]
    .filter(({ summary }) => knownRate(summary) !== null)
    .map(pointOf)
    .filter((point, index, points) => index === 0 || !haveSameTraces(point, points[index - 1] as RunPoint))
    .slice(0, TREND_POINTS)
    .reverse();
}
