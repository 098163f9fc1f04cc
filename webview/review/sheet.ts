import { hasGoneWrong } from '../../core/insight/results';
import { queueOf, type QueueEntry, type Sampling } from '../../core/insight/review/queue';
import { attemptKey, isOverride, itemsOf, markOn, type Item } from '../../core/insight/review/reviewed';
import { suggestionFor } from '../../core/insight/review/suggest';
import { refOf, type TraceRef } from '../protocol/routes';
import { findStored, type DataSource } from '../protocol/source';

function findReviewed(source: DataSource, ref: TraceRef) {
  const { run, attempt } = findStored(source, ref);
  const key = attemptKey(attempt);
  const reviews = source.reviews(ref.run);
  return { run, attempt, reviews, review: reviews.find((each) => each.attempt === key) };
}

export function triageOf(source: DataSource, ref: TraceRef) {
  const { run, attempt, review } = findReviewed(source, ref);
  const { triage, marks = [], shared = false } = review ?? {};
  const { stats, verdicts } = attempt;
  const isBad = hasGoneWrong(attempt) || stats.feedback === 'down';
  return {
    triage: triage ?? {},
    isWanted: isBad || triage !== undefined || marks.some(({ human }) => human === 'fail'),
    suggestion: suggestionFor(attempt, review),
    labels: source.failureLabels(run, attempt),
    isJudged: verdicts.some((verdict) => verdict.by === 'judge' && verdict.status !== 'ungraded'),
    marked: marks.length,
    overrides: marks.filter(isOverride),
    isPrivate: run.header.imported === true && !shared,
  };
}

function opinionOf({ verdict, finding, judge }: Item) {
  const { reason, evidence = [] } = finding ?? verdict;
  const isInParts = !finding && (verdict.findings ?? []).length > 0;
  return {
    side: judge,
    word: finding?.verdict,
    score: finding ? null : verdict.score,
    reason,
    evidence: isInParts ? [] : evidence,
  };
}

/** What there is to decide about an attempt. While it is `hidden`, nothing that the judge said reaches the page. */
export function sheetOf(
  source: DataSource,
  { ref, sampling, blind }: { ref: TraceRef; sampling: Sampling; blind: boolean },
) {
  const { run, attempt, reviews, review } = findReviewed(source, ref);
  const items = itemsOf(source.body(ref.run, attempt).verdicts);
  // The judge's word on one assertion gives away its view of the others, so all are revealed together.
  const hidden = blind && items.some((item) => item.required && !markOn(item, review));
  const queue = queueOf(run, reviews, sampling);
  const key = attemptKey(attempt);
  const at = queue.findIndex((entry) => attemptKey(entry) === key);
  const refTo = (entry: QueueEntry | undefined) => entry && refOf(ref.run, entry);
  return {
    hidden,
    status: hidden ? undefined : attempt.status,
    reasons: hidden ? [] : (queue[at]?.reasons ?? []),
    items: items.map((item) => {
      const { verdict, finding, required } = item;
      const { human, note } = markOn(item, review) ?? {};
      return {
        ...{ evaluator: verdict.evaluator, finding: finding?.id, text: finding?.text, pattern: finding?.pattern },
        ...{ required, human, note, judge: hidden ? undefined : opinionOf(item) },
      };
    }),
    queue:
      at < 0
        ? undefined
        : {
            ...{ place: at + 1, count: queue.length, done: queue.filter(({ done }) => done).length },
            ...{ previous: refTo(queue[at - 1]), next: refTo(queue[at + 1]) },
          },
  };
}

export type Sheet = ReturnType<typeof sheetOf>;
export type SheetItem = Sheet['items'][number];
