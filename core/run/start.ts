import { originOf } from '../store/layout';
import type { Attempt, Planned, Result, Run } from '../store/records';
import { missingAttempts } from '../store/results';
import { Store, type NewRun } from '../store/store';
import type { Suite } from '../suite/suite';
import { keyOf, labelOf } from '../trace/result-key';
import { MAX_REPEATS } from '../trace/status';
import { UserError } from '../util/errors';
import { formatCount } from '../util/format';
import { execute, type Task } from './execute';
import { gitState } from './git';
import type { EngineOptions } from './options';
import {
  inShard,
  planFingerprint,
  plannedOf,
  selectionFingerprint,
  workByKey,
  workOf,
  type Shard,
  type Work,
} from './plan';
import { select, type Selection } from './selection';
import { Session } from './session';

export interface StartOptions extends EngineOptions {
  /** Overrides the suites' own `repeats`. */
  repeats?: number;
  shard?: Shard;
  /** The run whose failures or errors are being tried again. */
  retryOf?: string;
}

function taskOf(session: Session, work: Work, planned: Planned, stored: Attempt[] = []): Task {
  return {
    planned,
    stored,
    missing: missingAttempts({ repeats: planned.repeats, attempts: stored }),
    async attempt(number, signal) {
      const called = await session.callAgent(work, number, signal);
      const graded = await session.grade(work.suite, work.case, called, signal);
      return session.record(planned, number, graded, work.case.grading);
    },
  };
}

const planOf = (tasks: readonly Task[]) => tasks.map((task) => task.planned);

/** Runs the selected cases as a new run. A cancelled run resolves too, with what had finished. */
export async function startRun(suites: readonly Suite[], selection: Selection, options: StartOptions): Promise<Run> {
  const { shard, retryOf, tags = [] } = options;
  if ((options.repeats ?? 1) > MAX_REPEATS)
    throw new UserError(`A case can have at most ${formatCount(MAX_REPEATS)} repeats. Ask for fewer.`);
  const git = gitState(options.root);
  const selected = select(workOf(suites), (work) => work.key, selection);
  const session = new Session(
    selected.map((work) => work.suite),
    options,
    'run',
  );
  const all = selected.map((work) => taskOf(session, work, plannedOf(work, session.redactor, options.repeats)));
  const tasks = shard ? inShard(all, shard) : all;
  const header: NewRun = {
    kind: 'run',
    tags,
    git: await git,
    shard: shard && { ...shard, plan: planFingerprint(session.suites, planOf(all)) },
    selection: selectionFingerprint(all, workOf(session.suites).length),
    parents: retryOf === undefined ? undefined : [retryOf],
    suites: session.suites.map((suite) => session.recordOf(suite)),
  };
  const writer = await session.closeOnFault(async () => {
    await session.openTargets();
    return session.store.create(header, planOf(tasks));
  });
  return execute(session, writer, tasks);
}

/** Goes on with a stored run, making only the attempts that it lacks. */
export async function resumeRun(name: string, suites: readonly Suite[], options: EngineOptions): Promise<Run> {
  const store = new Store(options.root);
  const folder = store.resolve(name);
  const header = store.header(folder);
  const refuse = (cause: string) => new UserError(`Run ${header.id} cannot be resumed: ${cause}. Start a new run.`);
  if (header.kind === 'grade' && !header.imported) {
    throw new UserError(`Run ${header.id} is a re-grade. Resume ${originOf(header.id)}, or grade that run again.`);
  }
  if (header.kind !== 'run') throw refuse(`it was made by "casetrace ${header.kind}"`);

  const session = new Session(suites, options, 'run');
  for (const then of header.suites) {
    const suite = suites.find(({ file }) => file === then.file);
    if (!suite) throw refuse(`${then.file} is gone`);
    const now = session.recordOf(suite);
    if (now.target_fingerprint !== then.target_fingerprint)
      throw refuse(`the target or matrix of ${then.file} changed`);
    if (now.judge_fingerprint !== then.judge_fingerprint) throw refuse(`the judge of ${then.file} changed`);
  }
  const today = workByKey(suites);
  function unchangedTask(then: Result): Task {
    const work = today.get(keyOf(then));
    if (!work) throw refuse(`${labelOf(then)} is no longer in ${then.suite}`);
    const now = plannedOf(work, session.redactor, then.repeats);
    const same = (['inputs_fingerprint', 'grading_fingerprint', 'pass_if'] as const).every(
      (key) => now[key] === then[key],
    );
    if (!same) throw refuse(`the case ${then.case} in ${then.suite} changed`);
    return taskOf(session, work, now, then.attempts);
  }
  const [before, now] = [header.git?.commit, (await gitState(options.root))?.commit];
  const [writer, tasks] = store.reopen(folder, ({ results }) => results.map(unchangedTask));
  if (before && now && before !== now) {
    session.notice(
      `This run began at commit ${before.slice(0, 7)}, and the project is now at ${now.slice(0, 7)}. If the agent changed, start a new run.`,
    );
  }
  return execute(session, writer, tasks);
}
