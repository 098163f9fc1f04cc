import { findReviewable } from '../../core/review/find';
import type { EngineOptions } from '../../core/run/options';
import { workOf } from '../../core/run/plan';
import { select, type Selection } from '../../core/run/selection';
import { resumeRun, startRun } from '../../core/run/start';
import { loadSuites, suiteFilesOf } from '../../core/run/suites';
import { History } from '../../core/store/history';
import { Store } from '../../core/store/store';
import type { Overlay } from '../../core/suite/load';
import type { Suite } from '../../core/suite/suite';
import { isInside } from '../../core/system/files';
import { labelOf } from '../../core/trace/result-key';
import { groupBy } from '../../core/util/collections';
import { messageOf, UserError } from '../../core/util/errors';
import { plural } from '../../core/util/format';
import type { Job, Outcome, Problem } from './protocol';

export class InvalidSuites extends Error {
  constructor(readonly problems: Problem[]) {
    super('A suite is invalid.');
  }
}

export async function perform(job: Job, overlay: Overlay, options: EngineOptions): Promise<Outcome> {
  const { root } = options;
  const load = (files: string[]): Suite[] => {
    const { suites, diagnostics } = loadSuites(files, { root, overlay });
    if (suites) return suites;
    throw new InvalidSuites(diagnostics.filter(({ severity }) => severity === 'error'));
  };

  switch (job.kind) {
    case 'run':
      return {
        runs: [(await startRun(load(job.files), job.selection, { ...options, repeats: job.repeats })).header.id],
      };
    case 'resume':
      return { runs: [(await resumeRun(job.run, load(suitesOf(job.run, root)), options)).header.id] };
    case 'regrade':
      return { runs: await regradeLatest(load(job.files), job.selection, options) };
    case 'regradeRun':
      return { runs: [await regrade(job.run, load(job.files ?? suitesOf(job.run, root)), {}, options)] };
    case 'suggestLabel': {
      const { suggestLabel } = await import('../../core/review/suggest-label');
      const store = new Store(root);
      const run = store.read(store.folderOf(job.ref.run));
      await suggestLabel(findReviewable(store, run, job.ref, job.ref.attempt), options, overlay);
      return { runs: [] };
    }
    case 'rejudge': {
      const { rejudge } = await import('../../core/review/rejudge');
      return { runs: [], judge: (await rejudge({ model: job.model }, options, overlay)).opinions[0]?.judge_model };
    }
    case 'doctor': {
      const { diagnose } = await import('../../core/run/doctor');
      return { runs: [], diagnosis: await diagnose(load([job.file])[0] as Suite, job.case, options) };
    }
    case 'draft': {
      const { draftCases } = await import('../../core/draft/request');
      return { runs: [], draft: await draftCases(job.request, load([job.file])[0] as Suite, options, job) };
    }
    case 'import':
      return { runs: [await importTraces(job.files, options)] };
    case 'tryJudge':
      await tryJudge(options);
      return { runs: [] };
  }
}

/** A run may have been copied from anywhere, so it cannot lead to code that was never part of the trusted project. */
function suitesOf(run: string, root: string): string[] {
  const files = suiteFilesOf(new Store(root).header(run), root);
  const stranger = files.find((file) => !isInside(root, file));
  if (stranger === undefined) return files;
  throw new UserError(`Run ${run} was made from ${stranger}, which is outside this project. Use the command line.`);
}

async function regrade(run: string, suites: Suite[], selection: Selection, options: EngineOptions): Promise<string> {
  const { regradeRun } = await import('../../core/run/regrade');
  return (await regradeRun(run, suites, selection, options)).header.id;
}

/** Cases are often run one at a time, so their latest traces lie in several runs. Each is graded into a new one. */
async function regradeLatest(suites: Suite[], selection: Selection, options: EngineOptions): Promise<string[]> {
  const history = new History(new Store(options.root));
  const keys = select(workOf(suites), ({ key }) => key, selection).map(({ key }) => key);
  const byRun = groupBy(keys, (key) => history.latest(key.suite, key.case, key.config)?.run.header.id);
  const neverRun = byRun.get(undefined) ?? [];
  if (neverRun.length === keys.length) throw new UserError('There is no stored trace to grade yet. Run it first.');
  if (neverRun[0]) {
    const message = `Left out ${plural(neverRun.length, 'result')} with no stored trace, such as ${labelOf(neverRun[0])}.`;
    options.onEvent?.({ type: 'notice', message });
  }
  const runs: string[] = [];
  for (const [run, results] of byRun) {
    if (run !== undefined && !options.signal.aborted) runs.push(await regrade(run, suites, { results }, options));
  }
  return runs;
}

/** Damaged lines make one notice, as a file may have thousands. */
async function importTraces(files: string[], { root, env, signal, onEvent }: EngineOptions): Promise<string> {
  const { importFiles } = await import('../../core/run/import/import-files');
  let first: string | undefined;
  const { run, problems } = await importFiles(files, {
    root,
    env,
    signal,
    onProblem: (sentence) => void (first ??= sentence),
  });
  const more = problems > 1 ? ` The command "casetrace import" lists ${plural(problems - 1, 'more problem')}.` : '';
  if (first !== undefined) onEvent?.({ type: 'notice', message: first + more });
  return run;
}

async function tryJudge(options: EngineOptions): Promise<void> {
  const { Session } = await import('../../core/run/session');
  const session = new Session([], { ...options, cache: false, onEvent: undefined }, 'grade');
  try {
    const judge = session.judgeOf(undefined);
    if (!judge) throw new UserError('No judge is set up.');
    await judge.complete({ messages: [{ role: 'user', content: 'Reply with the word "ready".' }] }, options.signal);
  } catch (error) {
    options.signal.throwIfAborted();
    throw new UserError(session.redactor.text(messageOf(error)));
  } finally {
    await session.close();
  }
}
