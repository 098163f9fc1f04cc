import { gapsOf, type Coverage } from '../../core/insight/coverage';
import type { Breakdown, Overview } from '../../core/insight/overview';
import { knownRate } from '../../core/insight/results';
import { scorecardLines } from '../../core/insight/tiles';
import { BREAK_MEANING, type TrendPoint } from '../../core/insight/trend';
import {
  capitalised,
  formatCounts,
  formatEntry,
  formatInterval,
  formatPasses,
  formatRate,
  formatRateAndPasses,
} from '../../core/insight/wording';
import type { Summary } from '../../core/trace/status';
import { plural } from '../../core/util/format';
import { colors, print } from '../output';
import { bar, cell, printCaveats, printHeading, printRest, printTable } from './layout';

const SLICES_SHOWN = 10;
const RATES_SHOWN = 5;
const SPARKS = '▁▂▃▄▅▆▇█';

export function printOverview(overview: Overview, changes?: string): void {
  const { title, run, scorecard, previous, weakSpot } = overview;
  const { summary, interval, cases } = scorecard;
  print(`${colors.bold(cell(title, 80))}  ${colors.dim(cell(`run ${run.id}`))}`);
  printCaveats(overview.caveats);
  print(`\n  ${bar(summary, 30)}  ${colors.bold(formatRate(summary))}  ${formatCounts(summary)}`);
  if (interval) print(colors.dim(`  95% interval ${formatInterval(interval)}, over ${plural(cases, 'case')}`));
  if (previous) print(`  Since run ${cell(previous.id)}: ${colors.bold(changes)}`);
  if (weakSpot) {
    const entry = weakSpot.config ? ` in ${cell(weakSpot.config)}` : '';
    print(`  Weakest trait: ${colors.bold(cell(weakSpot.trait))}${entry}, ${formatRateAndPasses(weakSpot)}`);
  }
  printScorecard(overview);
  for (const breakdown of overview.breakdowns) printBreakdown(breakdown, overview);
  if (overview.coverage) printGaps(overview.coverage);
  if (overview.trend.length > 1) printTrend(overview.trend);
}

function entryHeads({ matrix }: Overview): string[][] {
  return matrix.length > 0 ? [['', ...matrix.map(({ config }) => colors.bold(cell(formatEntry(config))))]] : [];
}

function printScorecard(overview: Overview): void {
  const { matrix, scorecard } = overview;
  const lines = scorecardLines(matrix.length > 0 ? matrix : [scorecard]);
  const isKnown = ({ values }: (typeof lines)[number]) => values.some((value) => value !== null);
  const rates = [
    ['Pass rate', ...matrix.map(({ summary }) => formatRateAndPasses(summary))],
    ['95% interval', ...matrix.map(({ interval }) => formatInterval(interval))],
  ];
  printHeading('Scorecard');
  printTable([
    ...entryHeads(overview),
    ...(matrix.length > 0 ? rates : []),
    ...lines
      .filter(isKnown)
      .map(({ label, values }) => [label, ...values.map((value) => value ?? colors.dim('unknown'))]),
  ]);
  const unknown = lines.filter((line) => !isKnown(line)).map(({ label }) => label.toLowerCase());
  if (unknown.length > 0) print(colors.dim(`  Unknown: ${unknown.join(', ')}`));
}

function printBreakdown({ dimension, slices, count }: Breakdown, overview: Overview): void {
  const { matrix } = overview;
  const width = matrix.length > 2 ? 6 : 12;
  const rate = (summary?: Summary) =>
    summary
      ? `${bar(summary, width)} ${formatRate(summary).padStart('unknown'.length)} ${colors.dim(formatPasses(summary))}`
      : '';
  const rows = slices.slice(0, SLICES_SHOWN).map((slice) => {
    const entries = matrix.map(({ config }) => slice.entries.find((entry) => entry.config === config));
    return [cell(slice.name), ...(matrix.length > 0 ? entries : [slice]).map(rate)];
  });
  printHeading(`By ${dimension}`, 'weakest first');
  printTable([...entryHeads(overview), ...rows]);
  printRest(count, rows.length);
}

function printGaps(coverage: Coverage): void {
  const gaps = Object.entries(gapsOf(coverage)).filter(([, names]) => names.length > 0);
  if (gaps.length > 0) printHeading('With no cases');
  printTable(gaps.map(([kind, names]) => [capitalised(kind), cell(names.join(', '), 300)]));
}

function printTrend(trend: TrendPoint[]): void {
  const sparks = trend.map(
    ({ summary, afterBreak }) =>
      (afterBreak ? '|' : '') + SPARKS[Math.round((knownRate(summary) ?? 0) * (SPARKS.length - 1))],
  );
  const rates = trend.map(
    ({ summary, afterBreak }, index) => (index === 0 ? '' : afterBreak ? ' | ' : ' → ') + formatRate(summary),
  );
  printHeading('Trend', `${plural(trend.length, 'run')}, oldest first`);
  print(`  ${sparks.join('')}  ${trend.length > RATES_SHOWN ? '…' : ''}${rates.slice(-RATES_SHOWN).join('')}`);
  if (trend.some(({ afterBreak }) => afterBreak)) print(colors.dim(`  At a |, ${BREAK_MEANING}.`));
}
