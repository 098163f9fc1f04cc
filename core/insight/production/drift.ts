import type { Run, RunInfo, VerdictSummary } from '../../store/records';
import { groupBy, sum } from '../../util/collections';
import { wilson, type Interval } from '../statistics';

interface Side {
  /** The results that the evaluator decided. */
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

function decidedVerdicts({ results }: Run): Map<string, VerdictSummary[]> {
  // One attempt for each result, or repeats would narrow the interval falsely.
  const verdicts = results.flatMap(({ shown }) => shown?.verdicts ?? []);
  return groupBy(
    verdicts.filter(({ status, by }) => by !== 'imported' && (status === 'pass' || status === 'fail')),
    identityOf,
  );
}

function sideOf(verdicts: readonly VerdictSummary[]): Side {
  const rate = verdicts.filter(({ status }) => status === 'pass').length / verdicts.length;
  const scores = verdicts.flatMap(({ score }) => score ?? []);
  return {
    graded: verdicts.length,
    pass_rate: rate,
    interval: wilson(rate, verdicts.length),
    mean_score: scores.length > 0 ? sum(scores) / scores.length : null,
  };
}

/** For each evaluator that graded both runs, the greatest drop first. */
export function driftOf(production: Run, suiteRun: Run): Drift[] {
  const inSuite = decidedVerdicts(suiteRun);
  return [...decidedVerdicts(production)]
    .flatMap(([identity, verdicts]): Drift[] => {
      const expected = inSuite.get(identity);
      if (!expected?.[0]) return [];
      const [suite, live] = [sideOf(expected), sideOf(verdicts)];
      const beyond_noise = live.interval[1] < suite.interval[0] || suite.interval[1] < live.interval[0];
      return [{ evaluator: expected[0].evaluator, identity, suite, production: live, beyond_noise }];
    })
    .sort((a, b) => a.production.pass_rate - a.suite.pass_rate - (b.production.pass_rate - b.suite.pass_rate));
}

/** How many runs back the usual suite run is looked for. */
const RUNS_SEARCHED = 200;

/** Of the recent finished runs of the suite that graded these traces, the newest that is not dwarfed by an older one. */
export function usualSuiteRun(production: RunInfo, newestFirst: Iterable<RunInfo>): RunInfo | undefined {
  const gradedBy = production.header.graded_by;
  if (gradedBy === undefined) return undefined;
  let best: RunInfo | undefined;
  let seen = 0;
  for (const run of newestFirst) {
    const { imported, shard, suites } = run.header;
    const fits = !imported && !shard && run.state === 'finished' && suites.some(({ file }) => file === gradedBy);
    // A run of one case is often the newest, and says little about the suite.
    if (fits && run.summary.total > 2 * (best?.summary.total ?? 0)) best = run;
    if (++seen >= RUNS_SEARCHED) break;
  }
  return best;
}
