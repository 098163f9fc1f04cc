import type { Run } from '../store/records';
import type { Store } from '../store/store';
import { findAttempt, findByKey } from '../trace/find';
import { labelOf, type ResultKey } from '../trace/result-key';
import { UserError } from '../util/errors';
import type { Reviewable } from './identity';

/** With no number, the attempt that stands for the result. */
export function findReviewable(store: Store, run: Run, key: ResultKey, number?: number): Reviewable {
  const attempt = findAttempt(findByKey(run.results, key), number);
  if (!attempt) throw new UserError(`Run ${run.header.id} holds no such attempt of ${labelOf(key)}.`);
  return { run, attempt, body: store.body(run, attempt) };
}
