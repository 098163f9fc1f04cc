import type { Result } from '../store/records';
import { keyOnly, labelOf, type ResultKey } from '../trace/result-key';
import { MAX_REPEATS } from '../trace/status';
import { groupBy, sum } from '../util/collections';
import { formatCount, listed, oneLine, plural } from '../util/format';
import type { Pair } from './pairing';
import { repeatsToSettle, testRepeats, type RepeatTest } from './repeats';
import { attemptsDue, caseKeyOf, isDecided, passesOf } from './results';
import { mcnemar, SIGNIFICANCE } from './statistics';
import type { Quote } from './wording';

const FEWEST_SIGNIFICANT = 6;
const NAMED_RESULTS = 3;

export interface Conclusion {
  p_value: number;
  /** `unclear` where chance could explain the difference, or results that are left out of the test cancel it. */
  direction: 'better' | 'worse' | 'unclear';
  conclusion: string;
  /** The fixed and regressed results whose own repeats show a change, the surest first. */
  settled: (ResultKey & { p_value: number })[];
  /** What would settle a change that could be noise. */
  advice?: string;
  /** The result that the advice is to run again, and how often. */
  repeat?: ResultKey & { repeats: number };
}

interface Evidence {
  compared: readonly Pair[];
  edited: readonly Pair[];
  /** The results of the larger side, any of which could have moved by chance. Absent where repeats prove nothing. */
  candidates?: number;
}

/** 1 for a pass that was gained, and -1 for one that was lost. */
const gainOf = ({ before, after }: Pair) => Number(after.status === 'pass') - Number(before.status === 'pass');

const isTested = ({ before, after }: Pair) => isDecided(before) && isDecided(after);

/** A case that moves in several matrix entries is one piece of evidence, so it counts once, by its net direction. */
const gainsByCase = (pairs: readonly Pair[]) =>
  [...groupBy(pairs, ({ after }) => caseKeyOf(after)).values()].map((own) => sum(own.map(gainOf)));

function upsAndDowns(gains: readonly number[]): [up: number, down: number] {
  return [gains.filter((gain) => gain > 0).length, gains.filter((gain) => gain < 0).length];
}

function formatPValue(p: number): string {
  if (p < 0.001) return 'p < 0.001';
  // Two digits must not carry a value across the line that the conclusion is drawn at.
  return `p = ${Number(p.toPrecision(Math.abs(p - SIGNIFICANCE) < 0.001 ? 4 : 2))}`;
}

/** The test cannot count these, but an agent that now breaks must not read as one that is unchanged. */
function untestedSentences(moved: readonly Pair[]): string[] {
  const [gained, lost] = upsAndDowns(moved.filter((pair) => !isTested(pair)).map(gainOf));
  return [
    lost > 0 && `${plural(lost, 'pass', 'passes')} became an error or ungraded.`,
    gained > 0 && `${formatCount(gained)} that had an error or no grade now ${gained === 1 ? 'passes' : 'pass'}.`,
  ].filter((sentence) => sentence !== false);
}

/** Such as "1 edited result now passes", for each way that some have moved. */
export function editedMoves(edited: readonly Pair[]): { count: number; words: string }[] {
  const [gained, lost] = upsAndDowns(edited.map(gainOf));
  return [
    { count: lost, words: plural(lost, 'edited result no longer passes', 'edited results no longer pass') },
    { count: gained, words: plural(gained, 'edited result now passes', 'edited results now pass') },
  ].filter(({ count }) => count > 0);
}

function editedSentences(edited: readonly Pair[]): string[] {
  const moves = editedMoves(edited).map(({ words }) => words);
  return moves.length > 0 ? [`${moves.join(' and ')}, but the edit may be why.`] : [];
}

const formatAttempts = (result: Result) => `${formatCount(passesOf(result))}/${formatCount(attemptsDue(result))}`;

function nameWithAttempts({ before, after }: Pair, quote: Quote): string {
  return `${quote(oneLine(labelOf(after), 60))} (${formatAttempts(before)} → ${formatAttempts(after)})`;
}

function settledSentence(settled: readonly RepeatTest[], candidates: number, quote: Quote): string {
  const names = listed(
    settled.map((each) => nameWithAttempts(each, quote)),
    NAMED_RESULTS,
  );
  const p = formatPValue(settled.at(-1)?.p_value ?? 1) + (settled.length > 1 ? ' at most' : '');
  const corrected = candidates > 1 ? `, corrected for ${plural(candidates, 'result')}` : '';
  return `Repeats show a change that is unlikely to be noise in ${names}, with ${p}${corrected}.`;
}

