import { asText, isObject, type JsonObject } from '../../../util/json';
import type { Trace } from '../../trace';
import type { Status, Verdict } from '../../verdict';
import { firstOf, numberOf, textOf, type Maybe } from '../values';

export function importedVerdict(evaluator: string, status: Status, score: number | undefined, reason: string): Verdict {
  return { evaluator, by: 'imported', status, score: score ?? null, reason };
}

/** A score on a scale where 1 is success. Above 1 the scale is another, and the pass mark is unknown. */
export function scoreVerdict(evaluator: string, score: number | undefined, reason?: string): Verdict {
  const tolerance = 1e-6;
  if (score === undefined || score > 1 + tolerance) {
    return importedVerdict(evaluator, 'ungraded', score, reason ?? 'The file gives no score from 0 to 1.');
  }
  const status = score >= 1 - tolerance ? 'pass' : 'fail';
  return {
    ...importedVerdict(evaluator, status, score, reason ?? `The file gives a ${evaluator} of ${score}.`),
    threshold: 1,
  };
}

/** The verdict of an attempt whose agent broke. */
export function brokenVerdict(error: string): Verdict {
  return importedVerdict('target', 'error', undefined, error);
}

const USER_FEEDBACK =
  /thumb(?!nail)|^(?:feedback|rating|vote|liked|csat|stars)$|^(?:end.?)?user.?(?:feedback|rating|score|satisfaction|approved|vote|liked?)$/i;
const STAR_SCALE = /rating|satisfaction|csat|stars/i;
const UP = /^(?:thumbs?.?)?up$|^(?:positive|good|liked?|upvote|helpful|yes|true|👍)$/iu;
const DOWN = /^(?:thumbs?.?)?down$|^(?:negative|bad|disliked?|downvote|unhelpful|no|false|👎)$/iu;

function ratingOf(name: string, value: Maybe): 'up' | 'down' | undefined {
  const number = numberOf(value);
  const word = asText(value);
  // One star is the worst mark and one thumb the best, so a "rating" of 1 could be either.
  const up =
    number === undefined ? UP.test(word) : (number === 1 && !STAR_SCALE.test(name)) || number === 4 || number === 5;
  const down = number === undefined ? DOWN.test(word) : number <= 0 || number === 2;
  if (/thumbs?.?down$/i.test(name) && !/up/i.test(name)) return up ? 'down' : undefined;
  return up ? 'up' : down ? 'down' : undefined;
}

export interface Score {
  name: string;
  value: Maybe;
  comment?: string;
  /** A model or a program gave it, whatever its name. */
  automatic?: boolean;
}

/** Parts a tracing product's scores into the end user's feedback and the rest, which are shown and decide nothing. */
export function readScores(scores: readonly Score[]): { feedback: Trace['feedback']; verdicts: Verdict[] } {
  const verdicts: Verdict[] = [];
  let feedback: Trace['feedback'];
  for (const { name, value, comment, automatic } of scores) {
    const fromUser = !automatic && USER_FEEDBACK.test(name);
    const rating = fromUser ? ratingOf(name, value) : undefined;
    if (fromUser && (rating ?? comment))
      feedback = { rating: rating ?? feedback?.rating, comment: comment ?? feedback?.comment };
    if (rating !== undefined || value == null) continue;
    // Nothing says which way such a score points: 0.1 is good for "hallucination" and bad for "relevance".
    const reason = [`Scored ${asText(value)}.`, comment].join(' ').trim();
    verdicts.push({ ...importedVerdict(name, 'ungraded', numberOf(value), reason), gate: false });
  }
  return { feedback, verdicts };
}

/** The feedback in a plain record, as in `"feedback": "down"` or `"feedback": { "score": 0, "comment": "Wrong" }`. */
export function feedbackIn(record: JsonObject): Trace['feedback'] {
  const names = Object.keys(record).filter((name) => USER_FEEDBACK.test(name));
  if (names.length === 0) return undefined;
  const scores = names.map((name): Score => {
    const value = record[name];
    if (!isObject(value)) {
      const isComment = typeof value === 'string' && numberOf(value) === undefined && !ratingOf(name, value);
      return { name, value, comment: isComment ? textOf(value) : textOf(record.feedback_comment ?? record.comment) };
    }
    const key = ['rating', 'thumbs', 'score', 'value', 'vote'].find((each) => value[each] != null) ?? 'value';
    return {
      name: key === 'rating' ? key : name,
      value: value[key],
      comment: textOf(firstOf(value, ['comment', 'text', 'reason'])),
    };
  });
  return readScores(scores).feedback;
}
