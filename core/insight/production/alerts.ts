import type { Attempt } from '../../store/records';
import type { Status } from '../../trace/verdict';
import { sum } from '../../util/collections';
import { formatCost, formatCount, formatPercent, plural } from '../../util/format';
import { callsIn } from '../figures';

export interface Thresholds {
  maxErrorRate?: number;
  maxLoopRate?: number;
  /** In any one conversation. */
  maxToolCalls?: number;
  maxCost?: number;
  maxTotalCost?: number;
}

export interface Alert {
  name: string;
  /** `fail` where the threshold was crossed, `ungraded` where no trace has the figure. */
  status: Exclude<Status, 'error'>;
  value: number | null;
  limit: number;
  message: string;
}

interface Rule {
  name: string;
  subject: string;
  read: (attempt: Attempt) => number | boolean | undefined;
  fold: (values: number[]) => number;
  format: (value: number) => string;
}

const mean = (values: number[]) => sum(values) / values.length;
const greatest = (values: number[]) => values.reduce((a, b) => Math.max(a, b));
const cost = { read: ({ stats }: Attempt) => stats.cost_usd, format: formatCost };

const RULES: Record<keyof Thresholds, Rule> = {
  maxErrorRate: {
    name: 'error_rate',
    subject: 'The error rate',
    read: ({ stats }) => stats.broke === true,
    fold: mean,
    format: formatPercent,
  },
  maxLoopRate: {
    name: 'loop_rate',
    subject: 'The loop rate',
    read: ({ stats }) => stats.trajectory?.retry_storm,
    fold: mean,
    format: formatPercent,
  },
  maxToolCalls: {
    name: 'tool_calls',
    subject: 'The greatest number of tool calls in one conversation',
    read: ({ stats }) => stats.trajectory && callsIn(stats.trajectory),
    fold: greatest,
    format: formatCount,
  },
  maxCost: { name: 'cost', subject: 'The cost of the dearest conversation', fold: greatest, ...cost },
  maxTotalCost: { name: 'total_cost', subject: 'The total cost', fold: sum, ...cost },
};

function check({ name, subject, read, fold, format }: Rule, limit: number, attempts: readonly Attempt[]): Alert {
  const values = attempts.flatMap((attempt) => read(attempt) ?? []).map(Number);
  if (values.length === 0) {
    return { name, status: 'ungraded', value: null, limit, message: `${subject} is unknown: no trace records it.` };
  }
  const value = fold(values);
  // Sums of cents come out a hair too high in binary.
  const crossed = value > limit + 1e-12;
  const unknown = attempts.length - values.length;
  const gap = unknown > 0 ? ` It leaves out ${plural(unknown, 'conversation')} where it is unknown.` : '';
  const message = `${subject} is ${format(value)}, ${crossed ? 'above' : 'within'} the limit of ${format(limit)}.${gap}`;
  return { name, status: crossed ? 'fail' : 'pass', value, limit, message };
}

export function alertsOf(attempts: readonly Attempt[], thresholds: Thresholds): Alert[] {
  return (Object.keys(RULES) as (keyof Thresholds)[]).flatMap((key) => {
    const limit = thresholds[key];
    return limit === undefined ? [] : [check(RULES[key], limit, attempts)];
  });
}
