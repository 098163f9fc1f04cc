import { formatCost, formatCount, formatPercent, plural } from '../util/format';
import { FIGURE_KEYS, FIGURES, formatFigure } from './figures';
import type { Filter } from './filter';
import type { Scorecard } from './scorecard';

/** One figure of a scorecard, in words. */
export interface Tile {
  label: string;
  meaning: string;
  /** Absent where it is unknown. */
  value?: string;
  /** What it would take to know it. */
  needs?: string;
  /** What it rests on, where that is not the whole run. */
  basis?: string;
  behind: Filter;
}

export function tilesOf({ figures, attempts, reliability, flaky, summary }: Scorecard): Tile[] {
  // The first few values of k, and the last. Without repeats they would only say the pass rate again.
  const repeated = reliability.filter(({ k }) => reliability.length > 1 && (k <= 4 || k === reliability.length));
  const chance = (label: string, meaning: string, value: number, results: number): Tile => ({
    label,
    meaning: `The chance that ${meaning}`,
    value: formatPercent(value),
    basis: results < summary.total ? `from ${plural(results, 'result')}` : '',
    behind: { unreliable: true },
  });
  return [
    ...repeated.map(({ k, pass_hat, results }) =>
      chance(`pass^${k}`, k === 1 ? 'one attempt passes' : `all of ${k} attempts pass`, pass_hat, results),
    ),
    ...repeated
      .slice(-1)
      .map(({ k, pass_at, results }) => chance(`pass@${k}`, `at least one of ${k} attempts passes`, pass_at, results)),
    ...FIGURE_KEYS.map((key) => {
      const { label, meaning, needs } = FIGURES[key];
      const figure = figures[key];
      const behind = { figure: key };
      if (figure.value === null) return { label, meaning, needs, behind };
      const basis = figure.attempts < attempts ? `from ${plural(figure.attempts, 'attempt')}` : '';
      return { label, meaning, value: formatFigure(key, figure.value), basis, behind };
    }),
    {
      label: 'Flaky',
      meaning: 'Results with both a passing and a failing attempt',
      needs: '"repeats" in the suite',
      value: flaky === null ? undefined : formatCount(flaky),
      behind: { flaky: true },
    },
  ];
}

/** The scorecard as text, with a value for each card: a run, or its entries. Null is unknown. */
export function scorecardLines(cards: readonly Scorecard[]): { label: string; values: (string | null)[] }[] {
  const columns = cards.map((card) => new Map(tilesOf(card).map((tile) => [tile.label, tile])));
  const textOf = (tile?: Tile) =>
    tile?.value === undefined ? null : tile.value + (tile.basis ? ` (${tile.basis})` : '');
  const labels = new Set(columns.flatMap((tiles) => [...tiles.keys()]));
  const judgeCosts = cards.map(({ judge_cost_usd: cost }) => (cost === null ? null : formatCost(cost)));
  return [
    ...[...labels].map((label) => ({ label, values: columns.map((tiles) => textOf(tiles.get(label))) })),
    ...(judgeCosts.some(Boolean) ? [{ label: 'Judge cost', values: judgeCosts }] : []),
  ];
}
