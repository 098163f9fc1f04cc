import type { Run } from '../../store/records';
import { failureMapOf, failuresOf } from './failures';
import { queueOf } from './queue';
import type { AttemptReview } from './reviewed';

/** What the overview shows of a run's failures and its queue. */
export function reviewSummaryOf(run: Run, reviews: readonly AttemptReview[]) {
  const queue = queueOf(run, reviews, {});
  return {
    map: failureMapOf(failuresOf(run, reviews)),
    queue: { count: queue.length, done: queue.filter(({ done }) => done).length },
    isJudged: queue.some(({ reasons }) => reasons.includes('sample')),
  };
}

export type ReviewSummary = ReturnType<typeof reviewSummaryOf>;
