import * as z from 'zod';
import { DEFAULT_EVALUATOR } from '../suite/schema/suite';
import { turnsOf, type Inputs, type Suite } from '../suite/suite';
import { resultKeySchema } from '../trace/result-key';
import { parsedObject } from '../util/json';
import { overlap, wordsOf } from '../util/similarity';

export const DEFAULT_VARIANTS = 3;
const DUPLICATE_OVERLAP = 0.8;

export const draftRequestSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('trace'), run: z.string(), key: resultKeySchema, attempt: z.number().optional() }),
  z.object({ kind: z.literal('variants'), case: z.string(), distractor: z.string(), count: z.number() }),
]);
export type DraftRequest = z.infer<typeof draftRequestSchema>;

export const draftSchema = z.object({
  /** Each as the object that its YAML should read as. */
  cases: z.array(parsedObject),
  /** What is amiss. One about a single case starts with its id. */
  warnings: z.array(z.string()),
  /** What the user should do before relying on them. */
  advice: z.string(),
});
export type Draft = z.infer<typeof draftSchema>;

/** A warning where a case of the suite asks nearly the same. */
export function duplicateWarning(suite: Suite, id: string, inputs: Inputs, except?: string): string[] {
  const said = (each: Inputs) => turnsOf(each).join('\n') || JSON.stringify(each);
  const text = said(inputs);
  const words = wordsOf(text);
  const twin = suite.cases.find(
    (each) =>
      said(each.inputs) === text ||
      (each.id !== except && overlap(words, wordsOf(said(each.inputs))) >= DUPLICATE_OVERLAP),
  );
  return twin ? [`${id} asks nearly the same as ${twin.id} (${twin.at.file}:${twin.at.line}).`] : [];
}

/** Without the evaluator that reads assertions, a case would pass whatever they demand. */
export function assertionReader(suite: Suite): { evaluators?: string[] } {
  return suite.grading.evaluators.some(({ key }) => key === DEFAULT_EVALUATOR)
    ? {}
    : { evaluators: [DEFAULT_EVALUATOR] };
}

/** How to write assertions, for a model that drafts them. */
export const ASSERTION_GUIDE =
  'An assertion is one short sentence in the present tense, with no subject, that says what a good final answer does, ' +
  'such as "States that the deposit is refundable". Put the most important first, and write at most four. ' +
  'Write "X OR Y" where either is enough, and start with "Bonus: " where it is optional. ' +
  'Name a fact or a figure only if the data shows it to be true.';

export const sentences = z.array(z.string().trim().min(1));
