import * as z from 'zod';
import type { Attempt, Result, Run } from '../../store/records';
import type { FailureRoute } from '../../store/review-records';
import type { ResultKey } from '../../trace/result-key';
import type { Status } from '../../trace/verdict';
import { groupBy } from '../../util/collections';
import { oneLine } from '../../util/format';
import { hasGoneWrong } from '../results';
import { reasonOf } from '../wording';
import {
  attemptKey,
  byAttempt,
  failureRouteSchema,
  type AttemptReview,
  type Suggestion,
  type Triage,
} from './reviewed';
import { suggestionFor } from './suggest';

export interface Failure extends ResultKey, Triage {
  attempt: number;
  status: Status;
  question: string;
  reason: string;
  traits: string[];
  suggestion?: Suggestion;
}

/** Null picks the failures that have none. A label picks those where it is only suggested too. */
export const failureFilterSchema = z.object({
  trait: z.string().nullish(),
  label: z.string().nullish(),
  route: failureRouteSchema.nullish(),
});
export type FailureFilter = z.infer<typeof failureFilterSchema>;

function failureOf(result: Result, attempt: Attempt, review: AttemptReview | undefined): Failure {
  const { suite, case: id, config, traits, question } = result;
  const { status } = attempt;
  return {
    ...{ suite, case: id, config, attempt: attempt.attempt, status, traits, question: oneLine(question, 200) },
    reason: oneLine(reasonOf({ ...result, status, shown: attempt }), 240),
    ...review?.triage,
    suggestion: suggestionFor(attempt, review),
  };
}

/** One for each result that failed, broke or was triaged. Of repeats, a triaged one stands for the result. */
export function failuresOf({ results }: Run, reviews: readonly AttemptReview[]): Failure[] {
  const reviewed = byAttempt(reviews);
  const reviewOf = (attempt: Attempt) => reviewed.get(attemptKey(attempt));
  return (reviewed.size === 0 ? results.filter(hasGoneWrong) : results).flatMap((result) => {
    const { shown, attempts } = result;
    if (!shown) return [];
    const triaged = [shown, ...attempts].find((attempt) => reviewOf(attempt)?.triage);
    const attempt = triaged ?? (hasGoneWrong(result) ? shown : undefined);
    return attempt ? failureOf(result, attempt, reviewOf(attempt)) : [];
  });
}

const columnOf = ({ label, suggestion }: Failure) => label ?? suggestion?.label ?? null;
const rowsOf = ({ traits }: Failure) => (traits.length > 0 ? [...new Set(traits)] : [null]);

export function filterFailures(failures: readonly Failure[], { trait, label, route }: FailureFilter): Failure[] {
  return failures.filter(
    (failure) =>
      (trait === undefined || rowsOf(failure).some((row) => row === trait)) &&
      (label === undefined || columnOf(failure) === label) &&
      (route === undefined || (failure.route ?? null) === route),
  );
}

export interface HeatCell {
  /** Null for failures with neither a label nor a suggestion. */
  label: string | null;
  count: number;
  /** Suggestions that nobody has accepted. They are not in `count`. */
  suggested: number;
}

export interface FailureMap {
  total: number;
  routes: { route: FailureRoute | null; count: number }[];
  /** The columns, with their totals. A failure is in the row of each of its traits, and counts once here. */
  labels: HeatCell[];
  traits: { trait: string | null; cells: HeatCell[] }[];
}

/** The largest group first, and that of the nameless last. */
function ranked<Value>(groups: Map<string | null, Value[]>): [string | null, Value[]][] {
  const weight = ([name, members]: [string | null, Value[]]) => (name === null ? 0 : members.length);
  return [...groups].sort((a, b) => weight(b) - weight(a));
}

function cellsOf(failures: readonly Failure[]): HeatCell[] {
  return ranked(groupBy(failures, columnOf)).map(([label, members]) => {
    const suggested = members.filter(({ suggestion }) => suggestion).length;
    return { label, count: members.length - suggested, suggested };
  });
}

export function failureMapOf(failures: readonly Failure[]): FailureMap {
  const placed = failures.flatMap((failure) => rowsOf(failure).map((trait) => ({ trait, failure })));
  return {
    total: failures.length,
    routes: [...failureRouteSchema.options, null].map((route) => ({
      route,
      count: filterFailures(failures, { route }).length,
    })),
    labels: cellsOf(failures),
    traits: ranked(groupBy(placed, ({ trait }) => trait)).map(([trait, members]) => ({
      trait,
      cells: cellsOf(members.map(({ failure }) => failure)),
    })),
  };
}
