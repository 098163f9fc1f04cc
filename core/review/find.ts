import type { Store } from '../store/store';
import { keyOf, labelOf, type ResultKey } from '../trace/result-key';
import { UserError } from '../util/errors';
import type { Reviewable } from './identity';
import type { Run } from '../store/records';

/** With no number, the attempt that stands for the result. */
export function findReviewable(store: Store, run: Run, key: ResultKey, number?: number): Reviewable {
  const wanted = keyOf(key);
  const result = run.results.find((each) => keyOf(each) === wanted);
  const attempt = number === undefined ? result?.shown : result?.attempts.find((each) => each.attempt === number);
  if (!attempt) throw new UserError(`Run ${run.header.id} holds no such attempt of ${labelOf(key)}.`);
  return { run, attempt, body: store.body(run, attempt) };
}
