import * as z from 'zod';
import type { Trace } from '../trace/trace';
import type { Evidence, Finding } from '../trace/verdict';
import type { EvaluatorUse, Grading } from './grading';
import type { Outcome } from './outcome';

/** One valid reply of a judge, with the score that code gave it. */
export interface Vote {
  score: number;
  reason: string;
  findings?: Finding[];
  evidence?: Evidence[];
  /** Set where steps that the judge did not see could take the score below the threshold. It says which. */
  doubt?: string;
}

/** What to ask a judge, and how to score what it says. */
export interface Question<Reply = unknown> {
  instructions: string;
  /** Whether the judge is shown the steps, or the conversation and the answer alone. */
  showsSteps: boolean;
  /** It can be answered for a trace that has no final answer. */
  stepsOnly?: boolean;
  /** It asks that something never happened, so a pass needs the whole trajectory. */
  needsAllSteps?: boolean;
  /** Where the answer is held against the steps: why a low mark may be the recording's fault, and so is no fail. */
  unseenEvidence?: (trace: Trace) => string | undefined;
  /** What to ask, or to conclude, where steps are missing from the record. `gap` says why they are. */
  withGap?(gap: string): Question<Reply> | Outcome;
  threshold: number;
  reply: z.ZodType<Reply>;
  score(reply: Reply, locate: (quotes: string[]) => Evidence[]): Vote;
}

interface Described<Options> {
  key: string;
  description: string;
  /** A list item in YAML, without its dash. */
  example: string;
  /** The same in LSP snippet syntax. */
  snippet: string;
  /** The map of its settings. It may be used by its bare name where this accepts an empty one. */
  schema: z.ZodType<Options>;
}

export interface JudgeDefinition<Options = unknown> extends Described<Options> {
  kind: 'judge';
  /** Whether a case gives it anything to grade. Where it does not, there is no verdict. */
  appliesTo?(grading: Grading): boolean;
  /** An outcome where the judge need not be asked. */
  ask(options: Options, trace: Trace, grading: Grading): Question | Outcome;
}

export interface CodeDefinition<Options = unknown> extends Described<Options> {
  kind: 'code';
  /** Absent where the code is the user's. */
  grade?(options: Options, trace: Trace, grading: Grading): Outcome;
}

export type EvaluatorDefinition = JudgeDefinition | CodeDefinition;

/** Forgets the type of the settings, which the suite's parser has checked against `schema`. */
export function defineEvaluator<Options>(
  definition: JudgeDefinition<Options> | CodeDefinition<Options>,
): EvaluatorDefinition {
  return definition;
}

export const gate = z.boolean().optional().describe('With false, the verdict is shown but decides nothing.');

export function threshold(usual: number, least = 0, most = 1) {
  const description = `The lowest score that passes, from ${least} to ${most}. The default is ${usual}.`;
  return z.number().min(least).max(most).optional().describe(description);
}

export const judgeOptions = {
  model: z.string().min(1).optional().describe("Another model at the judge's endpoint, for this evaluator alone."),
  gate,
};

/** What its verdict is called. A case's evaluator replaces the suite's of the same name. */
export function evaluatorName({ key, options }: Pick<EvaluatorUse, 'key' | 'options'>): string {
  return typeof options.name === 'string' ? options.name : key;
}
