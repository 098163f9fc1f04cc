import type { Calibration, NamedAgreement } from '../../core/insight/review/calibration';
import { formatAgreement, formatKappa, formatLean, leanRows, sourceRows } from '../../core/insight/review/wording';
import { formatInterval } from '../../core/insight/wording';
import { formatCount, plural } from '../../core/util/format';
import { colors, print } from '../output';
import { cell, printHeading, printRest, printTable } from '../report/layout';

const LISTED = 20;
const dim = (titles: string[]) => titles.map((title) => colors.dim(title));

function printGroups(title: string, groups: NamedAgreement[]): void {
  if (groups.length === 0) return;
  printHeading(title);
  printTable([
    dim(['', 'n', 'agreement', '95% interval', 'kappa', 'false passes', 'false fails']),
    ...groups
      .slice(0, LISTED)
      .map((group) => [
        ...[cell(group.name), formatCount(group.n), formatAgreement(group), formatInterval(group.interval)],
        ...[formatKappa(group), formatCount(group.confusion.false_pass), formatCount(group.confusion.false_fail)],
      ]),
  ]);
  printRest(groups.length, LISTED);
}

export function headlineOf(calibration: Calibration): string {
  const { n, agreement, interval } = calibration;
  const figures = `Agreement ${agreement?.toFixed(4)}, kappa ${formatKappa(calibration, 4)}`;
  return `${colors.bold(figures)} over ${plural(n, 'verdict')} (95% interval of agreement: ${formatInterval(interval)})`;
}

export function printCalibration(calibration: Calibration): void {
  const { confusion, by_judge, length_lean, disagreements } = calibration;
  print(headlineOf(calibration));
  printHeading('Confusion table');
  printTable([
    dim(['', 'judge: pass', 'judge: fail']),
    [colors.dim('human: pass'), formatCount(confusion.both_pass), formatCount(confusion.false_fail)],
    [colors.dim('human: fail'), formatCount(confusion.false_pass), formatCount(confusion.both_fail)],
  ]);
  printGroups('By source', sourceRows(calibration));
  printGroups('By evaluator', calibration.by_evaluator);
  printGroups('By assertion pattern', calibration.by_pattern);
  if (by_judge.length > 1) printGroups('By judge', by_judge);
  if (length_lean) {
    printHeading('Answer length');
    printTable([dim(['', 'false passes', 'false fails']), ...leanRows(length_lean)]);
    print(`  ${formatLean(length_lean)}`);
  }
  if (disagreements.length === 0) return;
  printHeading('Disagreements');
  for (const { name, judge, evaluator, assertion, reason, note } of disagreements.slice(0, LISTED)) {
    print(`  false ${judge}  ${cell(name, 80)}  ${colors.dim(cell(assertion ?? evaluator ?? '', 100))}`.trimEnd());
    if (reason) print(`    Judge: ${cell(reason, 200)}`);
    if (note) print(`    Note: ${cell(note, 200)}`);
  }
  printRest(disagreements.length, LISTED);
}
