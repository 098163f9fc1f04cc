import type { Attempt, Run } from '../../store/records';
import type { ResultKey } from '../../trace/result-key';
import type { Status } from '../../trace/verdict';
import { groupBy, sum } from '../../util/collections';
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

export interface Conversation extends ResultKey {
  attempt: number;
  status: Status;
  question: string;
  signals: SignalKey[];
}

/** In an imported run, each attempt is one conversation. */
export function conversationsOf({ results }: Run): Attempt[] {
  return results.flatMap((result) => result.attempts);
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
  const attempts = conversationsOf(run);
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

function lowestScore({ verdicts }: Attempt): number {
  return verdicts.reduce((lowest, { score }) => Math.min(lowest, score ?? 1), 1);
}

/** The conversations that show any signal, most worth a look first. `failedTool` keeps those where that tool failed. */
export function rankConversations(run: Run, context: SignalContext, failedTool?: string): Conversation[] {
  const fits = ({ stats }: Attempt) =>
    failedTool === undefined || stats.trajectory?.tools.some(({ name, failed }) => name === failedTool && failed > 0);
  return run.results
    .flatMap(({ attempts, question }) =>
      attempts.filter(fits).map((each) => {
        const signals = SIGNAL_KEYS.filter((key) => SIGNALS[key].holds(each, context));
        const { suite, config, attempt, status } = each;
        return {
          conversation: { suite, case: each.case, config, attempt, status, question, signals },
          weight: sum(signals.map((key) => SIGNALS[key].weight)),
          score: lowestScore(each),
        };
      }),
    )
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight || a.score - b.score)
    .map(({ conversation }) => conversation);
}
