import type { Summary } from '../trace/status';
import { formatCost, formatCount, formatPercent, plural } from '../util/format';
import type { FigureChange } from './compare';
import { FIGURE_KEYS, FIGURES, formatFigure, type Figure } from './figures';
import type { Reliability, Scorecard } from './scorecard';
import { formatPasses, formatRate } from './wording';

/** The lines of a scorecard that the terminal and Markdown print, with a value for each card: a run, or its entries. */
export function scorecardLines(cards: readonly Scorecard[]): { label: string; values: (string | null)[] }[] {
  const line = (label: string, valueOf: (card: Scorecard) => string | null) => ({ label, values: cards.map(valueOf) });
  const chance = (k: number, field: 'pass_at' | 'pass_hat') => (card: Scorecard) => {
    const value = card.reliability[k - 1]?.[field];
    return value === undefined ? null : formatPercent(value);
  };
  const judgeCost = line('Judge cost', ({ judge_cost_usd: cost }) => (cost === null ? null : formatCost(cost)));
  const repeated = notableReliability(cards[0]?.reliability ?? []);
  return [
    ...repeated.map(({ k }) => line(`pass^${k}`, chance(k, 'pass_hat'))),
    ...repeated.slice(-1).map(({ k }) => line(`pass@${k}`, chance(k, 'pass_at'))),
    line('Flaky', ({ flaky }) => (flaky === null ? null : formatCount(flaky))),
    ...FIGURE_KEYS.map((key) =>
      line(FIGURES[key].label, ({ figures: { [key]: figure }, attempts }) => {
        const basis = basisOf(figure, attempts);
        return figure.value === null ? null : formatFigure(key, figure.value) + (basis && ` (${basis})`);
      }),
    ),
    ...(judgeCost.values.some(Boolean) ? [judgeCost] : []),
  ];
}

/** The first few values of k, and the last. Without repeats they would only say the pass rate again. */
export function notableReliability(reliability: readonly Reliability[]): Reliability[] {
  return reliability.length < 2 ? [] : reliability.filter(({ k }) => k <= 4 || k === reliability.length);
}

/** Says so where a figure rests on only some of the attempts. */
export function basisOf({ attempts }: Figure, total: number): string {
  return attempts < total ? `from ${plural(attempts, 'attempt')}` : '';
}

export function formatRateAndPasses(summary: Summary | undefined): string {
  return summary ? `${formatRate(summary)} (${formatPasses(summary)})` : '';
}

/** Such as "+12%". Empty where it cannot be worked out. */
export function formatChange({ before, after }: FigureChange): string {
  if (before === null || after === null) return '';
  if (before === after) return 'same';
  return before === 0 ? '' : `${after > before ? '+' : '−'}${formatPercent(Math.abs(after / before - 1))}`;
}
