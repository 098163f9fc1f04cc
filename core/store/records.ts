import * as z from 'zod';
import { resultKeySchema } from '../trace/result-key';
import { MAX_REPEATS, PASS_RULES, type Summary } from '../trace/status';
import { traceSchema, usageSchema } from '../trace/trace';
import { exchangeSchema, statusSchema, verdictSchema, type Status } from '../trace/verdict';
import { parsedObject } from '../util/json';

export const STORE_VERSION = 1;

const descriptions = z.record(z.string(), z.string());

export const suiteRecordSchema = z.object({
  /** The suite's project path. For an import, the trace file's. */
  file: z.string(),
  name: z.string(),
  target_fingerprint: z.string().optional(),
  judge_fingerprint: z.string().optional(),
  /** Of the suite's `judge` before `${env:NAME}` is expanded, which the editor can compare as the user types. */
  written_judge_fingerprint: z.string().optional(),
  /** The same of the `target` that made the traces, and of each matrix entry. */
  written_target_fingerprint: z.string().optional(),
  written_entry_fingerprints: z.array(z.string()).optional(),
  judge_model: z.string().optional(),
  traits: descriptions,
  distractors: descriptions,
  failure_labels: descriptions,
  handoff_tools: z.array(z.string()),
});
export type SuiteRecord = z.infer<typeof suiteRecordSchema>;

/** run.json, written once. */
export const headerSchema = z.object({
  version: z.literal(STORE_VERSION),
  id: z.string(),
  kind: z.enum(['run', 'grade', 'import', 'merge']),
  created_at: z.string(),
  /** For a re-grade, when its traces were made. That, not `created_at`, says which agent they show. */
  ran_at: z.string().optional(),
  tags: z.array(z.string()),
  git: z.object({ commit: z.string(), branch: z.string().optional(), dirty: z.boolean() }).optional(),
  /** `plan` is the fingerprint of the whole selection, which every shard of one run shares. */
  shard: z.object({ index: z.number(), count: z.number(), plan: z.string() }).optional(),
  /** Where only some of its suites' results were selected, the fingerprint of their keys. */
  selection: z.string().optional(),
  /** Of its results' keys, inputs, grading and repeats. Pass rates are of one test only where it is equal. */
  cases_fingerprint: z.string().optional(),
  /** The case, where it has just one, which is then its name. */
  only_case: z.string().optional(),
  /** The repeats of each result, where they are the same for all and more than one. */
  repeats: z.number().optional(),
  /** The runs that it was graded, retried or merged from. */
  parents: z.array(z.string()).optional(),
  /** Its traces came from a file, not from a target, so their text may be private. */
  imported: z.boolean().optional(),
  /** The suite that imported traces were graded by. */
  graded_by: z.string().optional(),
  suites: z.array(suiteRecordSchema),
});
export type RunHeader = z.infer<typeof headerSchema>;

/** A line of plan.jsonl: a result that the run is to have. */
export const plannedSchema = resultKeySchema.extend({
  /** Absent in an import, which has as many attempts as its file held. */
  repeats: z.int().min(1).max(MAX_REPEATS).optional(),
  pass_if: z.enum(PASS_RULES),
  /** The case's line in its suite. Absent where there is no case. */
  line: z.number().optional(),
  /** The start of the first user message. */
  question: z.string(),
  inputs_fingerprint: z.string().optional(),
  grading_fingerprint: z.string().optional(),
  traits: z.array(z.string()),
  distractors: z.array(z.string()),
  tags: z.array(z.string()),
  source: z.string().optional(),
});
export type Planned = z.infer<typeof plannedSchema>;

