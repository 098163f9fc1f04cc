import type { Attempt, Result } from '../store/records';
import { groupBy } from '../util/collections';
import type { Pair } from './pairing';
import { attemptsDue, passesOf } from './results';
import { fisher, SIGNIFICANCE, type Share } from './statistics';

/** Enough to settle a steady change in a case that is run by itself. */
export const USUAL_REPEATS = 5;

/** What the attempts of one fixed or regressed result say by themselves. */
export interface RepeatTest extends Pair {
  /** Multiplied by the number of results that could have been picked out. */
  p_value: number;
  /** Fewer attempts were counted than were made, as they share a verdict of the judge. */
  sharesVerdicts: boolean;
}

function failsByJudgeAlone({ status, verdicts }: Attempt): boolean {
  return (
    status === 'fail' && verdicts.every((each) => each.status !== 'fail' || each.gate === false || each.by === 'judge')
  );
}

export function testRepeats({ before, after }: Pair, candidates: number): RepeatTest {
  const [worse, better] = after.status === 'pass' ? [before, after] : [after, before];
  // The judge's replies are cached, so the same answer five times is one reading by it, not five.
  const restsOnJudge = worse.attempts.some(failsByJudgeAlone);
  const countedOf = ({ attempts }: Result) =>
    restsOnJudge
      ? [...groupBy(attempts, (each) => each.status + (each.answer_fingerprint ?? each.preview)).values()].flatMap(
          (alike) => alike.slice(0, 1),
        )
      : attempts;
  const [low, high] = [countedOf(worse), countedOf(better)];
  const triesOf = (result: Result, counted: Attempt[]) => counted.length + attemptsDue(result) - result.attempts.length;
  // An attempt that broke or was never made is taken to speak against the change.
  const [lowTries, highTries] = [triesOf(worse, low), triesOf(better, high)];
  const lowShare: Share = [lowTries - low.filter(({ status }) => status === 'fail').length, lowTries];
  const highShare: Share = [passesOf({ attempts: high }), highTries];
  // A new `pass_if` can turn a result against the way that its attempts moved.
  const agrees = highShare[0] / highTries > lowShare[0] / lowTries;
  return {
    before,
    after,
    p_value: agrees ? Math.min(1, fisher(lowShare, highShare) * candidates) : 1,
    sharesVerdicts: low.length + high.length < worse.attempts.length + better.attempts.length,
  };
}

/** The repeats that would settle a steady change in one of this many results. */
export function repeatsToSettle(candidates: number): number {
  let repeats = USUAL_REPEATS;
  while (fisher([0, repeats], [repeats, repeats]) * candidates >= SIGNIFICANCE) repeats++;
  return repeats;
}
