import { formatCount, formatPercent } from '../util/format';
import type { FigureKey } from './figures';

const milliseconds = (figure: string) => `${figure} ms`;
const dollars = (figure: string) => `$${figure.replace(/^\d+\.\d$/, '$&0')}`;

/** The figures that a comparison shows, each with the way to add its unit. */
const UNITS = {
  latency_median_ms: milliseconds,
  latency_p95_ms: milliseconds,
  cost_per_task_usd: dollars,
  tokens_per_task: String,
  steps_per_task: String,
  tool_calls_per_task: String,
} satisfies Partial<Record<FigureKey, (figure: string) => string>>;

export interface FigureChange {
  key: keyof typeof UNITS;
  before: number | null;
  after: number | null;
}

export const COMPARED_FIGURES = Object.keys(UNITS) as FigureChange['key'][];

/** Three digits at least, and the change is worked out from those, so that a reader's own arithmetic agrees with it. */
const rounded = (value: number) => (value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

export function formatCompared(key: FigureChange['key'], value: number | null): string {
  return value === null ? 'unknown' : UNITS[key](value >= 100 ? formatCount(value) : String(rounded(value)));
}

/** Such as "+12%". Empty where it cannot be worked out. */
export function formatChange({ before, after }: FigureChange): string {
  if (before === null || after === null) return '';
  const [from, to] = [rounded(before), rounded(after)];
  if (from === to) return 'same';
  return from === 0 ? '' : `${to > from ? '+' : '−'}${formatPercent(Math.abs(to / from - 1))}`;
}
