import type { Result, RunHeader } from '../store/records';
import { tally, type Summary } from '../trace/status';
import { groupBy, sum, sumKnown } from '../util/collections';
import { FIGURE_KEYS, measurer, type Figure, type FigureKey } from './figures';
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

/** A case's identity, which its matrix entries share. */
export function caseKeyOf(result: Pick<Result, 'suite' | 'case'>): string {
  return JSON.stringify([result.suite, result.case]);
}

export function countCases(results: readonly Result[]): number {
  return new Set(results.map(caseKeyOf)).size;
}

/** The pass rate, or null where nothing passed or failed: that is no evidence of 0%. */
export function knownRate({ pass, fail, pass_rate }: Summary): number | null {
  return pass + fail === 0 ? null : pass_rate;
}

export function scorecardOf(header: RunHeader, results: readonly Result[]): Scorecard {
  const summary = tally(results);
  const rate = knownRate(summary);
  const cases = countCases(results);
  const attempts = results.flatMap((result) => result.attempts);
  const figures = Object.fromEntries(FIGURE_KEYS.map((key) => [key, measurer(key, header)(results)]));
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

export function isDecided({ status }: Pick<Result, 'status'>): boolean {
  return status === 'pass' || status === 'fail';
}

function isDecidedTwice({ attempts }: Result): boolean {
  return attempts.length > 1 && attempts.filter(isDecided).length > 1;
}

/** As in the pass rate, an attempt that broke or never ran is not a pass. */
function reliabilityOf(results: readonly Result[]): Reliability[] {
  const byK: { allPass: number[]; nonePass: number[] }[] = [];
  for (const { attempts, repeats = 1 } of results) {
    const total = Math.max(attempts.length, repeats);
    const passes = attempts.filter(({ status }) => status === 'pass').length;
    chancesOfAll(passes, total).forEach((chance, k) => (byK[k] ??= { allPass: [], nonePass: [] }).allPass.push(chance));
    chancesOfAll(total - passes, total).forEach((chance, k) => byK[k]?.nonePass.push(chance));
  }
  return byK.map(({ allPass, nonePass }, index) => ({
    k: index + 1,
    pass_at: (nonePass.length - sum(nonePass)) / nonePass.length,
    pass_hat: sum(allPass) / allPass.length,
    results: allPass.length,
  }));
}
