import { entriesOf, standingMarks } from '../insight/review/calibration';
import { attemptKey, itemsOf, type AttemptReview, type ItemReview } from '../insight/review/reviewed';
import type { Attempt, Body, Run } from '../store/records';
import type { Entry, Reviews } from '../store/review-records';
import { groupBy } from '../util/collections';
import { UserError } from '../util/errors';
import { itemDigest, resultDigest, traceDigest } from './identity';

function reviewOf(attempt: Attempt, body: Body, entries: Entry[], shared: boolean): AttemptReview {
  const { route, label, note } = entriesOf(entries, 'triage')[0] ?? {};
  const triage = (route ?? label ?? note) === undefined ? undefined : { route, label, note };
  const proposed = entriesOf(entries, 'suggestion')[0]?.text;
  const said = new Map(standingMarks(entries).map((mark) => [mark.item, mark]));
  const items = itemsOf(body.verdicts).map((item) => ({ ...item, mark: said.get(itemDigest(item)) }));
  const marks = items.flatMap(({ verdict: { evaluator }, finding, judge, mark }): ItemReview[] =>
    mark
      ? [{ evaluator, finding: finding?.id, assertion: finding?.text, judge, human: mark.human, note: mark.note }]
      : [],
  );
  const isSettled = ({ required, mark, judge }: (typeof items)[number]) =>
    !required || mark !== undefined || (judge === null && triage !== undefined);
  return {
    attempt: attemptKey(attempt),
    triage,
    suggestion: proposed && { ...proposed, by: 'judge' },
    marks,
    done: items.length > 0 ? items.every(isSettled) : triage !== undefined,
    shared,
  };
}

/** The reviews that are about a run's attempts. Only the traces of results that were ever reviewed are opened. */
export function reviewsOfRun(run: Run, reviews: Reviews, bodyOf: (attempt: Attempt) => Body): AttemptReview[] {
  if (reviews.entries.length === 0) return [];
  const results = new Set(reviews.entries.map(({ result }) => result));
  const byTrace = groupBy(reviews.entries, ({ trace }) => trace);
  return run.results
    .filter((result) => results.has(resultDigest(result)))
    .flatMap(({ attempts }) => attempts)
    .flatMap((attempt) => {
      try {
        const body = bodyOf(attempt);
        const trace = traceDigest(attempt, body);
        const entries = byTrace.get(trace);
        return entries ? reviewOf(attempt, body, entries, reviews.shared.has(trace)) : [];
      } catch (error) {
        // A damaged trace says so when it is opened, and must not hide the reviews of the others.
        if (error instanceof UserError) return [];
        throw error;
      }
    });
}
