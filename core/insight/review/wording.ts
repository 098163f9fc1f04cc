import type { Mark } from '../../store/review-records';
import { formatCount, formatPercent, plural } from '../../util/format';
import type { Agreement, Confusion, LengthLean } from './agreement';
import type { Calibration, NamedAgreement } from './calibration';

/** The words about calibration that the panel and the terminal share. */

const SOURCES: Record<Mark['source'], string> = {
  sample: 'Random sample',
  forced: 'Forced entries',
  picked: 'Picked by hand',
};

export function sourceRows({ by_source }: Calibration): NamedAgreement[] {
  return (['sample', 'forced', 'picked'] as const).flatMap((source) => {
    const figures = by_source[source];
    return figures ? { name: SOURCES[source], ...figures } : [];
  });
}

export const formatAgreement = ({ agreement }: Agreement) =>
  agreement === null ? 'unknown' : formatPercent(agreement);

export function formatKappa({ kappa }: Agreement, digits = 2): string {
  return kappa === null ? 'undefined' : kappa.toFixed(digits);
}

const FEW = 30;

/** What a reader has to know before trusting the figures. */
export function calibrationCaveats(calibration: Calibration): string[] {
  const { n, kappa, confusion, unjudged, by_source } = calibration;
  const humanPasses = confusion.both_pass + confusion.false_fail;
  const judgePasses = confusion.both_pass + confusion.false_pass;
  const isOneSided = [humanPasses, judgePasses].some((passes) => passes === 0 || passes === n);
  const caveats = [
    n > 0 &&
      kappa === null &&
      `Kappa is undefined: both sides said "${humanPasses > 0 ? 'pass' : 'fail'}" every time, so agreement cannot be told from chance.`,
    kappa !== null &&
      isOneSided &&
      'One side gave the same verdict every time, which makes kappa 0 whatever the other did.',
    n > 0 && n < FEW && `With only ${plural(n, 'verdict')}, these figures are rough.`,
    (by_source.forced ?? by_source.picked) !== undefined &&
      (by_source.sample
        ? 'Only the random sample says how the judge does in general. The rest were singled out.'
        : 'None of these is from the random sample, so they do not say how the judge does in general.'),
    unjudged > 0 && `Left out ${plural(unjudged, 'item')} that the judge gave no verdict on.`,
  ];
  return caveats.filter((caveat) => typeof caveat === 'string');
}

export function formatLean({ favours }: LengthLean): string {
  if (favours === null) return "There is no clear sign that the judge's errors favour long or short answers.";
  return `The judge's errors favour ${favours} answers, by more than chance would explain.`;
}

/** For each half of the answers: its name, then its false passes and false fails, out of those that could have been. */
export function leanRows({ median_length, short, long }: LengthLean): [string, string, string][] {
  const share = (wrong: number, right: number) =>
    wrong + right === 0 ? '–' : `${formatCount(wrong)} of ${formatCount(wrong + right)}`;
  const row = (name: string, half: Confusion): [string, string, string] => [
    `${name} ${plural(Math.floor(median_length), 'character')}`,
    share(half.false_pass, half.both_fail),
    share(half.false_fail, half.both_pass),
  ];
  return [row('Up to', short), row('Over', long)];
}
