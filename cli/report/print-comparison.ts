import { CHANGE_KINDS, type ComparedSide, type Comparison } from '../../core/insight/compare';
import { formatChange, formatCompared } from '../../core/insight/figure-change';
import { FIGURES } from '../../core/insight/figures';
import { formatMove, formatPasses, formatRateAndPasses, formatSide } from '../../core/insight/wording';
import { labelOf } from '../../core/trace/result-key';
import { groupBy } from '../../core/util/collections';
import { formatCount } from '../../core/util/format';
import { colors, plain, print, statusMark } from '../output';
import { bar, cell, printCaveats, printHeading, printRest, printTable } from './layout';

const ROWS_SHOWN = 20;
const TONES = { better: colors.green, worse: colors.red, unclear: colors.bold };

function figuresOf({ summary, attempts }: ComparedSide): string[] {
  if (attempts) return [bar(attempts, 20), `${formatPasses(attempts)} attempts passed`];
  return summary.total > 0 ? [bar(summary, 20), formatRateAndPasses(summary)] : [];
}

export function printComparison({
  base,
  next,
  direction,
  conclusion,
  advice,
  caveats,
  changes,
  traits,
  figures,
}: Comparison): void {
  const sideRow = (name: string, side: ComparedSide) => [
    colors.bold(name),
    cell(formatSide(side), 80),
    ...figuresOf(side),
  ];
  printTable([sideRow('Base', base), sideRow('New', next)]);
  print(`\n${TONES[direction](plain(conclusion))}`);
  if (advice) print(plain(advice));
  printCaveats(caveats);

  for (const [kind, own] of groupBy(changes, (change) => change.kind)) {
    printHeading(`${CHANGE_KINDS[kind].label} (${formatCount(own.length)})`, CHANGE_KINDS[kind].meaning);
    printTable(
      own
        .slice(0, ROWS_SHOWN)
        .map((change) => [
          `${statusMark((change.after ?? change.before)?.status ?? 'ungraded')} ${cell(labelOf(change), 60)}`,
          ...(kind === 'fixed' || kind === 'regressed' ? [] : [formatMove(change)]),
          colors.dim(kind === 'fixed' ? '' : cell(change.reason, 100)),
        ]),
    );
    printRest(own.length, ROWS_SHOWN);
  }

  const moved = traits.filter(({ before, after }) => before.pass !== after.pass);
  if (moved.length > 0) printHeading('By trait', 'largest fall first');
  printTable(
    moved.slice(0, ROWS_SHOWN).map(({ trait, before, after }) => {
      const tone = TONES[after.pass > before.pass ? 'better' : 'worse'];
      return [cell(trait), formatRateAndPasses(before), '→', tone(formatRateAndPasses(after))];
    }),
  );
  printRest(moved.length, ROWS_SHOWN);

  const known = figures.filter(({ before, after }) => before !== null || after !== null);
  if (known.length > 0) printHeading('Cost and latency');
  printTable(
    known.map((figure) => {
      const { key, before, after } = figure;
      return [
        FIGURES[key].label,
        formatCompared(key, before),
        '→',
        formatCompared(key, after),
        colors.dim(formatChange(figure)),
      ];
    }),
  );
}
