import * as z from 'zod';
import { parsedJson, parsedObject } from '../util/json';

export const TRACE_VERSION = 1;

/** Inclusive totals: cached tokens are inside `input_tokens`, and reasoning tokens inside `output_tokens`. */
export const usageSchema = z.object({
  input_tokens: z.number().optional(),
  output_tokens: z.number().optional(),
  cached_tokens: z.number().optional(),
  reasoning_tokens: z.number().optional(),
});
export type Usage = z.infer<typeof usageSchema>;

export const STEP_KINDS = ['llm', 'tool', 'retrieval', 'thought', 'agent', 'verifier', 'other'] as const;
export type StepKind = (typeof STEP_KINDS)[number];

export const stepSchema = z.object({
  /** Its place in `Trace.steps`, from 1. Users see it as "step 3". */
  id: z.number(),
  /** The id of the step that it ran inside, always a lower one. */
  parent: z.number().optional(),
  kind: z.enum(STEP_KINDS),
  /** The name of the tool, model or agent. */
  name: z.string(),
  /** For a tool, its arguments. */
  input: parsedJson.optional(),
  /** Absent where it was not seen. For a retrieval, a list of documents where they are known. */
  output: parsedJson.optional(),
  /** `unknown` where nothing says whether it worked: a call with no result, or a result seen only as text. */
  status: z.enum(['ok', 'error', 'unknown']),
  error: z.string().optional(),
  /** Milliseconds since the trace began, with fractions. */
  start_ms: z.number().optional(),
  end_ms: z.number().optional(),
  /** Calls that were made in parallel share this number. */
  batch: z.number().optional(),
  /** The user turn that it answers, from 1. */
  turn: z.number().optional(),
  model: z.string().optional(),
  /** For a model call whose request was seen, the names of the tools that it could choose from. */
  offered_tools: z.array(z.string()).optional(),
  /** Its own tokens and cost, never a roll-up, so that a sum over steps counts each once. */
  usage: usageSchema.optional(),
  cost_usd: z.number().optional(),
});
export type Step = z.infer<typeof stepSchema>;

export const messageSchema = z.object({ role: z.enum(['system', 'user', 'assistant']), content: z.string() });
export type Message = z.infer<typeof messageSchema>;

export const traceSchema = z.object({
  version: z.literal(TRACE_VERSION),
  /** What was said up to the final answer, which it leaves out. Tool traffic is in `steps`. */
  conversation: z.array(messageSchema),
  /** The final answer, or null where there was none. */
  output: z.string().nullable(),
  /** A tree, flattened in order of start. */
  steps: z.array(stepSchema),
  /** `partial`: steps are visibly missing. `unknown`: nothing was recorded, so empty `steps` prove nothing. */
  coverage: z.enum(['complete', 'partial', 'unknown']),
  /** Why the coverage is not complete, as a sentence for the user. */
  coverage_note: z.string().optional(),
  /** What this way of recording cannot see, even when it is complete. */
  blind_to: z.array(z.enum(['retrievals', 'tool_status', 'model_calls'])).optional(),
  /** Totals for the whole trace. Whoever builds a trace fills them in, from the steps or from the agent's report. */
  usage: usageSchema.optional(),
  cost_usd: z.number().optional(),
  latency_ms: z.number().optional(),
  /** The model that `usage` is priced by where the steps name none. */
  model: z.string().optional(),
  /** ISO 8601. */
  started_at: z.string().optional(),
  /** Why the agent gave no answer, where it broke. */
  error: z.string().optional(),
  /** What the end user thought of it. */
  feedback: z.object({ rating: z.enum(['up', 'down']).optional(), comment: z.string().optional() }).optional(),
  /** For an imported trace: where it came from, and what its source recorded beside it. */
  source: z.object({ format: z.string(), id: z.string(), metadata: parsedObject.optional() }).optional(),
  /** Set where secrets were replaced before it was stored. */
  redacted: z.boolean().optional(),
});
export type Trace = z.infer<typeof traceSchema>;

/** What stands in stored text where a secret was. */
export const REDACTED = '[redacted]';
