import { groupBy, sum } from '../util/collections';
import { formatCount, plural } from '../util/format';
import type { Pair } from './pairing';
import { caseKeyOf, isDecided } from './results';
import { mcnemar } from './statistics';

const SIGNIFICANCE = 0.05;
const FEWEST_SIGNIFICANT = 6;

export interface Conclusion {
  p_value: number;
  /** `unclear` where chance could explain the difference, or results that are left out of the test cancel it. */
  direction: 'better' | 'worse' | 'unclear';
  conclusion: string;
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

function editedSentences(edited: readonly Pair[]): string[] {
  const [gained, lost] = upsAndDowns(edited.map(gainOf));
  const moves = [
    gained > 0 && plural(gained, 'now passes', 'now pass'),
    lost > 0 && plural(lost, 'no longer passes', 'no longer pass'),
  ].filter(Boolean);
  return moves.length > 0 ? [`Of the edited results, which are left out, ${moves.join(' and ')}.`] : [];
}

/** Whether the pairs that were not edited show a real change. */
export function concludeFrom(compared: readonly Pair[], edited: readonly Pair[]): Conclusion {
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
  const counts = `${formatCount(regressed)} regressed and ${formatCount(fixed)} fixed, of ${formatCount(tested)}.`;
  const p = formatPValue(p_value) + (gains.length < flips.length ? ', counting each case once' : '');
  const say = (finding: string, direction: Conclusion['direction'] = 'unclear') => ({
    p_value,
    direction,
    conclusion: [finding, ...untestedSentences(moved), ...editedSentences(edited)].join(' '),
  });
  if (tested === 0) return say('There is nothing to test: no unedited case passed or failed on both sides.');
  if (flips.length === 0) return say(`Nothing regressed and nothing was fixed, of ${plural(tested, 'result')}.`);
  const tooFew = up + down < FEWEST_SIGNIFICANT ? ' It takes six cases moving one way to rule that out.' : '';
  if (p_value >= SIGNIFICANCE) return say(`${counts} That could be noise (${p}).${tooFew}`);
  if (!holdsInAll) return say(`${counts} That is unlikely to be noise (${p}), but the new side is no ${lean} in all.`);
  return say(`${counts} The new side is ${lean}, and that is unlikely to be noise (${p}).`, lean);
}
