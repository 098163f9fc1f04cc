import type { Attempt, RunHeader, Stats, SuiteRecord } from '../store/records';
import { totalTokens } from '../trace/queries';
import { quantile, sum } from '../util/collections';
import { formatCost, formatCount, formatDuration, formatPercent } from '../util/format';
import { isDecided } from './results';

/** What one attempt adds to a figure: an amount, and what it is out of. Undefined where the attempt cannot tell. */
type Reading = [amount: number, outOf: number] | undefined;
type Trajectory = NonNullable<Stats['trajectory']>;

export interface FigureDefinition {
  label: string;
  meaning: string;
  /** What the figure needs, said where it is unknown. */
  needs: string;
  /** Names the results behind it. */
  behind: string;
  format: (value: number) => string;
  /** For a rate, its value where nothing is wrong. The results behind a rate are those that miss it. */
  ideal?: 0 | 1;
  /** Set where the figure is a quantile of the amounts, not their mean. */
  quantile?: number;
  read: (attempt: Attempt, suites: readonly SuiteRecord[]) => Reading;
}

const once = (value: number | boolean | undefined): Reading => (value === undefined ? undefined : [Number(value), 1]);
export const callsIn = ({ tools }: Trajectory) => tools.reduce((total, { calls }) => total + calls, 0);
const formatMean = (value: number) => (value < 100 ? String(Number(value.toFixed(1))) : formatCount(value));
export const TRAJECTORY = 'a recorded trajectory';

const latency = {
  needs: 'recorded times',
  behind: 'Slowest first',
  format: formatDuration,
  read: ({ stats }: Attempt) => once(stats.latency_ms),
};

const DEFINITIONS = {
  completion_rate: {
    label: 'Completion',
    meaning: 'Attempts that ended in an answer',
    needs: 'an attempt',
    behind: 'Ended with no answer',
    format: formatPercent,
    ideal: 1,
    read: ({ stats }) => once(stats.completed),
  },
  tool_call_validity: {
    label: 'Valid tool calls',
    meaning: "Calls whose arguments fit the tool's schema",
    needs: 'calls to a tool whose schema is under "tools"',
    behind: 'Made an invalid call',
    format: formatPercent,
    ideal: 1,
    read: ({ stats: { trajectory } }) =>
      trajectory && [trajectory.validated_calls - trajectory.invalid_calls, trajectory.validated_calls],
  },
  loop_rate: {
    label: 'Loops',
    meaning: 'Attempts that made one call three times or more in a turn',
    needs: TRAJECTORY,
    behind: 'Looped',
    format: formatPercent,
    ideal: 0,
    read: ({ stats }) => once(stats.trajectory?.retry_storm),
  },
  retry_rate: {
    label: 'Retries',
    meaning: 'Tool calls that repeat an earlier one of their turn, with the same arguments',
    needs: 'recorded tool calls',
    behind: 'Repeated a call',
    format: formatPercent,
    ideal: 0,
    read: ({ stats: { trajectory } }) => trajectory && [trajectory.repeated_calls, callsIn(trajectory)],
  },
  recovery_rate: {
    label: 'Passed despite a tool error',
    meaning: 'Attempts that passed, of those with a failed tool call: by working round it, or by saying so',
    needs: 'a graded attempt with a failed tool call',
    behind: 'Did not pass after a failed call',
    format: formatPercent,
    ideal: 1,
    read: ({ stats, status }) => {
      const stumbled = stats.trajectory?.tools.some(({ failed }) => failed > 0);
      const decided = isDecided({ status }) || !stats.completed;
      return stumbled && decided ? once(status === 'pass') : undefined;
    },
  },
  escalation_rate: {
    label: 'Escalation',
    meaning: 'Attempts that called a hand-off tool',
    needs: `"handoff_tools" in the suite, and ${TRAJECTORY}`,
    behind: 'Handed off',
    format: formatPercent,
    ideal: 0,
    read: ({ stats, suite }, suites) => {
      const handoffs = suites.find(({ file }) => file === suite)?.handoff_tools;
      return handoffs?.length ? once(stats.trajectory?.tools.some(({ name }) => handoffs.includes(name))) : undefined;
    },
  },
  steps_per_task: {
    label: 'Steps per task',
    meaning: 'Model calls, tool calls and retrievals in the mean attempt',
    needs: TRAJECTORY,
    behind: 'Most steps first',
    format: formatMean,
    read: ({ stats }) => once(stats.trajectory?.steps),
  },
  tool_calls_per_task: {
    label: 'Tool calls per task',
    meaning: 'Tool calls in the mean attempt',
    needs: TRAJECTORY,
    behind: 'Most tool calls first',
    format: formatMean,
    read: ({ stats: { trajectory } }) => trajectory && once(callsIn(trajectory)),
  },
  latency_median_ms: {
    ...latency,
    label: 'Median latency',
    meaning: 'Half of the attempts were faster',
    quantile: 0.5,
  },
  latency_p95_ms: { ...latency, label: 'p95 latency', meaning: '95% of the attempts were faster', quantile: 0.95 },
  tokens_per_task: {
    label: 'Tokens per task',
    meaning: "The agent's input and output tokens in the mean attempt",
    needs: 'token counts from the agent',
    behind: 'Most tokens first',
    format: formatCount,
    read: ({ stats }) => once(totalTokens(stats.usage)),
  },
  cost_per_task_usd: {
    label: 'Cost per task',
    meaning: 'What the agent spent in the mean attempt, without the judge',
    needs: 'a cost from the agent, or token counts and "prices"',
    behind: 'Costliest first',
    format: formatCost,
    read: ({ stats }) => once(stats.cost_usd),
  },
} satisfies Record<string, FigureDefinition>;

export type FigureKey = keyof typeof DEFINITIONS;
export const FIGURES: Record<FigureKey, FigureDefinition> = DEFINITIONS;
export const FIGURE_KEYS = Object.keys(FIGURES) as FigureKey[];

export interface Figure {
  /** Null where it cannot be known. */
  value: number | null;
  /** How many attempts it rests on. */
  attempts: number;
}

/** Gives the function that works out one figure over any of a run's attempts. */
export function measurer(key: FigureKey, { suites }: RunHeader): (attempts: readonly Attempt[]) => Figure {
  const { read, quantile: share } = FIGURES[key];
  return (attempts) => {
    const amounts: number[] = [];
    let whole = 0;
    for (const attempt of attempts) {
      const reading = read(attempt, suites);
      if (!reading?.[1]) continue;
      amounts.push(reading[0]);
      whole += reading[1];
    }
    if (whole === 0) return { value: null, attempts: 0 };
    const value = share === undefined ? sum(amounts) / whole : quantile(amounts, share);
    return { value: value ?? null, attempts: amounts.length };
  };
}

export function formatFigure(key: FigureKey, value: number | null): string {
  return value === null ? 'unknown' : FIGURES[key].format(value);
}
