import type { EngineOptions } from '../run/options';
import { Session } from '../run/session';
import type { Suite } from '../suite/suite';
import { findAttempt, findByKey } from '../trace/find';
import { labelOf } from '../trace/result-key';
import { UserError } from '../util/errors';
import type { Draft, DraftRequest } from './draft';
import { draftFromTrace } from './from-trace';
import { draftVariants } from './variants';

/** Drafts cases for a suite, with its judge if it has one. It writes nothing. */
export async function draftCases(
  request: DraftRequest,
  written: Suite,
  options: EngineOptions,
  { unjudged = false } = {},
): Promise<Draft> {
  const suite = unjudged ? { ...written, grading: { ...written.grading, judge: undefined } } : written;
  const session = new Session([suite], options, 'grade');
  return session.closeAfter(async () => {
    const judge = unjudged ? undefined : session.judgeOf(suite);
    if (request.kind === 'variants')
      return session.redactor.json(await draftVariants(request, suite, judge, options.signal));

    const run = session.store.read(request.run);
    const attempt = findAttempt(findByKey(run.results, request.key), request.attempt);
    if (!attempt) throw new UserError(`Run ${run.header.id} holds no such trace of ${labelOf(request.key)}.`);
    const body = session.store.body(run, attempt);
    const source = { run: run.header.id, imported: run.header.imported ?? false, attempt, body };
    return session.redactor.json(await draftFromTrace(source, suite, judge, options.signal));
  });
}
