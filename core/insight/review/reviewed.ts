import * as z from 'zod';
import { UNSEEN } from '../../evaluators/assertion-patterns';
import type { Attempt } from '../../store/records';
import type { FailureRoute, Side } from '../../store/review-records';
import { keyOf, type ResultKey } from '../../trace/result-key';
import type { Finding, Verdict } from '../../trace/verdict';

export const ROUTES: Record<FailureRoute, string> = {
  agent: "The agent's prompt, tools or model are at fault",
  data: 'Its sources are wrong, stale or missing',
  test: 'The case or its grading is wrong',
};
export const failureRouteSchema = z.enum(['agent', 'data', 'test'] satisfies FailureRoute[]);

export const LONGEST_NOTE = 4000;
const note = z.string().max(LONGEST_NOTE).optional();

/** A field that is left out stays as it is, and null clears it. */
export const triageChangeSchema = z.object({
  route: failureRouteSchema.nullish(),
  label: z.string().nullish(),
  note,
});
export type TriageChange = z.infer<typeof triageChangeSchema>;

/** With no `finding`, it is about the evaluator's verdict as a whole. */
export const markChangeSchema = z.object({
  evaluator: z.string(),
  finding: z.string().optional(),
  human: z.enum(['pass', 'fail']).nullable(),
  note,
});
export type MarkChange = z.infer<typeof markChangeSchema>;

export interface Triage {
  route?: FailureRoute;
  label?: string;
  note?: string;
}

export interface Suggestion {
  label: string;
  reason: string;
  by: 'checks' | 'judge';
}

/** One thing that a judge decided, and that a person can decide too. */
export interface Item {
  verdict: Verdict;
  finding?: Finding;
  /** Null where the judge gave no verdict. */
  judge: Side | null;
  /** A verdict that is made of assertions is reviewed through them, and as a whole only at will. */
  required: boolean;
}

export interface ItemReview {
  evaluator: string;
  finding?: string;
  assertion?: string;
  judge: Side | null;
  human: Side;
  note?: string;
}

/** What people have said about one attempt of a run. */
export interface AttemptReview {
  /** From `attemptKey`. */
  attempt: string;
  triage?: Triage;
  /** The judge's, where it was asked for one. */
  suggestion?: Suggestion;
  marks: ItemReview[];
  /** Every required item has a mark, or where there is none, it was triaged. */
  done: boolean;
  /** Its text is in the committed file. */
  shared: boolean;
}

export function attemptKey(attempt: ResultKey & Pick<Attempt, 'attempt'>): string {
  return keyOf(attempt) + attempt.attempt;
}

export function byAttempt(reviews: readonly AttemptReview[]): Map<string, AttemptReview> {
  return new Map(reviews.map((review) => [review.attempt, review]));
}

function sideOf({ status }: Pick<Verdict, 'status'>): Side | null {
  return status === 'pass' || status === 'fail' ? status : null;
}

export function itemsOf(verdicts: readonly Verdict[]): Item[] {
  return verdicts
    .filter(({ by, status }) => by === 'judge' && status !== 'ungraded')
    .flatMap((verdict): Item[] => {
      const { findings = [] } = verdict;
      return [
        ...findings.map((finding): Item => ({
          verdict,
          finding,
          judge: finding.met ? 'pass' : finding.verdict === UNSEEN ? null : 'fail',
          required: true,
        })),
        { verdict, judge: sideOf(verdict), required: findings.length === 0 },
      ];
    });
}

export function markOn({ verdict, finding }: Item, review: AttemptReview | undefined): ItemReview | undefined {
  return review?.marks.find((mark) => mark.evaluator === verdict.evaluator && mark.finding === finding?.id);
}

export const isOverride = ({ judge, human }: Pick<ItemReview, 'judge' | 'human'>) => judge !== null && judge !== human;
