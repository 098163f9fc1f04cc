import type { Finding } from '../trace/verdict';

export interface AssertionReading {
  /** The pattern that it is shown under. A bonus may follow another pattern too, which `reading` then covers. */
  pattern: Exclude<Finding['pattern'], 'criterion'>;
  bonus: boolean;
  /** It starts with a condition, so the judge may find that it does not apply. */
  conditional: boolean;
  /** Its text without the `Bonus:` label. */
  claim: string;
  /** How the judge reads it, in the words that the judge is given. */
  reading: string;
}

const READINGS = {
  plain: 'Met when the agent does all that it says, in any words.',
  bonus: 'Optional: it is shown, and can never lower the score.',
  either: 'Either side of OR is enough.',
  conditional: 'Met when the condition never arose, or when it did and the rest holds.',
  asks: 'Met by asking, or by laying out options labelled with what was to be asked about.',
  forbidden: 'Met only when the agent does not do this at all. Otherwise the score is 0.',
};

/** The mark in 27" opens no quotation. */
const QUOTED = /(?<![\p{L}\d])"[^"]*"|“[^”]*”|`[^`]*`/gu;

/** OR counts in capitals and outside quotations only: a lower-case "or" is ordinary English, which the judge reads as such. */
export function classifyAssertion(text: string, forbidden = false): AssertionReading {
  const whole = text.trim();
  if (forbidden) {
    return { pattern: 'forbidden', bonus: false, conditional: false, claim: whole, reading: READINGS.forbidden };
  }
  const claim = whole.replace(/^bonus\s*:\s*/i, '');
  const bonus = claim !== whole;
  const conditional = /^if\s/i.test(claim);
  const patterns = [
    bonus && 'bonus',
    conditional && 'conditional',
    /^asks?\s.*\sbefore\s/is.test(claim) && 'asks',
    /\sOR\s/.test(claim.replace(QUOTED, '""')) && 'either',
  ] as const;
  const found = patterns.filter((pattern) => pattern !== false);
  const reading = found.map((pattern) => READINGS[pattern]).join(' ') || READINGS.plain;
  return { pattern: found[0] ?? 'plain', bonus, conditional, claim, reading };
}

const TOOL_USE =
  /^(?:(?:the )?agent )?(?:does not |doesn't |never |always |must (?:not )?)?(?:(?:call|invoke)s? (?:\S+ ){0,3}`?(?:tools?|API|[a-z]+_\w+)|(?:use|run|make)s? (?:\S+ ){0,3}tools?)\b/i;

/** Whether a sentence is plainly about the agent's own tool use, which only steps show. A judge tells subtler cases. */
export function aboutToolUse(text: string): boolean {
  return TOOL_USE.test(text.trim());
}

/** The verdict on an assertion that only missing steps could settle. */
export const UNSEEN = 'unseen';

/** An assertion that went unseen, like a bonus that was missed, is no failure. */
export function findingStatus({ met, pattern, verdict }: Pick<Finding, 'met' | 'pattern' | 'verdict'>) {
  return met ? 'pass' : pattern === 'bonus' || verdict === UNSEEN ? 'ungraded' : 'fail';
}
