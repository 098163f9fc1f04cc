/** Types for those who write agents and custom evaluators: `import type { Evaluator } from 'casetrace'`. */

export type Json = string | number | boolean | null | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

/** A case's `inputs`, with any further keys as they were written. */
export type Inputs = JsonObject & { query?: string; turns?: string[] };

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

/** Cached tokens are inside `input_tokens`, and reasoning tokens inside `output_tokens`. */
export interface Usage {
  input_tokens?: number;
  output_tokens?: number;
  cached_tokens?: number;
  reasoning_tokens?: number;
}

export interface Step {
  /** Its place in `Trace.steps`, from 1. */
  id: number;
  /** The id of the step that it ran inside. */
  parent?: number;
  kind: 'llm' | 'tool' | 'retrieval' | 'thought' | 'agent' | 'verifier' | 'other';
  /** The name of the tool, model or agent. */
  name: string;
  /** For a tool, its arguments. */
  input?: Json;
  /** Absent where it was not seen. */
  output?: Json;
  status: 'ok' | 'error' | 'unknown';
  error?: string;
  /** Milliseconds since the trace began. */
  start_ms?: number;
  end_ms?: number;
  /** Calls that were made in parallel share this number. */
  batch?: number;
  /** The user turn that it answers, from 1. */
  turn?: number;
  model?: string;
  /** For a model call whose request was seen, the names of the tools that it could choose from. */
  offered_tools?: string[];
  /** Its own tokens and cost, never those of the steps inside it. */
  usage?: Usage;
  cost_usd?: number;
}

/** An absent figure is unknown, not zero. */
export interface Trace {
  version: 1;
  /** What was said before the final answer. */
  conversation: Message[];
  /** The final answer, or null where there was none. */
  output: string | null;
  /** A tree, flattened in order of start. */
  steps: Step[];
  /** Unless it is `complete`, a step that is not in `steps` may still have been taken. */
  coverage: 'complete' | 'partial' | 'unknown';
  coverage_note?: string;
  /** What this way of recording cannot see, even when it is complete. */
  blind_to?: ('retrievals' | 'tool_status' | 'model_calls')[];
  usage?: Usage;
  cost_usd?: number;
  latency_ms?: number;
  model?: string;
  started_at?: string;
  error?: string;
  feedback?: { rating?: 'up' | 'down'; comment?: string };
  /** For an imported trace, where it came from. */
  source?: { format: string; id: string; metadata?: JsonObject };
  /** Set where secrets were replaced with `[redacted]` before it was stored. */
  redacted?: boolean;
}

export interface AgentRequest {
  /** The case's id. */
  case: string;
  inputs: Inputs;
  /** The conversation so far. It ends with what the user has just said. */
  messages: Message[];
  /** The entry of `run_matrix`, where there is one. */
  config: (JsonObject & { name: string }) | null;
  /** From 1. */
  attempt: number;
  /** What the reply to the turn before held under this key. Absent in the first turn. */
  state?: Json;
}

/** A step as an agent reports it. */
export type ReportedStep = Pick<Step, 'name'> & Partial<Step> & { children?: readonly ReportedStep[] };

/** With neither `messages` nor `steps` the trajectory is unknown. `steps: []` says that there were none. */
export interface AgentReply {
  output: Json;
  /** In OpenAI or Anthropic form. */
  messages?: readonly object[];
  steps?: readonly ReportedStep[];
  usage?: Usage;
  cost_usd?: number;
  /** The model that `usage` is priced by. */
  model?: string;
  /** Handed back with the next turn of the same attempt, and not stored: your own history, say. */
  state?: Json;
}

export type Agent = (request: AgentRequest) => string | AgentReply | Promise<string | AgentReply>;

export interface CaseMetadata {
  traits: string[];
  distractors: string[];
  tags: string[];
  goal?: string;
  source?: string;
  from_trace?: string;
}

export interface EvaluatorRequest {
  case: { id: string; inputs: Inputs; metadata: CaseMetadata };
  trace: Trace;
  /** The `options` of this evaluator in the suite. */
  options: JsonObject;
}

/** It needs `pass`, `status` or `score`. A score alone is held against the evaluator's `threshold`. */
export interface EvaluatorResult {
  pass?: boolean | null;
  /** Use `ungraded` where the trace lacks the facts. */
  status?: 'pass' | 'fail' | 'error' | 'ungraded' | null;
  score?: number | null;
  reason?: string | null;
  /** What the panel highlights. With no `step`, a quote is from the answer. */
  evidence?: { step?: number | null; quote?: string | null }[] | null;
  /** Given together, they are shown as a diff. */
  expected?: string | null;
  actual?: string | null;
}

export type Evaluator = (
  request: EvaluatorRequest,
) => boolean | number | EvaluatorResult | Promise<boolean | number | EvaluatorResult>;
