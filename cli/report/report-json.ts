import { FIGURE_KEYS } from '../../core/insight/figures';
import type { Overview } from '../../core/insight/overview';
import type { Scorecard } from '../../core/insight/scorecard';
import { DIMENSION_KEYS, slicesOf } from '../../core/insight/slices';
import type { Run } from '../../core/store/records';

/** What `report --json` prints. Unknown is null. */
export function reportJson(run: Run, { scorecard, matrix, coverage, trend, caveats }: Overview): object {
  return {
    run: run.header.id,
    ...cardJson(scorecard),
    ...Object.fromEntries(DIMENSION_KEYS.map((dimension) => [`by_${dimension}`, slicesOf(run.results, dimension)])),
    matrix: matrix.map((entry) => ({ config: entry.config, ...cardJson(entry) })),
    coverage,
    trend: trend.map(({ id, created_at, summary, afterBreak }) => ({
      run: id,
      created_at,
      summary,
      after_break: afterBreak,
    })),
    caveats,
  };
}

function cardJson({ summary, figures, reliability, ...totals }: Scorecard): object {
  const eachFigure = (field: 'value' | 'attempts') =>
    Object.fromEntries(FIGURE_KEYS.map((key) => [key, figures[key][field]]));
  const eachK = (field: 'pass_at' | 'pass_hat') => Object.fromEntries(reliability.map((each) => [each.k, each[field]]));
  return {
    summary,
    scorecard: { pass_rate: summary.pass_rate, ...totals, ...eachFigure('value'), measured: eachFigure('attempts') },
    pass_at_k: eachK('pass_at'),
    pass_hat_k: eachK('pass_hat'),
  };
}
