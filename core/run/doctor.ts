import * as z from 'zod';
import type { Body } from '../store/records';
import type { Suite } from '../suite/suite';
import { countedSteps, toolCalls, totalTokens } from '../trace/queries';
import { labelOf } from '../trace/result-key';
import { attemptStatus } from '../trace/status';
import { statusSchema, type Verdict } from '../trace/verdict';
import { messageOf } from '../util/errors';
import { formatCost, formatDuration, oneLine, plural } from '../util/format';
import type { EngineOptions } from './options';
import { workOf } from './plan';
import { select } from './selection';
import { Session } from './session';

const findingSchema = z.object({ subject: z.string(), status: statusSchema, message: z.string() });
type Finding = z.infer<typeof findingSchema>;

export const diagnosisSchema = z.object({
  suite: z.string(),
  case: z.string(),
  /** Whether the set-up works, not whether the case passed: `error` if a part broke, `ungraded` if one is lacking. */
  status: statusSchema,
  findings: z.array(findingSchema),
});
export type Diagnosis = z.infer<typeof diagnosisSchema>;

function agentFindings({ trace, log }: Body, costUsd: number | undefined, isCaptured: boolean): Finding[] {
  if (trace.error !== undefined) return [{ subject: 'Target', status: 'error', message: trace.error }];
  const time = trace.latency_ms === undefined ? '' : ` in ${formatDuration(trace.latency_ms)}`;
  const tools = [...new Set(toolCalls(trace).map((step) => step.name))];
  const seen = `${plural(countedSteps(trace).length, 'step')} arrived${tools.length > 0 ? `, with calls to ${tools.join(', ')}` : ''}.`;
  const unseen =
    trace.coverage_note ?? 'No steps arrived. Reply with "messages" or "steps", or set "capture" on the target.';
  const tokens = totalTokens(trace.usage);
  const forTokens = isCaptured ? 'a recorded model call had none' : 'reply with "usage"';
  const spent = [
    tokens === undefined ? `no token counts (${forTokens})` : plural(tokens, 'token'),
    costUsd === undefined ? 'no cost (reply with "cost_usd", or set "prices")' : formatCost(costUsd),
  ];
  return [
    { subject: 'Target', status: 'pass', message: `Answered${time}: ${oneLine(trace.output ?? '', 200)}` },
    trace.coverage === 'complete'
      ? { subject: 'Trajectory', status: 'pass', message: seen }
      : { subject: 'Trajectory', status: 'ungraded', message: trace.steps.length > 0 ? `${seen} ${unseen}` : unseen },
    { subject: 'Usage', status: tokens === undefined ? 'ungraded' : 'pass', message: `Got ${spent.join(' and ')}.` },
    ...(log ? [{ subject: 'Log', status: 'pass' as const, message: oneLine(log, 400) }] : []),
  ];
}

/** A judge that the case did not use is still asked something, so that a bad key or model shows now. */
async function judgeFinding(session: Session, suite: Suite, verdicts: readonly Verdict[]): Promise<Finding> {
  const subject = 'Judge';
  const judged = verdicts.filter(({ by }) => by === 'judge');
  const broken = judged.find(({ status }) => status === 'error');
  if (broken) return { subject, status: 'error', message: broken.reason };
  try {
    const judge = session.judgeOf(suite);
    if (!judge) {
      const message = judged[0]?.reason ?? 'None is set up. English assertions need one; checks do not.';
      return { subject, status: 'ungraded', message };
    }
    if (judged.some(({ status }) => status !== 'ungraded')) {
      return { subject, status: 'pass', message: `${judge.name} gave a well-formed verdict.` };
    }
    await judge.complete(
      { messages: [{ role: 'user', content: 'Reply with the word "ready".' }] },
      session.options.signal,
    );
    return { subject, status: 'pass', message: `${judge.name} answered.` };
  } catch (error) {
    session.options.signal.throwIfAborted();
    return { subject, status: 'error', message: messageOf(error) };
  }
}

/** Runs one case, stores nothing, and says what arrived from the target and the judge. */
export async function diagnose(suite: Suite, caseId: string | undefined, options: EngineOptions): Promise<Diagnosis> {
  const selected = select(workOf([suite]), (each) => each.key, { cases: caseId === undefined ? [] : [caseId] });
  const work = selected.find((each) => each.case.grading.assertions.length > 0) ?? selected[0];
  const session = new Session([suite], { ...options, cache: false }, 'run');
  try {
    const called = await session.callAgent(work, 1, options.signal);
    const graded = await session.grade(suite, work.case, called, options.signal);
    const { summary, body } = session.record(work.key, 1, graded, work.case.grading);
    const judge = await judgeFinding(session, suite, body.verdicts);
    const undecided = body.verdicts.filter(({ status }) => status === 'error' || status === 'ungraded');
    const isCaptured = suite.target?.settings.capture !== undefined;
    const findings = [
      ...agentFindings(body, summary.stats.cost_usd, isCaptured && body.trace.steps.length > 0),
      { ...judge, message: session.redactor.text(judge.message) },
      ...undecided
        .filter(({ by, evaluator }) => by !== 'judge' && evaluator !== 'target')
        .map(({ evaluator, status, reason }) => ({ subject: evaluator, status, message: reason })),
    ];
    // What the case has no use for, such as token counts or a judge, may be lacking in a healthy set-up.
    const captureFailed = isCaptured && body.trace.coverage !== 'complete';
    const status = attemptStatus([
      ...findings.filter((finding) => finding.status !== 'ungraded'),
      ...undecided,
      ...(captureFailed ? [{ status: 'ungraded' as const }] : []),
    ]);
    return { suite: suite.file, case: labelOf(work.key), status, findings };
  } finally {
    await session.close();
  }
}
