import { entriesOf, standingMarks } from '../insight/review/calibration';
import { attemptKey, itemsOf, type AttemptReview, type ItemReview } from '../insight/review/reviewed';
import type { Attempt, Body, Result, Run } from '../store/records';
import type { Entry, Reviews } from '../store/review-records';
import { groupBy } from '../util/collections';
import { UserError } from '../util/errors';
import { itemDigest, resultDigest, traceDigest } from './identity';

function identify(attempt: Attempt, body: Body) {
  const items = itemsOf(body.verdicts).map((item) => {
    const { verdict, finding, judge, required } = item;
    const about = { evaluator: verdict.evaluator, finding: finding?.id, assertion: finding?.text, judge };
    return { digest: itemDigest(item), required, about };
  });
  return { trace: traceDigest(attempt, body), items };
}
type Identity = ReturnType<typeof identify>;

/** A panel matches again after every key press, and what is stored never changes. */
const identities = new WeakMap<Attempt, Identity>();
const resultDigests = new WeakMap<Result, string>();

function once<Key extends object, Value>(known: WeakMap<Key, Value>, key: Key, find: (key: Key) => Value): Value {
  if (!known.has(key)) known.set(key, find(key));
  return known.get(key) as Value;
}

function reviewOf(attempt: Attempt, { items }: Identity, entries: Entry[], shared: boolean): AttemptReview {
  const { route, label, note } = entriesOf(entries, 'triage')[0] ?? {};
  const triage = (route ?? label ?? note) === undefined ? undefined : { route, label, note };
  const proposed = entriesOf(entries, 'suggestion')[0]?.text;
  const said = new Map(standingMarks(entries).map((mark) => [mark.item, mark]));
  const marks = items.flatMap(({ digest, about }): ItemReview[] => {
    const mark = said.get(digest);
    return mark ? [{ ...about, human: mark.human, note: mark.note }] : [];
  });
  const isSettled = ({ required, digest, about }: Identity['items'][number]) =>
    !required || said.has(digest) || (about.judge === null && triage !== undefined);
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
    .filter((result) => results.has(once(resultDigests, result, resultDigest)))
    .flatMap(({ attempts }) => attempts)
    .flatMap((attempt) => {
      try {
        const identity = once(identities, attempt, () => identify(attempt, bodyOf(attempt)));
        const entries = byTrace.get(identity.trace);
        return entries ? reviewOf(attempt, identity, entries, reviews.shared.has(identity.trace)) : [];
      } catch (error) {
        // A damaged trace says so when it is opened, and must not hide the reviews of the others.
        if (error instanceof UserError) return [];
        throw error;
      }
    });
}
