import type { Trace } from './trace';

/** One thing that the user said, and the last thing that the agent said to it. */
export interface Turn {
  question: string;
  answer: string | null;
}

/** At least one, since a trace with no words from the user still has its answer. */
export function turnsIn({ conversation, output }: Trace): Turn[] {
  const turns: Turn[] = [];
  for (const { role, content } of conversation) {
    const turn = turns.at(-1);
    if (role === 'user') turns.push({ question: content, answer: null });
    // A conversation holds a missing answer as empty text.
    else if (role === 'assistant' && turn) turn.answer = content || null;
  }
  return [...turns.slice(0, -1), { question: turns.at(-1)?.question ?? '', answer: output }];
}
