import type { Body, Stats, VerdictSummary } from '../store/records';
import type { AttemptRecord } from '../store/writer';
import { fingerprint } from '../system/fingerprint';
import { addUsage, countedSteps, hasFailed, RETRY_STORM_CALLS, retryStorms, toolCalls } from '../trace/queries';
import type { ResultKey } from '../trace/result-key';
import { attemptStatus } from '../trace/status';
import type { Trace } from '../trace/trace';
import { userTurns, wasAbandoned, wasRephrased } from '../trace/user-signals';
import type { Verdict } from '../trace/verdict';
import { groupBy, sum, sumKnown } from '../util/collections';
import { truncate } from '../util/format';
import type { Redactor } from './redactor';

const PREVIEW_LENGTH = 300;
const REASON_LENGTH = 600;

/** Figures that need a suite's `prices` and `tools`. */
export interface SuiteFigures {
  costUsd?: number;
  calls?: { validated: number; invalid: number };
}

function trajectoryStats(trace: Trace, { calls }: SuiteFigures): Stats['trajectory'] {
  if (trace.coverage !== 'complete') return undefined;
  const repeated = retryStorms(trace, 2);
  return {
    steps: countedSteps(trace).length,
    tools: [...groupBy(toolCalls(trace), (step) => step.name)].map(([name, steps]) => ({
      name,
      calls: steps.length,
      failed: steps.filter(hasFailed).length,
    })),
    repeated_calls: sum(repeated.map((identical) => identical.length - 1)),
    retry_storm: repeated.some((identical) => identical.length >= RETRY_STORM_CALLS),
    validated_calls: calls?.validated ?? 0,
    invalid_calls: calls?.invalid ?? 0,
  };
}

function statsOf(trace: Trace, figures: SuiteFigures): Stats {
  return {
    completed: trace.error === undefined && Boolean(trace.output?.trim()),
    broke: trace.error !== undefined || undefined,
    turns: userTurns(trace).length,
    rephrased: wasRephrased(trace) || undefined,
    abandoned: wasAbandoned(trace) || undefined,
    latency_ms: trace.latency_ms,
    usage: trace.usage,
    cost_usd: figures.costUsd ?? trace.cost_usd,
    trajectory: trajectoryStats(trace, figures),
    feedback: trace.feedback?.rating,
  };
}

function summarizeVerdict(verdict: Verdict): VerdictSummary {
  const { evaluator, by, status, score, reason, gate, threshold, at, samples = [], findings = [] } = verdict;
  const evidence = [...(verdict.evidence ?? []), ...findings.flatMap((finding) => finding.evidence)];
  return {
    evaluator,
    by,
    status,
    score,
    reason: truncate(reason, REASON_LENGTH),
    gate,
    threshold,
    at,
    split: new Set(samples.flatMap((sample) => sample.score ?? [])).size > 1 || undefined,
    unverified: evidence.some((item) => item.unverified) || undefined,
  };
}

/** Turns a graded attempt into what is stored. The summary is made from the redacted body, so it cannot leak. */
export function recordAttempt(
  { suite, case: caseId, config, attempt }: ResultKey & { attempt: number },
  graded: Body,
  redactor: Redactor,
  figures: SuiteFigures = {},
): AttemptRecord {
  const body = redactor.body(graded);
  const { trace, verdicts } = body;
  const isJudged = verdicts.some(({ by }) => by === 'judge');
  const summary = {
    suite,
    case: caseId,
    config,
    attempt,
    status: attemptStatus(verdicts),
    preview: trace.output === null ? null : truncate(trace.output, PREVIEW_LENGTH),
    answer_fingerprint: isJudged ? fingerprint(trace.output) : undefined,
    verdicts: verdicts.map(summarizeVerdict),
    stats: statsOf(trace, figures),
    judge_usage: addUsage(verdicts.map((verdict) => verdict.usage)),
    judge_cost_usd: sumKnown(verdicts.map((verdict) => verdict.cost_usd)),
  };
  return { summary, body };
}

/** A result's `question`. Secrets go before the text is cut, or half of one could stay. */
export function previewQuestion(question: string, redactor: Redactor): string {
  return truncate(redactor.text(question), PREVIEW_LENGTH);
}
