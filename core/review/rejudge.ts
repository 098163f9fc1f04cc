import pLimit from 'p-limit';
import { EVALUATORS } from '../evaluators/catalog';
import type { Grading, JudgeSettings } from '../evaluators/grading';
import { entriesOf, itemKey, standingMarks } from '../insight/review/calibration';
import { itemsOf } from '../insight/review/reviewed';
import { DEFAULT_CONCURRENCY, type EngineOptions } from '../run/options';
import { Session } from '../run/session';
import type { EntryOf, Mark } from '../store/review-records';
import { ReviewStore } from '../store/review-store';
import type { Overlay } from '../suite/load';
import type { Suite } from '../suite/suite';
import { groupBy } from '../util/collections';
import { UserError } from '../util/errors';
import { canonicalJson } from '../util/json';
import { entryId, itemDigest, timeAfter } from './identity';
import { judgingSuite } from './suites';

/** What to change in each suite's judge. With nothing, it is the judge as it is set up today. */
export type JudgeChange = Partial<Pick<JudgeSettings, 'model' | 'base_url' | 'api_key_env' | 'samples'>>;

type Opinion = EntryOf<'second_opinion'>;
type Asked = NonNullable<NonNullable<Mark['text']>['asked']>;

/** One question to the judge, and the marks that its answer is held against. */
interface Task {
  marks: Mark[];
  asked: Asked;
  evidence: EntryOf<'trace'>['text'];
  gradedBy?: string;
}

export interface Rejudged {
  opinions: Opinion[];
  /** Items that could not be put to a judge, as their text is not on this machine. */
  unavailable: number;
}

function withJudge(suite: Suite, change: JudgeChange, { fallbackJudge }: EngineOptions): Suite {
  const given = Object.entries(change).filter(([, value]) => value !== undefined);
  const usual = suite.grading.judge ?? (fallbackJudge && 'complete' in fallbackJudge ? undefined : fallbackJudge);
  if (given.length === 0 && (usual ?? fallbackJudge)) return suite;
  // Another endpoint is never sent the key or the headers of the usual one.
  const base = change.base_url === undefined ? usual : { samples: usual?.samples, model: usual?.model };
  const model = change.model ?? base?.model;
  if (!base || model === undefined) {
    throw new UserError(
      'No judge is set up to judge them again. Add `judge` to the suite or to casetrace.yaml, or give --model and --base-url.',
    );
  }
  return { ...suite, grading: { ...suite.grading, judge: { ...base, ...Object.fromEntries(given), model } } };
}

/** The file may have come from anyone, so it can name only a built-in judge, with settings that its schema accepts. */
function isJudgeable({ key, options }: Asked): boolean {
  const definition = EVALUATORS.get(key);
  return definition?.kind === 'judge' && !('model' in options) && definition.schema.safeParse(options).success;
}

function tasksOf(marks: Mark[], traces: EntryOf<'trace'>[]): Task[] {
  const texts = new Map(traces.map(({ trace, text }) => [trace, text]));
  const groups = groupBy(marks, ({ trace, graded_by, text }) => canonicalJson([trace, graded_by, text?.asked]));
  return [...groups.values()].flatMap((group) => {
    const { trace, text, graded_by: gradedBy } = group[0] as Mark;
    const evidence = texts.get(trace);
    return evidence && text?.asked && isJudgeable(text.asked)
      ? { marks: group, asked: text.asked, evidence, gradedBy }
      : [];
  });
}

async function opinionsOn({ marks, asked, evidence }: Task, suite: Suite, session: Session): Promise<Opinion[]> {
  const at = { file: suite.file, line: 1 };
  const grading: Grading = {
    ...suite.grading,
    checks: [],
    assertions: asked.assertions.map((assertion) => ({ ...assertion, at })),
    evaluators: [{ key: asked.key, options: asked.options, at }],
  };
  const subject = {
    id: 'review',
    inputs: evidence.inputs,
    grading,
    metadata: { traits: [], distractors: [], tags: [] },
  };
  const graded = await session.grade(suite, subject, { trace: evidence.trace, verdicts: [] }, session.options.signal);
  const { verdicts } = session.redactor.body(graded);
  const items = new Map(itemsOf(verdicts).map((item) => [itemDigest(item), item]));
  const judge_model = session.recordOf(suite).judge_model ?? '';
  return marks.map(({ v, trace, result, run, item }) => {
    const found = items.get(item);
    return {
      ...{ v, id: entryId(trace, 'second_opinion', item, judge_model), kind: 'second_opinion', at: timeAfter([]) },
      ...{ trace, result, run, item, judge: found?.judge ?? null, judge_model },
      text: { reason: (found?.finding ?? verdicts[0])?.reason ?? '' },
    };
  });
}

/** Puts every reviewed item to a judge again, from the reviews alone, and keeps what it says on this machine. */
export async function rejudge(change: JudgeChange, options: EngineOptions, overlay?: Overlay): Promise<Rejudged> {
  const store = new ReviewStore(options.root);
  const { entries } = store.read();
  const marks = [...new Map(standingMarks(entries).map((mark) => [itemKey(mark), mark])).values()];
  const tasks = tasksOf(marks, entriesOf(entries, 'trace'));
  const bySuite = [...groupBy(tasks, ({ gradedBy }) => gradedBy)].map(([path, own]) => ({
    suite: withJudge(judgingSuite(options.root, path, overlay), change, options),
    own,
  }));
  const suites = bySuite.map(({ suite }) => suite);
  const session = new Session(suites, options, 'grade');
  return session.closeAfter(async () => {
    const limit = pLimit(options.concurrency ?? DEFAULT_CONCURRENCY);
    const pending = bySuite.flatMap(({ suite, own }) => own.map((task) => limit(opinionsOn, task, suite, session)));
    const opinions = (await Promise.all(pending)).flat();
    if (opinions.length > 0) store.update(() => ({ local: opinions }));
    return { opinions, unavailable: marks.length - opinions.length };
  });
}
