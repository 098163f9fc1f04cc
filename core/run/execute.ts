import { setMaxListeners } from 'node:events';
import type { Attempt, Planned, Run, RunEnd } from '../store/records';
import { foldResult, missingAttempts } from '../store/results';
import type { AttemptRecord, RunWriter } from '../store/writer';
import { keyOnly } from '../trace/result-key';
import { tally } from '../trace/status';
import { sumKnown } from '../util/collections';
import { messageOf, UserError } from '../util/errors';
import { formatCost } from '../util/format';
import { DEFAULT_CONCURRENCY } from './options';
import type { Session } from './session';

/** One result of a run, and how to make the attempts that it lacks. */
export interface Task {
  planned: Planned;
  /** What is already stored. New attempts are added as they finish. */
  stored: Attempt[];
  /** The numbers of the attempts to make. */
  missing: number[];
  attempt(number: number, signal: AbortSignal): Promise<AttemptRecord>;
}

/** Watches what a run has cost against `maxCostUsd`. A re-grade does not pay for the agent again. */
function watchBudget(session: Session, stored: readonly Attempt[], callsAgent: boolean) {
  const costOf = ({ stats, judge_cost_usd = 0 }: Attempt) => judge_cost_usd + (callsAgent ? (stats.cost_usd ?? 0) : 0);
  const limit = session.options.maxCostUsd;
  let spent = sumKnown(stored.map(costOf)) ?? 0;
  let warned = !callsAgent;
  return {
    spend(attempt: Attempt) {
      spent += costOf(attempt);
      if (limit === undefined || warned || !attempt.stats.completed || attempt.stats.cost_usd !== undefined) return;
      warned = true;
      session.notice(
        "The agent's cost is unknown, so the cost limit cannot count it. Reply with cost_usd, or set prices.",
      );
    },
    // Sums of cents fall a hair short in binary.
    isSpent: () => limit !== undefined && spent >= limit - 1e-12,
    describe: () =>
      `The run stopped at ${formatCost(spent)}, having reached its cost limit, which counts all its attempts.`,
  };
}

/** Makes the missing attempts, storing each before it is reported, and then ends the run and the session. */
export async function execute(session: Session, writer: RunWriter, tasks: readonly Task[]): Promise<Run> {
  const { signal: cancel, onEvent, concurrency = DEFAULT_CONCURRENCY } = session.options;
  const { header, folder } = writer;
  const broken = new AbortController();
  const signal = AbortSignal.any([cancel, broken.signal]);
  setMaxListeners(0, signal);

  const budget = watchBudget(
    session,
    tasks.flatMap((task) => task.stored),
    header.kind === 'run',
  );
  const jobs = tasks.flatMap((task) => {
    const total = task.stored.length + task.missing.length;
    return task.missing.map((number) => ({ task, number, total }));
  });
  const pending = tasks.filter((task) => task.missing.length > 0).map((task) => keyOnly(task.planned));
  onEvent?.({ type: 'started', header, folder, pending, attempts: jobs.length });

  const queue = jobs.values();
  let finished = 0;
  async function work(): Promise<void> {
    for (const { task, number, total } of queue) {
      if (signal.aborted || budget.isSpent()) return;
      onEvent?.({ type: 'attempt_started', key: keyOnly(task.planned), attempt: number });
      const record = await task.attempt(number, signal);
      // Ctrl+C also reaches the agent, whose death is then no result.
      if (broken.signal.aborted || (cancel.aborted && record.summary.status === 'error')) return;
      const attempt = writer.append(record);
      finished++;
      task.stored.push(attempt);
      budget.spend(attempt);
      onEvent?.({ type: 'attempt', attempt });
      if (task.stored.length === total) onEvent?.({ type: 'result', result: foldResult(task.planned, task.stored) });
    }
  }
  const stopOnFault = (error: unknown) => {
    if (!signal.aborted) broken.abort(error);
  };
  await Promise.all(Array.from({ length: Math.min(concurrency, jobs.length) }, () => work().catch(stopOnFault)));
  await session.close();

  const results = tasks.map((task) => foldResult(task.planned, task.stored));
  const summary = tally(results);
  // A re-grade lacks whatever its source lacks, and must not pass for a whole run in a trend or as a baseline.
  const isWhole = finished === jobs.length && results.every((result) => missingAttempts(result).length === 0);
  const state: RunEnd['outcome'] = isWhole ? 'finished' : cancel.aborted ? 'cancelled' : 'stopped';
  try {
    writer.end(state, summary);
  } catch (error) {
    broken.abort(error);
  }
  if (broken.signal.aborted) {
    const fault: unknown = broken.signal.reason;
    if (!(fault instanceof UserError)) throw fault;
    throw new UserError(`${session.redactor.text(messageOf(fault))} Run ${header.id} keeps what had finished.`);
  }
  if (state === 'stopped' && finished < jobs.length) session.notice(budget.describe());
  return { header, folder, state, summary, results, damage: [] };
}
