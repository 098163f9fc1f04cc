import type { Step, Trace } from './trace';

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

/**
 * Gives the number of answers that the user had before a step. A message that follows no answer is an agent's nudge to
 * itself, and where the user spoke once, an agent's own `turn` counts something else.
 */
export function exchangesIn(trace: Trace): (step: Step) => number {
  let answers = 0;
  const before = turnsIn(trace).map(({ answer }) => (answer === null ? answers : answers++));
  return ({ turn = 1 }) => before[turn - 1] ?? before.at(-1) ?? 0;
}
