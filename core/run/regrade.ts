import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Attempt, Body, Planned, Result, Run, SuiteRecord } from '../store/records';
import { originOf } from '../store/layout';
import { Store } from '../store/store';
import { gradingFingerprint, inputsFingerprint } from '../suite/case-fingerprint';
import type { Suite } from '../suite/suite';
import { keyOnly, keyOf, labelOf, type ResultKey } from '../trace/result-key';
import { whenRan } from '../trace/run-time';
import { userTurns } from '../trace/user-signals';
import type { Verdict } from '../trace/verdict';
import { UserError } from '../util/errors';
import { listed, plural } from '../util/format';
import { canonicalJson } from '../util/json';
import { execute, type Task } from './execute';
import { inputsOf } from './inputs';
import type { EngineOptions } from './options';
import { plannedOf, selectionFingerprint, workByKey, type Work } from './plan';
import { select, type Selection } from './selection';
import { Session } from './session';

export interface Regraded extends Run {
  /** Results whose inputs or matrix entry changed, so that the stored trace says nothing about them. */
  needsRun: ResultKey[];
}

type Grade = (body: Body, signal: AbortSignal) => Promise<Body>;

const namesOf = (keys: readonly ResultKey[]) => listed(keys.map(labelOf), 10);

class Regrading {
  readonly needsRun: ResultKey[] = [];

  constructor(
    private readonly session: Session,
    private readonly source: Run,
  ) {}

  caseTask(result: Result, work: Work): Task {
    const now = plannedOf(work, this.session.redactor, result.repeats);
    if (now.inputs_fingerprint === result.inputs_fingerprint && this.hasSameEntry(result, work)) {
      return this.task(result, now, work.case.grading, async (body, signal) => {
        const snapshot = body.case && { ...body.case, goal: work.case.metadata.goal };
        return this.session.grade(work.suite, work.case, { ...body, case: snapshot }, signal);
      });
    }
    this.needsRun.push(keyOnly(now));
    const reason = 'The inputs or the matrix entry changed after this trace was recorded. Run the case again.';
    const stale: Verdict = {
      evaluator: 'inputs',
      by: 'code',
      status: 'ungraded',
      score: null,
      reason,
      at: work.case.at,
    };
    // The old fingerprint stays with the old trace, so that it is never taken for an answer to the new inputs.
    const planned = { ...now, question: result.question, inputs_fingerprint: result.inputs_fingerprint };
    return this.task(result, planned, work.case.grading, (body) =>
      Promise.resolve({ ...body, verdicts: [stale], exchanges: undefined }),
    );
  }

  /** A trace with no case gets what the suite demands of every case. Its own verdicts stay, and decide nothing. */
  importedTask(result: Result, suite: Suite): Task {
    const { grading } = suite;
    const { suite: file, case: id, config, pass_if, question, traits, distractors, tags, source } = result;
    const grading_fingerprint = gradingFingerprint(grading);
    const planned = {
      suite: file,
      case: id,
      config,
      pass_if,
      question,
      traits,
      distractors,
      tags,
      source,
      grading_fingerprint,
    };
    return this.task(result, planned, grading, async (body, signal) => {
      const inputs = inputsOf(userTurns(body.trace));
      const subject = { id, inputs, grading, metadata: { traits, distractors, tags, source } };
      const graded = await this.session.grade(suite, subject, body, signal);
      const kept = body.verdicts.filter(({ by }) => by === 'imported').map((verdict) => ({ ...verdict, gate: false }));
      return { ...graded, verdicts: [...graded.verdicts, ...kept] };
    });
  }

  private task(result: Result, planned: Planned, grading: Suite['grading'], grade: Grade): Task {
    const attempts = new Map(result.attempts.map((attempt) => [attempt.attempt, attempt]));
    return {
      planned,
      stored: [],
      missing: [...attempts.keys()],
      attempt: async (number, signal) => {
        const graded = await grade(this.bodyOf(attempts.get(number) as Attempt), signal);
        return this.session.record(planned, number, graded, grading);
      },
    };
  }

  private hasSameEntry({ shown }: Result, { entry }: Work): boolean {
    if (!entry || !shown) return true;
    return canonicalJson(this.bodyOf(shown).case?.config) === canonicalJson(this.session.redactor.json(entry));
  }

  private bodyOf(attempt: Attempt): Body {
    return this.session.store.body(this.source, attempt);
  }
}

function onlySuite(suites: readonly Suite[]): Suite {
  const [suite] = suites;
  if (suite && suites.length === 1) return suite;
  const files = suites.map(({ file }) => file).join(', ') || 'none';
  throw new UserError(
    `Imported traces are graded by the checks and evaluators of one suite. Name one (found: ${files}).`,
  );
}

