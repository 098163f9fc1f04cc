import type { Attempt, Run } from '../../store/records';
import { groupBy, sum } from '../../util/collections';
import { attemptsOf } from '../results';
import { SIGNAL_KEYS, SIGNALS, type SignalContext, type SignalKey } from './signals';

export interface Rate {
  count: number;
  /** The conversations that could tell. */
  of: number;
  /** Null where none could. */
  rate: number | null;
}

export interface Production {
  conversations: number;
  completion: Rate;
  thumbs: { up: number; down: number };
  signals: Record<SignalKey, Rate>;
  /** Tools with a failed call, the most failures first. `share` is of all failed calls. */
  tool_errors: { tool: string; calls: number; failed: number; share: number }[];
}

function rateOf(readings: readonly (boolean | undefined)[]): Rate {
  const count = readings.filter(Boolean).length;
  const of = readings.filter((reading) => reading !== undefined).length;
  return { count, of, rate: of === 0 ? null : count / of };
}

function toolErrors(attempts: readonly Attempt[]): Production['tool_errors'] {
  const uses = attempts.flatMap(({ stats }) => stats.trajectory?.tools ?? []);
  const failures = sum(uses.map(({ failed }) => failed));
  return [...groupBy(uses, ({ name }) => name)]
    .map(([tool, own]) => {
      const failed = sum(own.map((use) => use.failed));
      return { tool, calls: sum(own.map((use) => use.calls)), failed, share: failed / failures };
    })
    .filter(({ failed }) => failed > 0)
    .sort((a, b) => b.failed - a.failed);
}

export function productionOf(run: Run, context: SignalContext): Production {
  // In an imported run, each attempt is one conversation.
  const attempts = attemptsOf(run.results);
  const rated = (rating: string) => attempts.filter(({ stats }) => stats.feedback === rating).length;
  const signals = SIGNAL_KEYS.map((key) => [key, rateOf(attempts.map((each) => SIGNALS[key].holds(each, context)))]);
  return {
    conversations: attempts.length,
    completion: rateOf(attempts.map(({ stats }) => stats.completed)),
    thumbs: { up: rated('up'), down: rated('down') },
    signals: Object.fromEntries(signals) as Production['signals'],
    tool_errors: toolErrors(attempts),
  };
}
