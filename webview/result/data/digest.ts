import { lookupsOf } from '../../../core/evaluators/missing-facts';
import type { Body } from '../../../core/store/records';
import { countedSteps, hasFailed } from '../../../core/trace/queries';
import type { Step, Trace } from '../../../core/trace/trace';
import { turnsIn } from '../../../core/trace/turns';
import type { Evidence, Verdict } from '../../../core/trace/verdict';
import { truncate } from '../../../core/util/format';
import { excerptOf } from '../../content/excerpt';
import { inReadingOrder, evidenceOf } from './citations';
import { earlierTurns } from './earlier-turns';
import { rowOf } from './outline';

/** A trace with more steps than this is sent a screenful first, and the rest after the first paint. */
const SENT_WHOLE = 200;
const SCREENFUL = 50;
const TEXT_LENGTH = 20_000;

/** The step and the turn that these verdicts point at first. */
function blameOf({ steps }: Trace, verdicts: readonly Verdict[]): Pick<Evidence, 'step' | 'turn'> {
  const blamed = verdicts.flatMap(evidenceOf).find(({ step, turn }) => (step ?? turn) !== undefined);
  return { step: blamed?.step, turn: blamed?.turn ?? steps.find(({ id }) => id === blamed?.step)?.turn };
}

/** Of steps that no verdict blames, the one that best answers "why did this fail?". */
function tellingStep(trace: Trace, isFailure: boolean): Step | undefined {
  const proper = trace.steps.filter(({ kind }) => kind !== 'other');
  // A wrong answer most often follows from the last thing that the agent did or looked up.
  const lastCall = isFailure ? lookupsOf(trace).at(-1) : undefined;
  return proper.find(hasFailed) ?? lastCall ?? countedSteps(trace)[0] ?? proper[0] ?? trace.steps[0];
}

function openingStep(trace: Trace, { step, turn }: Evidence, isFailure: boolean): number | undefined {
  if (step !== undefined) return step;
  const steps = trace.steps.filter((each) => turn === undefined || each.turn === turn);
  return tellingStep(steps.length > 0 ? { ...trace, steps } : trace, isFailure)?.id;
}

/** What the first paint needs of a trace. Its size does not grow with the number or the size of the steps. */
export function digestOf({ trace, verdicts, exchanges = [], log, served_before = [], case: asked }: Body) {
  const { coverage, coverage_note, blind_to, feedback, redacted, started_at, model, source } = trace;
  const turns = turnsIn(trace);
  const failed = inReadingOrder(verdicts).flatMap(({ verdict }) => (verdict.status === 'fail' ? verdict : []));
  const blame = blameOf(trace, failed);
  const ungraded = verdicts.filter(({ status }) => status === 'ungraded');
  return {
    coverage,
    coverage_note,
    blind_to,
    feedback,
    redacted,
    served_before,
    started_at,
    model,
    source: source && { format: source.format, id: source.id, hasMetadata: source.metadata !== undefined },
    case: asked && { goal: asked.goal, hasConfig: asked.config !== undefined },
    error: trace.error && truncate(trace.error, TEXT_LENGTH),
    turns: turns.length,
    earlierTurns: earlierTurns(trace, turns, blame.turn),
    /** The one that the answer replies to. */
    question: truncate(turns.at(-1)?.question ?? '', TEXT_LENGTH),
    answer: trace.output === null ? undefined : excerptOf(trace.output),
    verdicts,
    exchanges: exchanges.map(({ evaluator, replies }) => ({ evaluator, replies: replies.length })),
    /** The end of the log, which is where a crash is explained. */
    logEnd: log?.trim() ? log.slice(-2000).trimEnd().split('\n').slice(-8).join('\n') : undefined,
    openingStep:
      failed.length > 0 ? openingStep(trace, blame, true) : openingStep(trace, blameOf(trace, ungraded), false),
    stepCount: trace.steps.length,
    firstRows: trace.steps.slice(0, trace.steps.length > SENT_WHOLE ? SCREENFUL : undefined).map(rowOf),
  };
}

export type Digest = ReturnType<typeof digestOf>;
