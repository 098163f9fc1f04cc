import type { Conversation } from '../../core/insight/production/conversations';
import type { Drift } from '../../core/insight/production/drift';
import type { Production, Rate } from '../../core/insight/production/production';
import { SIGNAL_KEYS, SIGNALS } from '../../core/insight/production/signals';
import { formatCount, formatPercent, plural } from '../../core/util/format';
import { colors, print } from '../output';
import { cell, printHeading, printRest, printTable } from '../report/layout';

const TOOLS_SHOWN = 10;

function rateRow(label: string, { count, of, rate }: Rate, meaning: string, needs = 'a conversation'): string[] {
  return rate === null
    ? [label, colors.dim('unknown'), '', colors.dim(`Needs ${needs}`)]
    : [label, formatPercent(rate), `${formatCount(count)}/${formatCount(of)}`, colors.dim(meaning)];
}

export function printProduction({ conversations, completion, thumbs, signals, tool_errors }: Production): void {
  print(`${colors.bold(plural(conversations, 'conversation'))}, ${thumbs.up} rated up and ${thumbs.down} down\n`);
  printTable([
    rateRow('Completion', completion, 'Ended in an answer'),
    ...SIGNAL_KEYS.map((key) => rateRow(SIGNALS[key].label, signals[key], SIGNALS[key].meaning, SIGNALS[key].needs)),
  ]);
  if (tool_errors.length === 0) return;
  printHeading('Where tool errors gather');
  printTable(
    tool_errors
      .slice(0, TOOLS_SHOWN)
      .map(({ tool, calls, failed, share }) => [
        cell(tool),
        `${formatCount(failed)} of ${plural(calls, 'call')} failed`,
        colors.dim(`${formatPercent(share)} of all failures`),
      ]),
  );
  printRest(tool_errors.length, TOOLS_SHOWN);
}

export function printDrift(against: string, drift: readonly Drift[]): void {
  printHeading('Drift from the suite', `pass rates, against run ${against}`);
  if (drift.length === 0) print('  No evaluator graded both.');
  printTable(
    drift.map(({ evaluator, suite, production, beyond_noise }) => [
      cell(evaluator),
      `${formatPercent(suite.pass_rate)} of ${formatCount(suite.graded)}`,
      `→ ${formatPercent(production.pass_rate)} of ${formatCount(production.graded)}`,
      beyond_noise ? colors.bold('more than noise') : colors.dim('could be noise'),
    ]),
  );
}

export function printRanking(ranked: readonly Conversation[], top: number): void {
  if (ranked.length === 0) return;
  printHeading('Most worth a look');
  printTable(
    ranked
      .slice(0, top)
      .map((each) => [
        cell(each.case) + (each.attempt > 1 ? ` (attempt ${each.attempt})` : ''),
        each.signals.map((key) => SIGNALS[key].label.toLowerCase()).join(', '),
        colors.dim(cell(each.question, 50)),
      ]),
  );
  printRest(ranked.length, top);
}
