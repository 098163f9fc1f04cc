import type { AttemptReview } from '../../core/insight/review/reviewed';
import type { Attempt, Body, Result, Run, RunHeader, RunInfo } from '../../core/store/records';
import type { Reviews } from '../../core/store/review-records';
import { findAttempt, findByKey } from '../../core/trace/find';
import { labelOf, type ResultKey } from '../../core/trace/result-key';
import { UserError } from '../../core/util/errors';
import type { TraceRef } from './routes';

/** What queries are answered from: the project's store in the editor, the embedded runs in a report. */
export interface DataSource {
  /** The readable runs, newest first, read only as far as they are iterated. */
  runs(): Iterable<RunInfo>;
  /** Throws a UserError where there is no such run. The same object until the run changes. */
  run(id: string): Run;
  body(run: string, attempt: Attempt): Body;
  /** A case's results in every matrix entry, newest first. */
  history(suite: string, caseId: string): Iterable<{ run: { header: RunHeader }; result: Result }>;
  /** What people have said about a run's attempts. */
  reviews(run: string): AttemptReview[];
  /** All of the project's reviews. A report holds none but its runs' own. */
  projectReviews(): Pick<Reviews, 'entries' | 'damage'>;
  /** The labels that a result can be given, with their descriptions. */
  failureLabels(run: Run, key: ResultKey): Record<string, string>;
}

export function findResult(source: DataSource, ref: TraceRef): { run: Run; result: Result; attempt?: Attempt } {
  const run = source.run(ref.run);
  const result = findByKey(run.results, ref);
  if (!result) throw new UserError(`This run has no result for ${labelOf(ref)}.`);
  return { run, result, attempt: findAttempt(result, ref.attempt) };
}

export function findStored(source: DataSource, ref: TraceRef): { run: Run; result: Result; attempt: Attempt } {
  const { run, result, attempt } = findResult(source, ref);
  if (!attempt) throw new UserError(`This run holds no such attempt of ${labelOf(ref)}.`);
  return { run, result, attempt };
}

export function findBody(source: DataSource, ref: TraceRef): Body {
  return source.body(ref.run, findStored(source, ref).attempt);
}