/** A trace in figures, so that reports need not open its body. An absent figure is unknown. */
export const statsSchema = z.object({
  /** The agent gave a final answer and did not break. */
  completed: z.boolean(),
  broke: z.boolean().optional(),
  turns: z.number(),
  /** Heuristics about the user, set only where they hold. */
  rephrased: z.boolean().optional(),
  abandoned: z.boolean().optional(),
  latency_ms: z.number().optional(),
  usage: usageSchema.optional(),
  cost_usd: z.number().optional(),
  /** Absent unless the whole trajectory was seen. */
  trajectory: z
    .object({
      steps: z.number(),
      tools: z.array(z.object({ name: z.string(), calls: z.number(), failed: z.number() })),
      /** Calls that repeat an earlier one with the same arguments. */
      repeated_calls: z.number(),
      retry_storm: z.boolean(),
      /** Calls to a tool with a declared schema, and those of them whose arguments break it. */
      validated_calls: z.number(),
      invalid_calls: z.number(),
    })
    .optional(),
  feedback: z.enum(['up', 'down']).optional(),
});
export type Stats = z.infer<typeof statsSchema>;

export const verdictSummarySchema = verdictSchema
  .pick({ evaluator: true, by: true, status: true, score: true, reason: true, gate: true, threshold: true, at: true })
  .extend({
    /** The judge's samples disagreed. */
    split: z.boolean().optional(),
    /** The judge quoted something that is not in the trace. */
    unverified: z.boolean().optional(),
  });
export type VerdictSummary = z.infer<typeof verdictSummarySchema>;

/** A line of attempts.jsonl. */
export const attemptSchema = resultKeySchema.extend({
  /** From 1. */
  attempt: z.number(),
  status: statusSchema,
  /** The start of the answer. */
  preview: z.string().nullable(),
  /** Where a judge read the answer. Attempts with the same one may share its verdict. */
  answer_fingerprint: z.string().optional(),
  verdicts: z.array(verdictSummarySchema),
  stats: statsSchema,
  judge_usage: usageSchema.optional(),
  judge_cost_usd: z.number().optional(),
  /** The offset and length, in bytes, of its line in bodies.jsonl. */
  body: z.tuple([z.int().min(0), z.int().min(0)]),
});
export type Attempt = z.infer<typeof attemptSchema>;

/** A line of bodies.jsonl. A target that broke has one verdict, `target`, with the status `error`. */
export const bodySchema = z.object({
  /** The case as it was, where there was one. */
  case: z.object({ inputs: parsedObject, goal: z.string().optional(), config: parsedObject.optional() }).optional(),
  trace: traceSchema,
  verdicts: z.array(verdictSchema),
  exchanges: z.array(exchangeSchema).optional(),
  /** What the agent printed. */
  log: z.string().optional(),
  /** The last few cases that its worker had served, whose state it may have met. */
  served_before: z.array(z.string()).optional(),
});
export type Body = z.infer<typeof bodySchema>;

/** end.json, written when the writer stops. A run that is under way, or was killed, has none. */
export const endSchema = z.object({
  ended_at: z.string(),
  outcome: z.enum(['finished', 'cancelled', 'stopped']),
  summary: z.object({
    total: z.number(),
    pass: z.number(),
    fail: z.number(),
    error: z.number(),
    ungraded: z.number(),
    pass_rate: z.number().nullable(),
  }),
});
export type RunEnd = z.infer<typeof endSchema>;

/** One case and matrix entry, with its attempts folded. */
export interface Result extends Planned {
  status: Status;
  /** In order. Fewer than `repeats` where the run was cut short. */
  attempts: Attempt[];
  /** The attempt that stands for the result: the first with its status. */
  shown?: Attempt;
  /** Some attempts passed and some failed. */
  flaky: boolean;
}

/** A run as lists show it. */
export interface RunInfo {
  header: RunHeader;
  folder: string;
  state: RunEnd['outcome'] | 'running' | 'interrupted';
  summary: Summary;
}

export interface Run extends RunInfo {
  /** In the order of the plan. */
  results: Result[];
  /** What could not be read, as sentences for the user. */
  damage: string[];
}
