import { turnsOf } from '../suite/suite';
import type { Limits } from '../system/limits';
import { TRACE_VERSION, type Message, type Trace } from '../trace/trace';
import type { Json } from '../util/json';
import type { Agent, AttemptRequest, Turn } from './agent';
import { readReport } from './report';
import { joinTurns, reconcile, unknownTrajectory, type TimedTrajectory, type Trajectory } from './trajectory';

export interface AttemptResult {
  trace: Trace;
  /** What the agent printed. */
  log: string;
  servedBefore?: string[];
}

function readTurn(turn: Turn, messages: Message[]): { output: string | null; error?: string; trajectory: Trajectory } {
  const read = 'fault' in turn ? turn : readReport(turn.reply.report, messages);
  if ('fault' in read) {
    const trajectory = turn.captured ?? unknownTrajectory('The agent failed before it reported any steps.');
    return { output: null, error: read.fault, trajectory };
  }
  return {
    output: 'reply' in turn ? turn.reply.output : null,
    trajectory: turn.captured ? reconcile(turn.captured, read) : read,
  };
}

/** Sends a case's turns one after another, each with the conversation so far. The time limit is for all of them. */
export async function runAttempt(
  agent: Agent,
  given: AttemptRequest,
  { timeoutMs, signal }: Limits,
): Promise<AttemptResult> {
  signal.throwIfAborted();
  // Copied field by field, so that what a case expects can never reach the agent.
  const { case: id, inputs, config, attempt } = given;
  const said = turnsOf(inputs);
  const startedAt = new Date().toISOString();
  const messages: Message[] = [];
  const turns: TimedTrajectory[] = [];
  let [log, spentMs] = ['', 0];
  let output: string | null = null;
  let error: string | undefined;
  let state: Json | undefined;

  const session = agent.begin(given);
  const prompts = new Set(session.system === undefined ? [] : [session.system]);
  try {
    // A case with only structured inputs is one turn in which nothing is said.
    for (const content of said.length > 0 ? said : [undefined]) {
      if (turns.length > 0) messages.push({ role: 'assistant', content: output ?? '' });
      if (content !== undefined) messages.push({ role: 'user', content });
      const turn = await session.send(
        { case: id, inputs, messages, config, attempt, state },
        { timeoutMs, spentMs, signal },
      );
      if ('reply' in turn) state = turn.reply.report?.state;
      const read = readTurn(turn, messages);
      ({ output, error } = read);
      const { prompts: own = [], ...trajectory } = read.trajectory;
      for (const prompt of own) prompts.add(prompt);
      turns.push({ trajectory, elapsedMs: turn.elapsedMs });
      log += turn.log;
      spentMs += turn.elapsedMs;
      if (error !== undefined) break;
    }
  } finally {
    session.end?.();
  }

  const trace: Trace = {
    version: TRACE_VERSION,
    conversation: [...[...prompts].map((content): Message => ({ role: 'system', content })), ...messages],
    output,
    ...joinTurns(turns),
    latency_ms: Math.round(spentMs * 1000) / 1000,
    started_at: startedAt,
  };
  if (error !== undefined) trace.error = said.length > 1 ? `Turn ${turns.length} of ${said.length}: ${error}` : error;
  return { trace, log, servedBefore: session.servedBefore };
}
