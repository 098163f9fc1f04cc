import type { Inputs, MatrixEntry } from '../suite/suite';
import type { Limits } from '../system/limits';
import type { Message } from '../trace/trace';
import type { Json } from '../util/json';
import type { Reply } from './reply';
import type { Trajectory } from './trajectory';

/** How faults name what is under test. */
export const AGENT = 'The agent';

export interface AttemptRequest {
  case: string;
  inputs: Inputs;
  config: MatrixEntry | null;
  attempt: number;
}

/** All that an agent is told. `messages` is the conversation so far, and ends with what the user has just said. */
export interface TurnRequest extends AttemptRequest {
  messages: Message[];
  /** What its reply to the turn before held under this key. */
  state?: Json;
}

export type Outcome = { reply: Reply } | { fault: string };

export type Turn = Outcome & {
  log: string;
  elapsedMs: number;
  /** What was recorded from outside. */
  captured?: Trajectory;
};

/** The turns of one attempt. */
export interface AgentSession {
  /** Rejects only on abort. */
  send(request: TurnRequest, limits: Limits): Promise<Turn>;
  /** What the agent was told to be, where that is known. */
  system?: string;
  /** The last few cases that the same process served. */
  servedBefore?: string[];
  end?(): void;
}

/** One kind of target. */
export interface Agent {
  begin(request: AttemptRequest): AgentSession;
  close?(): Promise<void> | void;
}
