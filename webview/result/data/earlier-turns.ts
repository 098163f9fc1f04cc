import { lookupsOf } from '../../../core/evaluators/missing-facts';
import type { Trace } from '../../../core/trace/trace';
import type { Turn } from '../../../core/trace/turns';
import { listed, oneLine } from '../../../core/util/format';
import { proseLine } from './outline';

const MOST_SHOWN = 4;

/** A line each for the turns just before the last, and for the one that a failure blames, however early it was. */
export function earlierTurns(trace: Trace, turns: readonly Turn[], blamed: number | undefined) {
  const lookups = turns.length > 1 ? lookupsOf(trace) : [];
  return turns
    .slice(0, -1)
    .map((turn, index) => ({ ...turn, number: index + 1 }))
    .filter(({ number }) => number === blamed || number >= turns.length - MOST_SHOWN)
    .map(({ number, question, answer }) => {
      const calls = lookups.filter(({ turn }) => turn === number);
      return {
        number,
        question: proseLine(question),
        calls: listed([...new Set(calls.map(({ name }) => oneLine(name, 40)))], 3),
        answer: proseLine(answer ?? ''),
        isBlamed: number === blamed,
      };
    });
}
