import type { Attempt, Result, VerdictSummary } from '../store/records';
import { foldStatuses, tally, type Summary } from '../trace/status';
import { byUrgency } from '../trace/urgency';
import type { Status } from '../trace/verdict';
import { groupBy } from '../util/collections';
import { attemptsDue, knownRate } from './results';

function evaluatorsOf({ attempts }: Result): string[] {
  const names: string[] = [];
  for (const { verdicts } of attempts) for (const { evaluator } of verdicts) names.push(evaluator);
  return names;
}

/** The ways to cut a run, each with the names that a result goes under. */
export const DIMENSIONS = {
  trait: (result: Result) => result.traits,
  distractor: (result: Result) => result.distractors,
  evaluator: evaluatorsOf,
  source: (result: Result) => (result.source === undefined ? [] : [result.source]),
  tag: (result: Result) => result.tags,
  suite: (result: Result) => [result.suite],
};
export type Dimension = keyof typeof DIMENSIONS;
export const DIMENSION_KEYS = Object.keys(DIMENSIONS) as Dimension[];

export interface Slice extends Summary {
  name: string;
  /** The same for each matrix entry that has results here. Empty without a matrix. */
  entries: (Summary & { config: string | null })[];
}

/** Groups results under each of their names. */
export function groupByEach(results: readonly Result[], namesOf: (result: Result) => string[]): Map<string, Result[]> {
  const groups = new Map<string, Result[]>();
  for (const result of results) {
    for (const name of namesOf(result)) {
      const group = groups.get(name);
      if (!group) groups.set(name, [result]);
      else if (group[group.length - 1] !== result) group.push(result);
    }
  }
  return groups;
}

function attemptStatusBy(evaluator: string, { verdicts, status }: Attempt): Status {
  let worst: VerdictSummary | undefined;
  for (const verdict of verdicts) {
    if (verdict.evaluator === evaluator && (!worst || byUrgency(verdict, worst) < 0)) worst = verdict;
  }
  return worst?.status ?? (status === 'error' ? status : 'ungraded');
}

/** What a result's status would be if this evaluator alone decided it. */
export function statusBy(evaluator: string, result: Result): Status {
  const { attempts, shown, pass_if, repeats } = result;
  if (shown && attemptsDue(result) === 1) return attemptStatusBy(evaluator, shown);
  const statuses = attempts.map((attempt) => attemptStatusBy(evaluator, attempt));
  return foldStatuses(statuses, pass_if, repeats);
}

/** Slices where nothing was decided go last: they are unknown, not weak. */
function weakestFirst(a: Summary, b: Summary): number {
  return (knownRate(a) ?? 2) - (knownRate(b) ?? 2) || b.fail - a.fail || b.total - a.total;
}

/** Weakest first. */
export function slicesOf(results: readonly Result[], dimension: Dimension): Slice[] {
  const hasMatrix = results.some(({ config }) => config !== results[0]?.config);
  const slices = [...groupByEach(results, DIMENSIONS[dimension])].map(([name, members]) => {
    const judged =
      dimension === 'evaluator'
        ? members.map((result) => ({ config: result.config, status: statusBy(name, result) }))
        : members;
    const entries = hasMatrix ? [...groupBy(judged, ({ config }) => config)] : [];
    return { name, ...tally(judged), entries: entries.map(([config, own]) => ({ config, ...tally(own) })) };
  });
  return slices.sort(weakestFirst);
}

export interface WeakSpot extends Summary {
  trait: string;
  /** Set in a matrix. */
  config?: string | null;
}

/** The trait to look at first: the weakest with a failure, in the matrix entry where it is weakest. */
export function weakSpotOf(traits: readonly Slice[]): WeakSpot | null {
  const weakest = traits.find(({ fail }) => fail > 0);
  if (!weakest) return null;
  const { name, entries, ...summary } = weakest;
  return { trait: name, ...(entries.filter(({ fail }) => fail > 0).sort(weakestFirst)[0] ?? summary) };
}
