import type { Result, Run, RunInfo, VerdictSummary } from '../../store/records';
import { groupBy, sum } from '../../util/collections';
import { countCases, isDecided } from '../results';
import { wilson, type Interval } from '../statistics';

interface Side {
  /** The attempts that the evaluator decided. */
  graded: number;
  pass_rate: number;
  interval: Interval;
  mean_score: number | null;
}

export interface Drift {
  evaluator: string;
  /** Tells apart two checks of one kind. */
  identity: string;
  suite: Side;
  production: Side;
  /** The two 95% intervals do not overlap. */
  beyond_noise: boolean;
}

/** Two checks of one kind may demand different things, so a check is the same only if it is on the same line. */
export function identityOf({ evaluator, by, at }: VerdictSummary): string {
  return JSON.stringify(by === 'check' ? [evaluator, at] : [evaluator]);
}

interface Reading {
  result: Result;
  verdict: VerdictSummary;
}

const isOwnDecision = (verdict: VerdictSummary) => verdict.by !== 'imported' && isDecided(verdict);

/** Of every attempt: the one that stands for a result was picked for its status, and would bias the rate. */
function readingsOf(results: readonly Result[]): Map<string, Reading[]> {
  const readings = results.flatMap((result) =>
    result.attempts.flatMap(({ verdicts }) => verdicts.filter(isOwnDecision).map((verdict) => ({ result, verdict }))),
  );
  return groupBy(readings, ({ verdict }) => identityOf(verdict));
}

function sideOf(readings: readonly Reading[]): Side {
  const rate = readings.filter(({ verdict }) => verdict.status === 'pass').length / readings.length;
  const scores = readings.flatMap(({ verdict }) => verdict.score ?? []);
  return {
    graded: readings.length,
    pass_rate: rate,
    // Repeats and matrix entries ask the same question again, so only cases count as trials.
    interval: wilson(rate, countCases(readings.map(({ result }) => result))),
    mean_score: scores.length > 0 ? sum(scores) / scores.length : null,
  };
}

/** For each evaluator that graded both runs, the greatest drop first. */
export function driftOf(production: Run, suiteRun: Run): Drift[] {
  // The run's other suites may use the same judges on another agent.
  const own = suiteRun.results.filter(({ suite }) => suite === production.header.graded_by);
  const inSuite = readingsOf(own.length > 0 ? own : suiteRun.results);
  return [...readingsOf(production.results)]
    .flatMap(([identity, readings]): Drift[] => {
      const expected = inSuite.get(identity);
      if (!expected?.[0]) return [];
      const [suite, live] = [sideOf(expected), sideOf(readings)];
      const beyond_noise = live.interval[1] < suite.interval[0] || suite.interval[1] < live.interval[0];
      return [{ evaluator: expected[0].verdict.evaluator, identity, suite, production: live, beyond_noise }];
    })
    .sort((a, b) => a.production.pass_rate - a.suite.pass_rate - (b.production.pass_rate - b.suite.pass_rate));
}

/** How many runs back the usual suite run is looked for. */
const RUNS_SEARCHED = 200;

/** Of the recent finished runs of the suite that graded these traces, the newest whole one, or else the largest. */
export function usualSuiteRun(production: RunInfo, newestFirst: Iterable<RunInfo>): RunInfo | undefined {
  const gradedBy = production.header.graded_by;
  if (gradedBy === undefined) return undefined;
  let best: RunInfo | undefined;
  let seen = 0;
  for (const run of newestFirst) {
    const { imported, shard, selection, suites } = run.header;
    const fits = !imported && !shard && run.state === 'finished' && suites.some(({ file }) => file === gradedBy);
    if (fits && selection === undefined) return run;
    if (fits && run.summary.total > (best?.summary.total ?? 0)) best = run;
    if (++seen >= RUNS_SEARCHED) break;
  }
  return best;
}
