import type { Body } from '../../../core/store/records';
import { countedSteps, hasFailed } from '../../../core/trace/queries';
import type { Step, Trace } from '../../../core/trace/trace';
import type { Verdict } from '../../../core/trace/verdict';
import { truncate } from '../../../core/util/format';
import { excerptOf } from '../../content/excerpt';
import { inReadingOrder, evidenceOf } from './citations';
import { rowOf } from './outline';

/** A trace with more steps than this is sent a screenful first, and the rest after the first paint. */
const SENT_WHOLE = 200;
const SCREENFUL = 50;
const TEXT_LENGTH = 20_000;

/** The step that best answers "why did this fail?". */
function openingStep(trace: Trace, verdicts: readonly Verdict[]): number | undefined {
  const { steps } = trace;
  const failed = inReadingOrder(verdicts).filter(({ verdict }) => verdict.status === 'fail');
  const blamed = failed.flatMap(({ verdict }) => evidenceOf(verdict)).find(({ step }) => step !== undefined);
  const isProper = ({ kind }: Step) => kind !== 'other';
  // A wrong answer most often follows from the last thing that the agent did or looked up.
  const lastCall =
    failed.length > 0 ? steps.findLast(({ kind }) => kind === 'tool' || kind === 'retrieval') : undefined;
  const telling = () => steps.find((step) => isProper(step) && hasFailed(step)) ?? lastCall ?? countedSteps(trace)[0];
  return blamed?.step ?? (telling() ?? steps.find(isProper) ?? steps[0])?.id;
}

/** What the first paint needs of a trace. Its size does not grow with the number or the size of the steps. */
export function digestOf({ trace, verdicts, exchanges = [], log, served_before = [], case: asked }: Body) {
  const { coverage, coverage_note, blind_to, feedback, redacted, started_at, model, source } = trace;
  const questions = trace.conversation.filter(({ role }) => role === 'user');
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
    turns: questions.length,
    /** The one that the answer replies to. */
    question: truncate(questions.at(-1)?.content ?? '', TEXT_LENGTH),
    answer: trace.output === null ? undefined : excerptOf(trace.output),
    verdicts,
    exchanges: exchanges.map(({ evaluator, replies }) => ({ evaluator, replies: replies.length })),
    /** The end of the log, which is where a crash is explained. */
    logEnd: log?.trim() ? log.slice(-2000).trimEnd().split('\n').slice(-8).join('\n') : undefined,
    openingStep: openingStep(trace, verdicts),
    stepCount: trace.steps.length,
    firstRows: trace.steps.slice(0, trace.steps.length > SENT_WHOLE ? SCREENFUL : undefined).map(rowOf),
  };
}

export type Digest = ReturnType<typeof digestOf>;
