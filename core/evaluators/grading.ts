import * as z from 'zod';
import { endpointSchema } from '../model/endpoint';
import type { Location } from '../trace/verdict';
import { parsedJson, type Json, type JsonObject } from '../util/json';

export const judgeSchema = endpointSchema.extend({
  samples: z
    .int()
    .min(1)
    .max(9)
    .refine((count) => count % 2 === 1, 'Must be odd, so that the samples have a median.')
    .optional()
    .describe('How many votes the median is taken over. The default is 3.'),
  timeout_ms: z.int().positive().optional().describe('How long one request may take. The default is 120000.'),
  max_trace_chars: z
    .int()
    .min(1000)
    .optional()
    .describe('The most of a trace that the judge is shown. The default is 100000, or 8000 for Ollama.'),
});
export type JudgeSettings = z.infer<typeof judgeSchema>;

export const toolSchema = z.strictObject({
  description: z.string().optional().describe('What the tool does.'),
  parameters: z
    .record(z.string(), parsedJson)
    .optional()
    .meta({ role: 'json-schema', description: 'The JSON Schema of its arguments.' }),
});
export type Tool = z.infer<typeof toolSchema>;

export const priceSchema = z.strictObject({
  input: z.number().min(0).describe('US dollars per million input tokens.'),
  output: z.number().min(0).describe('US dollars per million output tokens.'),
  cached_input: z.number().min(0).optional().describe('US dollars per million cached input tokens.'),
});
export type Price = z.infer<typeof priceSchema>;

export interface CheckUse {
  key: string;
  /** The value as written, which the check's schema has accepted. */
  options: Json;
  at: Location;
}

export interface EvaluatorUse {
  /** The evaluator's key in the catalog. */
  key: string;
  /** The settings as written, which its schema has accepted. Empty for a bare name. */
  options: JsonObject;
  /** For the default evaluator, the case's own line. Paths in `options` start from this file's folder. */
  at: Location;
}

export interface Assertion {
  text: string;
  /** It came from `forbidden`. */
  forbidden: boolean;
  at: Location;
}

/** Everything that decides a case's verdicts, with the defaults and the suite's settings folded in. */
export interface Grading {
  checks: CheckUse[];
  /** In file order, with the forbidden ones last. */
  assertions: Assertion[];
  evaluators: EvaluatorUse[];
  judge?: JudgeSettings;
  judgeWhen: 'always' | 'checks_pass';
  tools: Record<string, Tool>;
  prices: Record<string, Price>;
}
