import type { Result, RunHeader } from '../store/records';
import { tally, type Summary } from '../trace/status';
import { groupBy, sumKnown } from '../util/collections';
import { FIGURE_KEYS, measurer, type Figure, type FigureKey } from './figures';
import { attemptsDue, attemptsOf, countCases, isDecided, knownRate, passesOf } from './results';
import { chancesOfAll, wilson, type Interval } from './statistics';

/** How passing holds up over k attempts. */
export interface Reliability {
  k: number;
  /** The chance that at least one of k attempts passes. */
  pass_at: number;
  /** The chance that all k pass. */
  pass_hat: number;
  /** The results with k attempts or more, which it is the mean of. */
  results: number;
}

export interface Scorecard {
  summary: Summary;
  cases: number;
  attempts: number;
  /** Null where nothing was decided. */
  interval: Interval | null;
  figures: Record<FigureKey, Figure>;
  reliability: Reliability[];
  /** Null where no result was decided twice. */
  flaky: number | null;
  agent_cost_usd: number | null;
  judge_cost_usd: number | null;
}

/** A matrix entry's own scorecard. */
export interface Entry extends Scorecard {
  config: string | null;
}

export function scorecardOf(header: RunHeader, results: readonly Result[]): Scorecard {
  const summary = tally(results);
  const rate = knownRate(summary);
  const cases = countCases(results);
  const attempts = attemptsOf(results);
  const figures = Object.fromEntries(FIGURE_KEYS.map((key) => [key, measurer(key, header)(attempts)]));
  return {
    summary,
    cases,
    attempts: attempts.length,
    // Repeats and matrix entries ask the same question again, so only cases count as trials.
    interval: rate === null ? null : wilson(rate, cases),
    figures: figures as Record<FigureKey, Figure>,
    reliability: attempts.some(isDecided) ? reliabilityOf(results) : [],
    flaky: results.some(isDecidedTwice) ? results.filter(({ flaky }) => flaky).length : null,
    agent_cost_usd: sumKnown(attempts.map(({ stats }) => stats.cost_usd)) ?? null,
    judge_cost_usd: sumKnown(attempts.map(({ judge_cost_usd }) => judge_cost_usd)) ?? null,
  };
}

/** Empty unless there are entries to set side by side. */
export function matrixOf(header: RunHeader, results: readonly Result[]): Entry[] {
  const entries = [...groupBy(results, ({ config }) => config)];
  return entries.length < 2 ? [] : entries.map(([config, own]) => ({ config, ...scorecardOf(header, own) }));
}

function isDecidedTwice({ attempts }: Result): boolean {
  return attempts.length > 1 && attempts.filter(isDecided).length > 1;
}

/** As in the pass rate, an attempt that broke or never ran is not a pass. */
function reliabilityOf(results: readonly Result[]): Reliability[] {
  const byK: { allPass: number; nonePass: number; results: number }[] = [];
  for (const [total, own] of groupBy(results, attemptsDue)) {
    for (const [passes, { length }] of groupBy(own, passesOf)) {
      const nonePass = chancesOfAll(total - passes, total);
      chancesOfAll(passes, total).forEach((allPass, index) => {
        const sums = (byK[index] ??= { allPass: 0, nonePass: 0, results: 0 });
        sums.allPass += length * allPass;
        sums.nonePass += length * (nonePass[index] ?? 0);
        sums.results += length;
      });
    }
  }
  return byK.map(({ allPass, nonePass, results }, index) => ({
    k: index + 1,
    pass_at: (results - nonePass) / results,
    pass_hat: allPass / results,
    results,
  }));
}
