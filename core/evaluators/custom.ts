import * as z from 'zod';
import { parsedJson } from '../util/json';
import { defineEvaluator, gate } from './evaluator';

export const CUSTOM_THRESHOLD = 1;
export const CUSTOM_TIMEOUT_MS = 30_000;

const path = z.string().min(1).meta({ role: 'path', description: 'The file, relative to this one.' });

const schema = z
  .strictObject({
    name: z.string().min(1).describe('What its verdict is called.'),
    module: z
      .strictObject({ path, export: z.string().optional().describe('The exported function, if not the default one.') })
      .optional()
      .describe('A JavaScript or TypeScript function from case and trace to verdict.'),
    python: z
      .strictObject({ path, function: z.string().describe('The function, sync or async.') })
      .optional()
      .describe('A Python function from case and trace to verdict.'),
    command: z
      .array(z.string())
      .min(1)
      .optional()
      .describe('A program and its arguments. It gets the case and the trace as JSON on stdin and replies on stdout.'),
    options: z.record(z.string(), parsedJson).optional().describe('Your own settings, passed on as they are.'),
    threshold: z
      .number()
      .optional()
      .describe(`The lowest score that passes, where it returns a score alone. The default is ${CUSTOM_THRESHOLD}.`),
    timeout_ms: z
      .int()
      .positive()
      .max(2 ** 31 - 1)
      .optional()
      .describe(`How long it may take before it is killed. The default is ${CUSTOM_TIMEOUT_MS}.`),
    gate,
  })
  .refine(({ module, python, command }) => [module, python, command].filter(Boolean).length === 1, {
    error: 'A custom evaluator needs exactly one of module, python, command.',
  });
export type CustomSettings = z.infer<typeof schema>;

export const custom = defineEvaluator({
  key: 'custom',
  kind: 'code',
  description: 'Your own code, from case and trace to verdict. It runs in a process of its own, under a time limit.',
  example: 'custom: { name: cites_source, module: { path: cites-source.mjs } }',
  snippet: 'custom: { name: ${1:name}, module: { path: ${2:evaluator.mjs} } }',
  schema,
});
