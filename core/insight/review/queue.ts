import * as z from 'zod';
import type { Attempt, Run, VerdictSummary } from '../../store/records';
import type { Mark } from '../../store/review-records';
import { keyOnly, type ResultKey } from '../../trace/result-key';
import type { Status } from '../../trace/verdict';
import { oneLine } from '../../util/format';
import { attemptsOf, isDecided } from '../results';
import { attemptKey, byAttempt, isOverride, type AttemptReview } from './reviewed';

export const DEFAULT_SAMPLE = 0.05;

/** The seed is the run's id unless one is given, so that each run has other cases read. */
export const samplingSchema = z.object({ sample: z.number().min(0).max(1).optional(), seed: z.string().optional() });
export type Sampling = z.infer<typeof samplingSchema>;

export const QUEUE_REASONS = {
  sample: 'random sample',
  split: "judge's samples disagree",
  near_threshold: 'score near the threshold',
  unverified_quote: 'unverified quote',
  error: 'error',
  negative_feedback: 'negative feedback',
};
export type QueueReason = keyof typeof QUEUE_REASONS;

export interface QueueEntry extends ResultKey {
  attempt: number;
  status: Status;
  question: string;
  reasons: QueueReason[];
  done: boolean;
  overrides: number;
}

/** One step of a judge's scale: from 1 to 0.7 in `correctness`, or a mark of 1 to 5 as a score from 0 to 1. */
const NEAR = 0.3 + 1e-9;
/** A rubric keeps its marks of 1 to 5. */
const NEAR_MARK = 0.5;

/** A top score is the judge at its surest, however high the threshold, and so is a score of 0. */
function isNearThreshold({ score, threshold }: VerdictSummary): boolean {
  if (score === null || threshold === undefined) return false;
  const distance = Math.abs(score - threshold);
  return threshold > 1 ? score < 5 && distance <= NEAR_MARK : score > 0 && score < 1 && distance <= NEAR;
}

const FORCING: [QueueReason, (attempt: Attempt) => boolean | undefined][] = [
  ['split', judgeGave(({ split }) => split)],
  ['near_threshold', judgeGave(isNearThreshold)],
  ['unverified_quote', judgeGave(({ unverified }) => unverified)],
  ['error', ({ stats, verdicts }) => stats.broke || verdicts.some(({ status }) => status === 'error')],
  ['negative_feedback', ({ stats }) => stats.feedback === 'down'],
];

function judgeGave(test: (verdict: VerdictSummary) => boolean | undefined): (attempt: Attempt) => boolean {
  const fits = (verdict: VerdictSummary) => verdict.by === 'judge' && test(verdict);
  return ({ verdicts }) => verdicts.some(fits);
}

const forcedBy = (attempt: Attempt) => FORCING.filter(([, holds]) => holds(attempt)).map(([reason]) => reason);

/** FNV-1a with MurmurHash3's last mix, as ids that differ in one digit must get unrelated lots. Browsers run it too. */
function lotOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

const lastDraws = new WeakMap<Run, { seed: string; drawn: Attempt[] }>();

/** Drawn from all judged attempts, forced or not and reviewed or not: leaving any out would bias it. */
function drawSample(run: Run, { sample = DEFAULT_SAMPLE, seed = run.header.id }: Sampling): Attempt[] {
  let last = lastDraws.get(run);
  if (last?.seed !== seed) {
    const drawn = attemptsOf(run.results)
      .filter(judgeGave(isDecided))
      .map((attempt) => ({ attempt, lot: lotOf(`${seed}\n${attemptKey(attempt)}`) }))
      .sort((a, b) => a.lot - b.lot)
      .map(({ attempt }) => attempt);
    lastDraws.set(run, (last = { seed, drawn }));
  }
  return last.drawn.slice(0, Math.ceil(last.drawn.length * sample - 1e-9));
}

/** The sample comes first, in the order drawn, so that it is still a random one if the reviewer stops half way. */
export function queueOf(run: Run, reviews: readonly AttemptReview[], sampling: Sampling): QueueEntry[] {
  const reviewed = byAttempt(reviews);
  const places = new Map(drawSample(run, sampling).map((attempt, place) => [attempt, place]));
  const placed: { entry: QueueEntry; place: number }[] = [];
  for (const { attempts, question } of run.results) {
    for (const each of attempts) {
      const reasons: QueueReason[] = places.has(each) ? ['sample', ...forcedBy(each)] : forcedBy(each);
      if (reasons.length === 0) continue;
      const { attempt, status } = each;
      const { done = false, marks = [] } = reviewed.get(attemptKey(each)) ?? {};
      const overrides = marks.filter(isOverride).length;
      const entry = { ...keyOnly(each), attempt, status, question: oneLine(question, 200), reasons, done, overrides };
      placed.push({ entry, place: places.get(each) ?? places.size });
    }
  }
  return placed.sort((a, b) => a.place - b.place).map(({ entry }) => entry);
}

export function sourceOf(run: Run, attempt: Attempt, sampling: Sampling): Mark['source'] {
  const key = attemptKey(attempt);
  if (drawSample(run, sampling).some((drawn) => attemptKey(drawn) === key)) return 'sample';
  return forcedBy(attempt).length > 0 ? 'forced' : 'picked';
}
