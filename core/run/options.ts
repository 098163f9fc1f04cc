import type { JudgeSettings } from '../evaluators/grading';
import type { ChatModel } from '../model/chat-model';
import type { Environment } from '../system/environment';
import type { RunEvent } from './events';

export const DEFAULT_CONCURRENCY = 8;

export interface EngineOptions {
  root: string;
  env: Environment;
  signal: AbortSignal;
  onEvent?: (event: RunEvent) => void;
  /** Attempts in flight. */
  concurrency?: number;
  /** False asks the judge afresh. */
  cache?: boolean;
  /** No attempt starts once the agent and the judge together have cost this much. */
  maxCostUsd?: number;
  /** Labels for the run itself. */
  tags?: string[];
  /** Keys that the editor holds, by the endpoint that each is bound to. */
  storedKeys?: Record<string, string>;
  /** The judge for suites that name none. */
  fallbackJudge?: JudgeSettings | ChatModel;
}
