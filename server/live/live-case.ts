import { evaluatorName } from '../../core/evaluators/catalog';
import type { PastResult } from '../../core/store/history';
import type { Surroundings } from '../../core/suite/diagnose';
import { isError, type Span } from '../../core/suite/problems';
import type { CaseReading } from '../../core/suite/read/cases';
import { DEFAULTS } from '../../core/suite/schema/suite';
import { foldStatuses, tally, type PassRule } from '../../core/trace/status';
import type { Status } from '../../core/trace/verdict';
import { UserError } from '../../core/util/errors';
import type { JsonObject } from '../../core/util/json';
import type { SourceFile } from '../source-file';
import type { PlacedCase } from '../symbols';
import { regradeStored, type Judgement, type LiveAttempt } from './regrade';

/** A judgement with its repeats folded, in one matrix entry. */
export interface EntryJudgement extends Judgement {
  config: string | null;
  /** Set where the repeats differ: "2 of 3 passed". */
  repeats?: string;
}

/** What the stored traces say about a case as it is written now. */
export interface LiveCase {
  whole: EntryJudgement[];
  /** Its own checks, assertions and evaluators, with spans from the start of its piece. */
  parts: { at: Span; entries: EntryJudgement[] }[];
  /** Parallel to the checks that it inherits. */
  inherited: EntryJudgement[][];
  /** The latest result of each matrix entry that has one. */
  results: PastResult[];
  regradable: boolean;
}

const remembered = new WeakMap<CaseReading, { around: Surroundings; runs: number; live: LiveCase | undefined }>();

/** Undefined where the case has never run. */
export function liveCase(file: SourceFile, placed: PlacedCase): LiveCase | undefined {
  if (!file.project.hasRuns) return undefined;
  const { around } = file;
  let known = remembered.get(placed.reading);
  if (known?.around !== around || known.runs !== file.project.version) {
    known = { around, runs: file.project.version, live: compute(file, placed) };
    remembered.set(placed.reading, known);
  }
  return known.live;
}

function compute(file: SourceFile, { piece, reading }: PlacedCase): LiveCase | undefined {
  const { context, project, name } = file;
  const { target, run_matrix = [], pass_if = DEFAULTS.pass_if } = context.settings;
  const latest = (run_matrix.length > 0 ? run_matrix : [undefined]).map((entry) => ({
    entry,
    past: project.history.latest(name, reading.id, entry?.name ?? null),
  }));
  const results = latest.flatMap(({ past }) => past ?? []);
  if (results.length === 0) return undefined;

  const grading = context.gradingOf(name, piece, reading, context.grading({ file: name, line: 1 }));
  const complete = reading.sound && !piece.reading.broken && hasSoundSettings(file);
  const entries = latest.flatMap(({ entry, past }) => {
    if (!past) return [];
    const bodies = () => past.result.attempts.map((attempt) => project.body(past.run, attempt));
    return [
      {
        past,
        attempts: unlessDamaged(() =>
          regradeStored(past, bodies, { inputs: reading.inputs, grading, target, entry, complete }),
        ),
      },
    ];
  });
  const across = (pick: (attempt: LiveAttempt) => Judgement | undefined) =>
    entries.flatMap(({ past, attempts }) => fold(attempts.map(pick), past, pass_if) ?? []);

  const inheritedCount = context.checks.length;
  const names = grading.evaluators.map(evaluatorName);
  const notRun = latest.flatMap(({ entry, past }): EntryJudgement[] =>
    past ? [] : [{ config: entry?.name ?? null, status: 'ungraded', reason: 'Not run yet.' }],
  );
  return {
    whole: [...across(({ whole }) => whole), ...notRun],
    parts: [
      ...reading.checks.map((at, index) => ({ at, entries: across(({ checks }) => checks[inheritedCount + index]) })),
      ...reading.assertions.map((at, index) => ({ at, entries: across(({ assertions }) => assertions[index]) })),
      ...(reading.evaluators ?? []).map((at) => {
        const index = names.indexOf(evaluatorName({ key: at.key, options: at.options as JsonObject }));
        return { at, entries: across(({ evaluators }) => evaluators[index]) };
      }),
    ],
    inherited: context.checks.map((_check, index) => across(({ checks }) => checks[index])),
    results,
    regradable: entries.some(({ attempts }) => attempts.some(({ regradable }) => regradable)),
  };
}

/** Settings with errors may hide checks. In a file that is parsed whole, any error counts as theirs. */
function hasSoundSettings({ document, config }: SourceFile): boolean {
  const pieces = [...(config?.document.pieces ?? []), ...document.settingsPieces];
  return !pieces.some(({ reading }) => reading.problems.some(isError));
}

function unlessDamaged(regrade: () => LiveAttempt[]): LiveAttempt[] {
  try {
    return regrade();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [
      {
        whole: { status: 'error', reason: error.message },
        checks: [],
        assertions: [],
        evaluators: [],
        regradable: false,
      },
    ];
  }
}

/** Attempts that say nothing, or are stale, could have gone either way. */
function fold(attempts: (Judgement | undefined)[], { result }: PastResult, rule: PassRule): EntryJudgement | undefined {
  const known = attempts.filter((each) => each !== undefined);
  const statuses = known.map(({ status }): Status => (status === 'stale' ? 'ungraded' : status));
  const folded = foldStatuses(statuses, rule, result.repeats ?? attempts.length);
  const stale = folded === 'pass' || folded === 'fail' ? undefined : known.find(({ status }) => status === 'stale');
  if (known.length === 0) return undefined;
  const { status, reason } = stale ??
    known.find((each) => each.status === folded) ?? { status: folded, reason: 'Too few repeats have a verdict.' };
  const { pass, fail, total } = tally(statuses.map((status) => ({ status })));
  const undecided = pass + fail < total ? `, ${total - pass - fail} undecided` : '';
  const repeats = pass > 0 && pass < total ? `${pass} of ${total} passed${undecided}` : undefined;
  return { config: result.config, status, reason, repeats };
}
