import type { Attempt, Run } from '../../store/records';
import { median } from '../../util/collections';
import { TRAJECTORY } from '../figures';
import { attemptsOf, isDecided } from '../results';

export interface SignalContext {
  handoffTools: ReadonlySet<string>;
  /** The number of user turns from which a conversation is long, for this run. */
  longThread: number;
}

interface Signal {
  label: string;
  meaning: string;
  /** What it takes to know, said where it is unknown. */
  needs?: string;
  /** Which conversations its rate is of, where that is not all. */
  among?: string;
  /** What it adds to a conversation's rank. */
  weight: number;
  /** Undefined where the conversation cannot tell. */
  holds: (attempt: Attempt, context: SignalContext) => boolean | undefined;
}

const SHORTEST_LONG_THREAD = 6;

const DEFINITIONS = {
  thumbs_down: {
    label: 'Thumbs down',
    meaning: 'Of the conversations that were rated',
    needs: 'user feedback in the traces',
    among: 'rated',
    weight: 5,
    holds: ({ stats }) => stats.feedback && stats.feedback === 'down',
  },
  error: { label: 'Error', meaning: 'The agent broke', weight: 4, holds: ({ stats }) => stats.broke === true },
  low_score: {
    label: 'Low score',
    meaning: 'A check or a judge failed it, of those graded',
    needs: 'grading, with "casetrace grade RUN SUITE"',
    among: 'graded',
    weight: 3,
    holds: (attempt) => (isDecided(attempt) ? attempt.status === 'fail' : undefined),
  },
  loop: {
    label: 'Loop',
    meaning: 'One call was made three times or more',
    needs: TRAJECTORY,
    weight: 3,
    holds: ({ stats }) => stats.trajectory?.retry_storm,
  },
  rephrased: {
    label: 'Rephrased',
    meaning: 'The user at once asked again in other words',
    weight: 2,
    holds: ({ stats }) => stats.rephrased === true,
  },
  handoff: {
    label: 'Hand-off',
    meaning: 'A hand-off tool was called',
    needs: `"handoff_tools" in the suite that graded it, and ${TRAJECTORY}`,
    weight: 2,
    holds: ({ stats }, { handoffTools }) =>
      handoffTools.size === 0 ? undefined : stats.trajectory?.tools.some(({ name }) => handoffTools.has(name)),
  },
  tool_error: {
    label: 'Failed tool',
    meaning: 'A tool call failed',
    needs: TRAJECTORY,
    weight: 1,
    holds: ({ stats }) => stats.trajectory?.tools.some(({ failed }) => failed > 0),
  },
  abandoned: {
    label: 'Abandoned',
    meaning: "The user never answered the agent's last question",
    weight: 1,
    holds: ({ stats }) => stats.abandoned === true,
  },
  long_thread: {
    label: 'Long thread',
    meaning: `Twice the median number of turns, and at least ${SHORTEST_LONG_THREAD}`,
    weight: 1,
    holds: ({ stats }, { longThread }) => stats.turns >= longThread,
  },
} satisfies Record<string, Signal>;

export type SignalKey = keyof typeof DEFINITIONS;
export const SIGNALS: Record<SignalKey, Signal> = DEFINITIONS;
export const SIGNAL_KEYS = Object.keys(SIGNALS) as SignalKey[];

export function signalContext({ header, results }: Run, moreHandoffTools: readonly string[] = []): SignalContext {
  const turns = attemptsOf(results).map(({ stats }) => stats.turns);
  return {
    handoffTools: new Set([...header.suites.flatMap((suite) => suite.handoff_tools), ...moreHandoffTools]),
    longThread: Math.max(SHORTEST_LONG_THREAD, 2 * (median(turns) ?? 0)),
  };
}
