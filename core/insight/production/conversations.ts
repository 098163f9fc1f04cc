import * as z from 'zod';
import type { Attempt, Run } from '../../store/records';
import type { ResultKey } from '../../trace/result-key';
import type { Status } from '../../trace/verdict';
import { sum } from '../../util/collections';
import { oneLine } from '../../util/format';
import { searchFor } from '../filter';
import { pageOf, TEXT_LENGTH } from '../rows';
import { identityOf } from './drift';
import { SIGNAL_KEYS, signalContext, SIGNALS, type SignalContext, type SignalKey } from './signals';

export interface Conversation extends ResultKey {
  attempt: number;
  status: Status;
  question: string;
  /** The start of the answer. */
  answer: string | null;
  turns: number;
  signals: SignalKey[];
}

/** A conversation must meet every condition that is set. */
export const conversationFilterSchema = z.object({
  signal: z.enum(SIGNAL_KEYS).optional(),
  unfinished: z.boolean().optional(),
  liked: z.boolean().optional(),
  failedTool: z.string().optional(),
  /** As a line of the drift names it. */
  failedBy: z.object({ evaluator: z.string(), identity: z.string() }).optional(),
  search: z.string().optional(),
});
export type ConversationFilter = z.infer<typeof conversationFilterSchema>;

interface Ranked {
  conversation: Conversation;
  stored: Attempt;
}

function lowestScore({ verdicts }: Attempt): number {
  return verdicts.reduce((lowest, { score }) => Math.min(lowest, score ?? 1), 1);
}

function rank({ results }: Run, context: SignalContext): Ranked[] {
  return results
    .flatMap(({ attempts, question }) =>
      attempts.map((stored) => {
        const signals = SIGNAL_KEYS.filter((key) => SIGNALS[key].holds(stored, context));
        const { suite, case: id, config, attempt, status, preview: answer, stats } = stored;
        return {
          conversation: { suite, case: id, config, attempt, status, question, answer, turns: stats.turns, signals },
          stored,
          weight: sum(signals.map((key) => SIGNALS[key].weight)),
          score: lowestScore(stored),
        };
      }),
    )
    .sort((a, b) => b.weight - a.weight || a.score - b.score);
}

/** The conversations that show any signal, most worth a look first. */
export function rankConversations(run: Run, context: SignalContext): Conversation[] {
  return rank(run, context).flatMap(({ conversation }) => (conversation.signals.length > 0 ? [conversation] : []));
}

function meets(filter: ConversationFilter): (each: Ranked) => boolean {
  const { signal, unfinished, liked, failedTool, failedBy, search } = filter;
  const isFound = search && searchFor(search, ({ case: id, question, answer }: Conversation) => [id, question, answer]);
  return ({ conversation, stored: { stats, verdicts } }) => {
    if (signal && !conversation.signals.includes(signal)) return false;
    if ((unfinished && stats.completed) || (liked && stats.feedback !== 'up')) return false;
    if (failedTool !== undefined) {
      if (!stats.trajectory?.tools.some(({ name, failed }) => name === failedTool && failed > 0)) return false;
    }
    if (failedBy) {
      const failed = verdicts.filter(({ status, by }) => status === 'fail' && by !== 'imported');
      if (!failed.some((verdict) => identityOf(verdict) === failedBy.identity)) return false;
    }
    return !isFound || isFound(conversation);
  };
}

/** A list asks for page after page of one run. */
const rankings = new WeakMap<Run, Ranked[]>();

/** One page, from 0, of the conversations that a filter keeps, most worth a look first. */
export function conversationPage(run: Run, filter: ConversationFilter, page: number) {
  const ranked = rankings.get(run) ?? rank(run, signalContext(run));
  rankings.set(run, ranked);
  const kept = ranked.filter(meets(filter));
  const rows = pageOf(kept, page).map(({ conversation }) => ({
    ...conversation,
    question: oneLine(conversation.question, TEXT_LENGTH),
    answer: conversation.answer && oneLine(conversation.answer, TEXT_LENGTH),
  }));
  return { page, total: kept.length, rows };
}
