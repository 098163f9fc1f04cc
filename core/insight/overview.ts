import type { Run, RunInfo } from '../store/records';
import { byUrgency } from '../trace/urgency';
import { coverageOf, type Coverage } from './coverage';
import type { GateResult } from './gates';
import type { ListedRun } from './listed-run';
import { hasGoneWrong, knownRate } from './results';
import { cellOf, type Cell } from './rows';
import { matrixOf, scorecardOf, type Entry, type Scorecard } from './scorecard';
import { DIMENSION_KEYS, slicesOf, weakSpotOf, type Dimension, type Slice, type WeakSpot } from './slices';
import { neighboursOf, pointOf, previousRun, relatedRuns, trendOf, type RunPoint, type TrendPoint } from './trend';
import { caveatsOf, titleOf } from './wording';

/** Tags can be as many as cases, and an overview has to stay small. */
const SLICES_KEPT = 100;
const FAILURES_KEPT = 3;

export interface Breakdown {
  dimension: Dimension;
  /** The weakest ones. */
  slices: Slice[];
  /** How many there are in all. */
  count: number;
}

export interface Glance {
  run: RunPoint;
  title: string;
}

export function glanceOf(info: RunInfo): Glance {
  return { run: pointOf(info), title: titleOf(info.header) };
}

/** All that is said of a run as a whole. Its size does not follow the run's. */
export interface Overview extends Glance {
  imported: boolean;
  caveats: string[];
  scorecard: Scorecard;
  weakSpot: WeakSpot | null;
  /** The first few results that failed or broke, and the first that is ungraded. */
  failures: Cell[];
  /** The others of those kinds. */
  moreFailures: number;
  /** Only those with something to show. */
  breakdowns: Breakdown[];
  coverage: Coverage | null;
  matrix: Entry[];
  trend: TrendPoint[];
  /** The run that shows what has just changed. */
  previous?: RunPoint;
  related: ListedRun[];
  /** In a report that was written with gates. */
  gates?: GateResult[];
  /** The conclusion of the comparison with the gates' baseline. */
  baseline?: string;
}

function failuresOf({ header, results, summary }: Run): Pick<Overview, 'failures' | 'moreFailures'> {
  const wrong = results.filter(hasGoneWrong).sort(byUrgency);
  // Nothing is amiss with an import that was never graded, or with a result that is yet to be reached.
  const isRaw = header.imported && knownRate(summary) === null;
  const ungraded = isRaw ? [] : results.filter(({ status, shown }) => status === 'ungraded' && shown);
  const first = [...wrong.slice(0, FAILURES_KEPT), ...ungraded.slice(0, 1)];
  return {
    failures: first.map((result) => cellOf({ result, status: result.status }, {})),
    moreFailures: wrong.length + ungraded.length - first.length,
  };
}

/** `stored` are the project's runs, newest first, of which it reads only those near this one. */
export function overviewOf(run: Run, stored: Iterable<RunInfo> = []): Overview {
  const others = neighboursOf(run, stored);
  const { header, results } = run;
  const cuts = DIMENSION_KEYS.map((dimension) => ({ dimension, slices: slicesOf(results, dimension) }));
  return {
    ...glanceOf(run),
    imported: header.imported ?? false,
    caveats: caveatsOf(run),
    scorecard: scorecardOf(header, results),
    weakSpot: weakSpotOf(cuts.find(({ dimension }) => dimension === 'trait')?.slices ?? []),
    ...failuresOf(run),
    breakdowns: cuts
      .filter(({ dimension, slices }) => slices.length > (dimension === 'suite' ? 1 : 0))
      .map(({ dimension, slices }) => ({ dimension, slices: slices.slice(0, SLICES_KEPT), count: slices.length })),
    coverage: coverageOf(run),
    matrix: matrixOf(header, results),
    trend: trendOf(run, others),
    previous: previousRun(run, others),
    related: relatedRuns(run, others),
  };
}
