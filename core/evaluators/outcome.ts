import type { Verdict } from '../trace/verdict';

/** What a check or an evaluator finds. The grader adds who found it, and the YAML line. */
export type Outcome = Omit<Verdict, 'evaluator' | 'by' | 'at' | 'gate'>;
type Details = Partial<Omit<Outcome, 'status' | 'reason'>>;

export const pass = (reason: string, details?: Details): Outcome => ({ status: 'pass', score: 1, reason, ...details });
export const fail = (reason: string, details?: Details): Outcome => ({ status: 'fail', score: 0, reason, ...details });

export function ungraded(reason: string, details?: Details): Outcome {
  return { status: 'ungraded', score: null, reason, ...details };
}

export function broken(reason: string, details?: Details): Outcome {
  return { status: 'error', score: null, reason, ...details };
}

/** Scores are rounded first, so that 0.4 + 0.3 + 0.3 reaches 1. */
export function roundScore(score: number): number {
  return Number(score.toFixed(9));
}

export function scored(score: number, threshold: number, reason: string, details?: Details): Outcome {
  const rounded = roundScore(score);
  return { status: rounded >= threshold ? 'pass' : 'fail', score: rounded, threshold, reason, ...details };
}

/** The outcome of grading one turn of a conversation, which says so and points there. */
export function ofTurn(turn: number, { reason, evidence = [], ...outcome }: Outcome): Outcome {
  const places = evidence.length > 0 ? evidence : [{}];
  return { ...outcome, reason: `Turn ${turn}: ${reason}`, evidence: places.map((place) => ({ ...place, turn })) };
}