/** Today's suite for each file of the run, leaving out those that exist and were not asked for. A gone file may have moved. */
function suitesToday(source: Run, suites: readonly Suite[], root: string): Map<string, Suite | undefined> {
  const files = source.header.suites.map(({ file }) => file);
  const homes = new Map<string, Suite | undefined>();
  const newcomers = new Set(suites.filter(({ file }) => !files.includes(file)));
  for (const file of files) {
    const same = suites.find((suite) => suite.file === file);
    if (same) homes.set(file, same);
    if (same ?? existsSync(resolve(root, file))) continue;
    const asked = new Map(
      source.results.flatMap((each) => (each.suite === file ? [[each.case, each.inputs_fingerprint]] : [])),
    );
    const [moved, rival] = [...newcomers].filter(({ cases }) =>
      cases.some(({ id, inputs }) => asked.get(id) === inputsFingerprint(inputs)),
    );
    homes.set(file, rival ? undefined : moved);
    if (moved && !rival) newcomers.delete(moved);
  }
  return homes;
}

/** A re-grade that was cut short holds only some of the traces, so the run that it was made from stands in for it. */
function sourceOf(store: Store, name: string): Run {
  const run = store.read(name);
  const { id, kind, selection, parents = [] } = run.header;
  if (kind !== 'grade' || run.state === 'finished') return run;
  const parent = [...parents, originOf(id)].find((each) => each !== id && store.runIds().includes(each));
  if (parent === undefined) return run;
  const whole = sourceOf(store, parent);
  if (!selection) return whole;
  // Its suite may have moved since.
  const selected = new Set(run.results.map((result) => keyOf({ ...result, suite: '' })));
  const results = whole.results.filter((result) => selected.has(keyOf({ ...result, suite: '' })));
  return { ...whole, header: { ...whole.header, selection }, results };
}

/** Grades a stored run's traces as the suites stand today, as a new run and with no call to the agent. */
export async function regradeRun(
  name: string,
  suites: readonly Suite[],
  selection: Selection,
  options: EngineOptions,
): Promise<Regraded> {
  const source = sourceOf(new Store(options.root), name);
  const { header } = source;
  const session = new Session(suites, options, 'grade');
  const regrading = new Regrading(session, source);
  for (const sentence of source.damage) session.notice(sentence);

  let tasks: Task[];
  let records: SuiteRecord[];
  let gone: Result[] = [];
  if (header.imported) {
    const suite = onlySuite(suites);
    tasks = select(source.results, (result) => result, selection).map((result) =>
      regrading.importedTask(result, suite),
    );
    records = header.suites.map(({ file, name }) => ({ ...session.recordOf(suite), file, name }));
  } else {
    const homes = suitesToday(source, suites, options.root);
    const today = workByKey(suites);
    const workOf = (result: Result) => {
      const suite = homes.get(result.suite);
      return suite && today.get(keyOf({ ...result, suite: suite.file }));
    };
    const pairs = source.results.flatMap((result) => {
      const work = workOf(result);
      return work ? [{ result, work }] : [];
    });
    if (pairs.length === 0) throw new UserError(`No case of run ${header.id} is in today's suites. Run them first.`);
    tasks = select(pairs, ({ work }) => work.key, selection).map(({ result, work }) =>
      regrading.caseTask(result, work),
    );
    records = header.suites.flatMap(
      ({ file, target_fingerprint, written_target_fingerprint, written_entry_fingerprints }) => {
        const suite = homes.get(file);
        const agent = { target_fingerprint, written_target_fingerprint, written_entry_fingerprints };
        return suite ? [{ ...session.recordOf(suite), ...agent }] : [];
      },
    );
    gone = source.results.filter((each) => homes.has(each.suite) && !workOf(each));
    if (gone.length > 0) session.notice(`Left out, as they are no longer in their suite: ${namesOf(gone)}.`);
  }

  const { needsRun } = regrading;
  if (needsRun.length > 0) {
    session.notice(
      `New inputs need a real run, so ${plural(needsRun.length, 'result stays', 'results stay')} ungraded: ${namesOf(needsRun)}.`,
    );
  }
  const writer = session.store.create(
    {
      kind: 'grade',
      tags: options.tags ?? [],
      // The commit says which agent made the traces.
      git: header.git,
      ran_at: whenRan(header),
      // That of a shard is no shard to merge, and no whole run either.
      selection:
        selectionFingerprint(tasks, header.shard ? Infinity : source.results.length - gone.length) ?? header.selection,
      parents: [header.id],
      imported: header.imported,
      graded_by: header.imported ? onlySuite(suites).file : undefined,
      suites: records,
    },
    tasks.map((task) => task.planned),
  );
  return { ...(await execute(session, writer, tasks)), needsRun };
}
