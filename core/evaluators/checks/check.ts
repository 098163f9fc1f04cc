import * as z from 'zod';
import type { Step, Trace } from '../../trace/trace';
import { oneLine } from '../../util/format';
import type { JsonObject } from '../../util/json';
import type { Grading } from '../grading';
import type { Outcome } from '../outcome';

export interface CheckContext extends Pick<Grading, 'tools' | 'prices'> {
  trace: Trace;
  /** The case's inputs, where there is a case. */
  inputs?: JsonObject;
  /** Runs a user's pattern or schema, named by `source`, and throws where it takes too long. */
  limit: <Result>(source: string, work: () => Result) => Result;
}

export interface CheckDefinition<Options = unknown> {
  key: string;
  kind: 'answer' | 'tools' | 'budget';
  description: string;
  /** A list item in YAML, without its dash. */
  example: string;
  /** The same in LSP snippet syntax. */
  snippet: string;
  schema: z.ZodType<Options>;
  grade(options: Options, context: CheckContext): Outcome;
}

/** Forgets the type of the options, which the suite's parser has checked against `schema`. */
export function defineCheck<Options>(definition: CheckDefinition<Options>): CheckDefinition {
  return definition;
}

export const flag = z.literal(true).describe('Turns the check on. To turn it off, remove it.');

export function quoted(text: string): string {
  return `"${oneLine(text, 100)}"`;
}

export function atSteps(steps: readonly Step[]): Pick<Outcome, 'evidence'> {
  return { evidence: steps.slice(0, 50).map(({ id }) => ({ step: id })) };
}