function adviceOn(open: RepeatTest, compared: readonly Pair[], quote: Quote): Pick<Conclusion, 'advice' | 'repeat'> {
  const { before, after, sharesVerdicts } = open;
  if (sharesVerdicts) {
    return {
      advice: `The repeats of ${nameWithAttempts(open, quote)} do not settle it: those with the same answer may share one verdict of the judge, so they count once. A check that code decides would count each.`,
    };
  }
  const [fewer = 1, more = 1] = [before, after].map(attemptsDue).sort((a, b) => a - b);
  const entries = compared.filter((pair) => caseKeyOf(pair.after) === caseKeyOf(after)).length;
  const isSteady = !before.flaky && !after.flaky;
  const repeats = Math.min(MAX_REPEATS, Math.max(repeatsToSettle(entries), isSteady ? more : 4 * more));
  // It is meant to be pasted into a shell.
  const id = /^[\w./-]{1,80}$/.test(after.case) ? after.case : 'ID';
  const command = quote(`casetrace run --case ${id} --repeats ${repeats}`);
  const soFar = fewer > 1 ? `The repeats of ${nameWithAttempts(open, quote)} are too few to single it out. ` : '';
  const how =
    before.config === after.config
      ? 'with the old agent and with the new, and compare the two runs'
      : 'and compare the two entries again';
  return {
    advice: `${soFar}To test one case by itself, run this ${how}: ${command}`,
    repeat: { ...keyOnly(after), repeats },
  };
}

/** Whether the pairs that were not edited show a real change. */
export function concludeFrom({ compared, edited, candidates }: Evidence, quote: Quote): Conclusion {
  const moved = compared.filter((pair) => gainOf(pair) !== 0);
  const flips = moved.filter(isTested);
  const gains = gainsByCase(flips);
  const [up, down] = upsAndDowns(gains);
  const p_value = mcnemar(up, down);
  const lean = up > down ? 'better' : 'worse';
  const [upInAll, downInAll] = upsAndDowns(gainsByCase(moved));
  const holdsInAll = Math.sign(upInAll - downInAll) === Math.sign(up - down);

  const tested = compared.filter(isTested).length;
  const [fixed, regressed] = upsAndDowns(flips.map(gainOf));
  const unedited = edited.length > 0 ? ' unedited' : '';
  const counts = `${formatCount(regressed)} regressed and ${formatCount(fixed)} fixed, of ${formatCount(tested)}${unedited}.`;
  const p = formatPValue(p_value) + (gains.length < flips.length ? ', counting each case once' : '');
  const tests = candidates ? flips.map((pair) => testRepeats(pair, candidates)) : [];
  const settled = tests.filter((each) => each.p_value < SIGNIFICANCE).sort((a, b) => a.p_value - b.p_value);
  const unsettled = tests.filter((each) => each.p_value >= SIGNIFICANCE);
  const open = unsettled.find((each) => gainOf(each) < 0) ?? unsettled[0];
  // A fix often comes with a new check, and then that is the news, unless something regressed.
  const news = (finding: string) =>
    regressed > 0 ? [finding, ...editedSentences(edited)] : [...editedSentences(edited), finding];
  const say = (finding: string, direction: Conclusion['direction'] = 'unclear') => ({
    p_value,
    direction,
    settled: settled.map((each) => ({ ...keyOnly(each.after), p_value: each.p_value })),
    conclusion: [...news(finding), ...untestedSentences(moved)].join(' '),
  });
  if (tested === 0) return say('There is nothing to test: no unedited case passed or failed on both sides.');
  if (flips.length === 0)
    return say(`Nothing regressed and nothing was fixed, of ${plural(tested, `${unedited} result`.trim())}.`);
  // There is no whole to be better or worse, so the test across cases has nothing to add.
  if (compared.length === 1 && candidates && settled.length > 0) {
    return say(`${fixed > 0 ? 'Fixed' : 'Regressed'}. ${settledSentence(settled, candidates, quote)}`);
  }
  const tooFew = up + down < FEWEST_SIGNIFICANT ? ' It takes six cases moving one way to rule that out.' : '';
  if (p_value >= SIGNIFICANCE) {
    const whole = `Too few cases moved one way to call the new side better or worse in all (${p}).`;
    const finding =
      candidates && settled.length > 0
        ? `${settledSentence(settled, candidates, quote)} ${whole}`
        : `That could be noise (${p}).${tooFew}`;
    return { ...say(`${counts} ${finding}`), ...(open && adviceOn(open, compared, quote)) };
  }
  if (!holdsInAll) return say(`${counts} That is unlikely to be noise (${p}), but the new side is no ${lean} in all.`);
  return say(`${counts} The new side is ${lean}, and that is unlikely to be noise (${p}).`, lean);
}
