import * as z from 'zod';
import { parsedJson } from '../util/json';
import { usageSchema } from './trace';

export const STATUSES = ['pass', 'fail', 'error', 'ungraded'] as const;
export const statusSchema = z.enum(STATUSES);
export type Status = z.infer<typeof statusSchema>;

/** A line of YAML. `file` is a project path, and lines count from 1. */
export const locationSchema = z.object({ file: z.string(), line: z.number() });
export type Location = z.infer<typeof locationSchema>;

/** The place in a trace that decided a verdict. With no `step`, a quote is from the answer or the conversation. */
export const evidenceSchema = z.object({
  step: z.number().optional(),
  /** The turn of the conversation, from 1, where a check read that turn alone. */
  turn: z.number().optional(),
  /** Where it was found, spelt exactly as the trace has it. */
  quote: z.string().optional(),
  /** A judge's quote that occurs nowhere in the trace. */
  unverified: z.boolean().optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

/** One assertion of `correctness`, or one criterion of `rubric`. */
export const findingSchema = z.object({
  /** `a1`, `a2`, ..., or the criterion's name. */
  id: z.string(),
  text: z.string(),
  pattern: z.enum(['plain', 'bonus', 'either', 'conditional', 'asks', 'forbidden', 'criterion']),
  /** The judge's own word, such as `met` or `contradicted`, or a criterion's mark. */
  verdict: z.string(),
  met: z.boolean(),
  reason: z.string(),
  evidence: z.array(evidenceSchema),
  at: locationSchema.optional(),
});
export type Finding = z.infer<typeof findingSchema>;

/** One of the judge's votes. A broken one has an `error` and no score. */
export const sampleSchema = z.object({
  score: z.number().nullable(),
  reason: z.string().optional(),
  findings: z.array(findingSchema).optional(),
  error: z.string().optional(),
  cached: z.boolean().optional(),
});
export type Sample = z.infer<typeof sampleSchema>;

export const verdictSchema = z.object({
  /** A check's key, or an evaluator's name. */
  evaluator: z.string(),
  /** What decided it. `imported` is a verdict that came with a trace file. */
  by: z.enum(['check', 'judge', 'code', 'imported']),
  status: statusSchema,
  score: z.number().nullable(),
  reason: z.string(),
  /** False where it is shown but decides nothing. */
  gate: z.boolean().optional(),
  threshold: z.number().optional(),
  at: locationSchema.optional(),
  evidence: z.array(evidenceSchema).optional(),
  /** Set together, where a diff of the two helps. */
  expected: z.string().optional(),
  actual: z.string().optional(),
  findings: z.array(findingSchema).optional(),
  samples: z.array(sampleSchema).optional(),
  /** Caveats, such as what was cut from the trace to fit the judge. */
  notes: z.array(z.string()).optional(),
  /** What judging spent, apart from the agent. */
  usage: usageSchema.optional(),
  cost_usd: z.number().optional(),
});
export type Verdict = z.infer<typeof verdictSchema>;

/** A judge's raw request, and its raw reply for each sample. */
export const exchangeSchema = z.object({ evaluator: z.string(), request: parsedJson, replies: z.array(z.string()) });
export type Exchange = z.infer<typeof exchangeSchema>;
