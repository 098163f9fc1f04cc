import * as z from 'zod';
import { CHECKS, EVALUATORS } from '../../evaluators/catalog';
import { judgeSchema, priceSchema, toolSchema } from '../../evaluators/grading';
import { PASS_RULES } from '../../trace/status';
import type { JsonObject } from '../../util/json';
import { shapeOf, type Shape } from './shape';
import { targetSchema } from './target';

export const DEFAULT_EVALUATOR = 'correctness';
export const DEFAULTS = { repeats: 1, pass_if: 'majority', timeout_ms: 120_000 } as const;
const SOURCES = ['customer', 'production', 'synthetic', 'regression', 'authored'] as const;

const name = z.string().min(1);
const sentence = z.string().regex(/\S/, 'An assertion must not be blank.');

/** A map with exactly one key, which is that of a definition. */
function oneOf(definitions: Iterable<{ key: string; description: string; schema: z.ZodType }>, noun: string) {
  const fields = [...definitions].map(({ key, description, schema }) => [key, schema.optional().describe(description)]);
  return z
    .strictObject(Object.fromEntries(fields) as Record<string, z.ZodOptional>)
    .refine((map) => Object.keys(map).length === 1, {
      error: `Write one ${noun} in each list item, with its own dash, and indent its options under it.`,
    })
    .meta({ minProperties: 1, maxProperties: 1 });
}

const checkSchema = oneOf(CHECKS.values(), 'check').meta({ role: 'check' });

const bareEvaluator = z
  .enum([...EVALUATORS.keys()])
  .refine((key) => EVALUATORS.get(key)?.schema.safeParse({}).success, {
    error: ({ input }) => `"${String(input)}" needs settings, as in: ${EVALUATORS.get(String(input))?.example}`,
  });
const evaluatorSchema = z.union([bareEvaluator, oneOf(EVALUATORS.values(), 'evaluator')]).meta({ role: 'evaluator' });

const inputsSchema = z
  .looseObject({
    query: z.string().optional().describe('What the user says.'),
    turns: z.array(z.string()).min(1).optional().describe('Several messages of the user, sent one after another.'),
  })
  .refine(({ query, turns }) => query === undefined || turns === undefined, 'Give "query" or "turns", not both.')
  .refine((inputs) => Object.keys(inputs).length > 0, '"inputs" needs "query", "turns" or keys of your own.');

const outputsSchema = z.strictObject({
  assertions: z
    .array(sentence.meta({ role: 'assertion' }))
    .optional()
    .describe('What a good answer does, in English, for the judge. The first that is no bonus is the primary one.'),
  forbidden: z
    .array(sentence.meta({ role: 'forbidden' }))
    .optional()
    .describe('What the answer must not do, in English, for the judge.'),
  checks: z.array(checkSchema).optional().describe("What code decides. They add to the suite's."),
  evaluators: z
    .array(evaluatorSchema)
    .optional()
    .describe("Evaluators for this case. They add to the suite's, and replace one of the same name."),
});

const metadataSchema = z.strictObject({
  traits: z
    .array(name.meta({ role: 'trait' }))
    .optional()
    .describe('The capabilities under test.'),
  distractors: z
    .array(name.meta({ role: 'distractor' }))
    .optional()
    .describe('The traps that make the case hard.'),
  goal: z.string().optional().describe('Why the case exists, for the person who sees it fail.'),
  source: z.enum(SOURCES).optional().describe('Where the case came from.'),
  tags: z
    .array(name.meta({ role: 'tag' }))
    .optional()
    .describe('Free labels, to select cases by.'),
  from_trace: z
    .string()
    .optional()
    .describe('The stored trace that the case was made from, as RUN/TRACE, with #N for a later attempt.'),
});

const caseSchema = z
  .strictObject({
    id: z
      .string()
      .regex(/^\S(.*\S)?$/, 'An id must be one line, with no space at either end.')
      .describe('Names the case in results. It is unique in its suite.'),
    inputs: inputsSchema.describe('What the agent gets. Keys of your own go to the target as they are.'),
    outputs: outputsSchema.optional().describe('What is expected. The agent never sees it.'),
    metadata: metadataSchema.optional().describe('What the case is about. Changing it leaves results valid.'),
  })
  .meta({ role: 'case' });

const descriptions = z.record(z.string(), z.string().describe('What it means.'));

export const settingsSchema = z.strictObject({
  name: name.optional().describe("The suite's name. The default is that of its file."),
  target: targetSchema.optional().describe('The agent under test. Only running needs it.'),
  judge: judgeSchema.optional().describe('The model that reads assertions. Without one they are ungraded.'),
  judge_when: z
    .enum(['always', 'checks_pass'])
    .optional()
    .describe('With checks_pass, an attempt that a check failed is not sent to the judge. The default is always.'),
  evaluators: z
    .array(evaluatorSchema)
    .optional()
    .describe(`What grades every case besides its checks. The default is [${DEFAULT_EVALUATOR}].`),
  checks: z.array(checkSchema).optional().describe('Checks that apply to every case.'),
  traits: descriptions.optional().meta({ role: 'traits', description: 'Your own traits, each with its meaning.' }),
  distractors: descriptions
    .optional()
    .meta({ role: 'distractors', description: 'Your own distractors, each with its meaning.' }),
  failure_labels: descriptions.optional().describe('Your own labels for triage, each with its meaning.'),
  tools: z
    .record(z.string(), toolSchema)
    .optional()
    .meta({ role: 'tools', description: "The agent's tools by name, for valid_args and for completion." }),
  handoff_tools: z
    .array(name.meta({ role: 'tool-name' }))
    .optional()
    .describe('Tools that pass the conversation to a person.'),
  prices: z.record(z.string(), priceSchema).optional().describe('Prices by model, for traces that report no cost.'),
  run_matrix: z
    .array(z.looseObject({ name: name.describe('Names the entry in results. It is unique in the matrix.') }))
    .optional()
    .describe('Each case runs once for each entry, which the target gets as config. Entries take any further keys.'),
  repeats: z.int().min(1).max(1000).optional().describe(`Attempts at each case. The default is ${DEFAULTS.repeats}.`),
  pass_if: z
    .enum(PASS_RULES)
    .optional()
    .describe(`How many of the repeats must pass. The default is ${DEFAULTS.pass_if}.`),
  timeout_ms: z
    .int()
    .min(1)
    .max(86_400_000)
    .optional()
    .describe(`How long one attempt may take. The default is ${DEFAULTS.timeout_ms}.`),
});
export type Settings = Omit<z.infer<typeof settingsSchema>, 'run_matrix'> & {
  run_matrix?: (JsonObject & { name: string })[];
};

export const caseListSchema = z.array(caseSchema);
export const suiteSchema = settingsSchema.extend({ cases: caseListSchema.optional().describe('The cases.') });

const withShape = (schema: z.ZodType) => ({ schema, shape: shapeOf(schema) });
const ROOTS = { suite: withShape(suiteSchema), list: withShape(caseListSchema), config: withShape(settingsSchema) };

export const caseShape = ROOTS.list.shape.item as Shape;

/** What a file, or a piece of one, holds at its top. */
export function rootOf(kind: 'suite' | 'config', isList: boolean): { schema: z.ZodType; shape: Shape } {
  return ROOTS[kind === 'suite' && isList ? 'list' : kind];
}
