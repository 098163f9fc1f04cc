import { findingStatus } from '../../core/evaluators/assertion-patterns';
import { evaluatorName, EVALUATORS } from '../../core/evaluators/catalog';
import type { EvaluatorUse, Grading } from '../../core/evaluators/grading';
import { gradeChecks } from '../../core/grade/checks';
import { formatVerdict, NOT_GRADED } from '../../core/insight/wording';
import type { PastResult } from '../../core/store/history';
import { agentChange } from '../../core/store/agent-change';
import type { Body } from '../../core/store/records';
import {
  gradingChanges,
  gradingFingerprint,
  inputsFingerprint,
  judgeFingerprint,
} from '../../core/suite/case-fingerprint';
import { DEFAULT_EVALUATOR } from '../../core/suite/schema/suite';
import type { TargetSettings } from '../../core/suite/schema/target';
import type { Inputs, MatrixEntry } from '../../core/suite/suite';
import { attemptStatus } from '../../core/trace/status';
import type { Status, Verdict } from '../../core/trace/verdict';

export interface Judgement {
  status: Status | 'stale';
  reason: string;
}

/** One stored attempt, held against what its case says now. The lists run parallel to those of the grading. */
export interface LiveAttempt {
  whole: Judgement;
  checks: Judgement[];
  assertions: (Judgement | undefined)[];
  evaluators: (Judgement | undefined)[];
  /** A re-grade could decide what is now stale or open. */
  regradable: boolean;
}

export interface CurrentCase {
  inputs?: Inputs;
  grading: Grading;
  target?: TargetSettings;
  entry?: MatrixEntry;
  /** No error in the file hides a part of its grading. */
  complete: boolean;
}

type Changes = ReturnType<typeof gradingChanges> & { judge: boolean };

const EDITED: Judgement = { status: 'stale', reason: 'Edited since it was graded.' };

/** Grades checks again, and keeps those stored verdicts that still hold. It asks no judge and runs no user code. */
export function regradeStored({ run, result }: PastResult, bodies: () => Body[], now: CurrentCase): LiveAttempt[] {
  const only = (whole: Judgement, each?: Judgement): LiveAttempt => ({
    whole,
    checks: each ? now.grading.checks.map(() => each) : [],
    assertions: each ? now.grading.assertions.map(() => each) : [],
    evaluators: [],
    regradable: false,
  });
  const outdated = (reason: string) => only({ status: 'stale', reason }, { status: 'stale', reason: '' });
  if (!now.inputs || inputsFingerprint(now.inputs) !== result.inputs_fingerprint) {
    return [outdated('The inputs changed. Run the case again.')];
  }
  const then = run.header.suites.find(({ file }) => file === result.suite);
  const changedPart = then && agentChange(then, now.target, now.entry);
  if (changedPart) return [outdated(`The ${changedPart} changed. Run the case again.`)];
  const changes = {
    ...gradingChanges(result.grading_fingerprint ?? '', gradingFingerprint(now.grading)),
    judge: then?.written_judge_fingerprint !== judgeFingerprint(now.grading),
  };
  return bodies().map((body) => {
    if (body.trace.error !== undefined) return only({ status: 'error', reason: body.trace.error });
    return regradeAttempt(body, now, changes);
  });
}

function regradeAttempt(body: Body, now: CurrentCase, changes: Changes): LiveAttempt {
  const { grading } = now;
  const checks = gradeChecks(grading.checks, grading, body.trace, now.inputs);
  const storedFor = (name: string) => body.verdicts.find(({ by, evaluator }) => by !== 'check' && evaluator === name);

  const evaluators = grading.evaluators.map((use): Verdict | typeof EDITED | undefined => {
    const definition = EVALUATORS.get(use.key);
    if (definition?.kind === 'judge' && definition.appliesTo?.(grading) === false) return undefined;
    // Code may read any part of the case, and a judge only its own settings and the assertions.
    const isEdited =
      changes.evaluators ||
      (definition?.kind === 'code'
        ? changes.checks || changes.assertions
        : (definition?.kind === 'judge' && changes.judge) || (use.key === DEFAULT_EVALUATOR && changes.assertions));
    return (isEdited ? undefined : storedFor(evaluatorName(use))) ?? EDITED;
  });

  const correctness = storedFor(DEFAULT_EVALUATOR);
  const assertions = grading.assertions.map(({ text, forbidden }): Judgement | undefined => {
    if (!grading.evaluators.some(({ key }) => key === DEFAULT_EVALUATOR)) return undefined;
    if (changes.judge) return EDITED;
    const finding = correctness?.findings?.find(
      (each) => each.text === text && (each.pattern === 'forbidden') === forbidden,
    );
    if (!finding || correctness?.status === 'error')
      return correctness && !changes.assertions ? undecided(correctness) : EDITED;
    const { met, pattern, verdict, reason } = finding;
    if (pattern === 'bonus' && !met) return { status: 'ungraded', reason: `Bonus ${verdict}. ${reason}` };
    return { status: findingStatus(finding), reason };
  });

  const isOpen = (each: Judgement | undefined, use: EvaluatorUse | undefined) =>
    each?.status === 'stale' ||
    each?.status === 'error' ||
    (each?.status === 'ungraded' && grading.judge !== undefined && EVALUATORS.get(use?.key ?? '')?.kind === 'judge');
  return {
    whole: overall(checks, evaluators, grading.evaluators, now.complete),
    checks,
    assertions,
    evaluators,
    regradable: evaluators.some((each, index) => isOpen(each, grading.evaluators[index])),
  };
}

/** With no finding of its own, an assertion shares only the reason why there is none. */
function undecided({ status, reason }: Verdict): Judgement | undefined {
  return status === 'error' || status === 'ungraded' ? { status, reason } : undefined;
}

function overall(
  checks: Verdict[],
  evaluators: (Verdict | Judgement | undefined)[],
  uses: EvaluatorUse[],
  complete: boolean,
): Judgement {
  const gating = evaluators.filter((_each, index) => uses[index]?.options.gate !== false);
  const verdicts = [...checks, ...gating.filter((each) => each !== undefined && 'evaluator' in each)];
  const status = attemptStatus(verdicts);
  const cause = verdicts.find((verdict) => verdict.status === status);
  if (status !== 'fail' && !complete) return { status: 'stale', reason: 'Mend the errors to see the verdict.' };
  if (status !== 'fail' && gating.includes(EDITED)) return EDITED;
  return {
    status,
    reason: status === 'pass' ? '' : cause ? formatVerdict(cause) : NOT_GRADED,
  };
}
