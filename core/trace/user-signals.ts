import { overlap, wordsOf } from '../util/similarity';
import type { Trace } from './trace';

/** What a conversation suggests about its user. These are heuristics for choosing what to read, never verdicts. */

const REPHRASE_OVERLAP = 0.6;
const CORRECTION = /^\W*(?:no\W+)?(?:i (?:meant|asked)\b|that(?:['’]s| is) not what i\b|let me rephrase\b)/i;
const COURTESY = /\b(?:anything else|any other questions|(?:does|did) (?:this|that) help)\b/i;

export function userTurns(trace: Trace): string[] {
  return trace.conversation.filter(({ role }) => role === 'user').map(({ content }) => content);
}

/** The user's next message put the last one in other words, or corrected how it was taken. */
export function wasRephrased(trace: Trace): boolean {
  const turns = userTurns(trace);
  if (turns.length < 2) return false;
  let before: Set<string> | undefined;
  return turns.some((turn) => {
    const words = wordsOf(turn);
    // "Yes" twice running is agreement, so a rephrasing needs some substance.
    const isRepeat =
      before && (CORRECTION.test(turn) || (words.size > 1 && overlap(before, words) >= REPHRASE_OVERLAP));
    before = words;
    return isRepeat;
  });
}

/** The conversation ends on a question from the agent that the user never answered. */
export function wasAbandoned({ output, feedback }: Trace): boolean {
  const question = output?.trimEnd().endsWith('?')
    ? output
        .slice(-200)
        .split(/[.!]\s/)
        .at(-1)
    : undefined;
  return question !== undefined && !COURTESY.test(question) && feedback?.rating !== 'up';
}
