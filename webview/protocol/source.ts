import type { Attempt, Body, Result, Run, RunHeader, RunInfo } from '../../core/store/records';
import { labelOf } from '../../core/trace/result-key';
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
}

export function findResult(source: DataSource, ref: TraceRef): { run: Run; result: Result; attempt?: Attempt } {
  const run = source.run(ref.run);
  const result = run.results.find(
    (each) => each.case === ref.case && each.config === ref.config && each.suite === ref.suite,
  );
  if (!result) throw new UserError(`This run has no result for ${labelOf(ref)}.`);
  const attempt = ref.attempt === undefined ? result.shown : result.attempts.find((a) => a.attempt === ref.attempt);
  return { run, result, attempt };
}

export function findBody(source: DataSource, ref: TraceRef): Body {
  const { attempt } = findResult(source, ref);
  if (!attempt) throw new UserError(`This run holds no such attempt of ${labelOf(ref)}.`);
  return source.body(ref.run, attempt);
}
