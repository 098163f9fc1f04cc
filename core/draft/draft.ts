import * as z from 'zod';
import { turnsOf, type Inputs, type Suite } from '../suite/suite';
import { parsedObject } from '../util/json';
import { overlap, wordsOf } from '../util/similarity';

const DUPLICATE_OVERLAP = 0.8;

export const draftSchema = z.object({
  /** Each as the object that its YAML should read as. */
  cases: z.array(parsedObject),
  /** What the user should know before keeping them. */
  warnings: z.array(z.string()),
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

/** How to write assertions, for a model that drafts them. */
export const ASSERTION_GUIDE =
  'An assertion is one short sentence in the present tense, with no subject, that says what a good final answer does, ' +
  'such as "States that the deposit is refundable". Put the most important first, and write at most four. ' +
  'Write "X OR Y" where either is enough, and start with "Bonus: " where it is optional. ' +
  'Name a fact or a figure only if the data shows it to be true.';

export const sentences = z.array(z.string().trim().min(1));
