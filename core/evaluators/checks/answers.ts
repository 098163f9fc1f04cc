import * as z from 'zod';
import type { Trace } from '../../trace/trace';
import { plural } from '../../util/format';
import { isObject } from '../../util/json';
import { NO_ANSWER } from '../missing-facts';
import { pass, ungraded, type Outcome } from '../outcome';
import { defineCheck, type CheckContext, type CheckDefinition } from './check';

export const turn = z
  .union([z.int().min(1), z.literal('all')])
  .optional()
  .describe('Which answer of a conversation is read: that of a turn, from 1, or `all`. The default is the last.');

interface AnswerCheck<Options> extends Omit<CheckDefinition<Options>, 'kind' | 'grade'> {
  /** It forbids something, so its pass could be taken for one of the whole conversation. */
  forbids?: boolean;
  grade(options: Options, answer: string, context: CheckContext): Outcome;
}

/** What the agent said last in each turn. A conversation holds a missing answer as empty text. */
function answersOf({ conversation, output }: Trace): (string | null)[] {
  const answers: (string | null)[] = [];
  for (const { role, content } of conversation) {
    if (role === 'user') answers.push(null);
    else if (role === 'assistant' && answers.length > 0) answers[answers.length - 1] = content || null;
  }
  return [...answers.slice(0, -1), output];
}

function gradeTurns<Options>(check: AnswerCheck<Options>, options: Options, context: CheckContext): Outcome {
  const answers = answersOf(context.trace);
  const gradeOne = (answer: string | null) =>
    answer === null ? ungraded(NO_ANSWER) : check.grade(options, answer, context);
  function gradeTurn(index: number): Outcome {
    const answer = answers[index];
    if (answer === undefined) return ungraded(`The conversation has only ${plural(answers.length, 'turn')}.`);
    const { evidence, ...outcome } = gradeOne(answer);
    // A quote with no step is looked up in the final answer.
    const isLast = index === answers.length - 1;
    return { ...outcome, reason: `Turn ${index + 1}: ${outcome.reason}`, ...(isLast && { evidence }) };
  }

  const wanted = isObject(options) ? options.turn : undefined;
  if (typeof wanted === 'number') return gradeTurn(wanted - 1);
  const last = gradeOne(context.trace.output);
  if (answers.length === 1 || (wanted !== 'all' && !(check.forbids && last.status === 'pass'))) return last;

  const each = answers.map((_, index) => gradeTurn(index));
  const failed = each.find(({ status }) => status === 'fail');
  if (wanted === 'all') {
    return (
      failed ?? each.find(({ status }) => status !== 'pass') ?? pass(`In all ${each.length} turns: ${last.reason}`)
    );
  }
  if (!failed) return last;
  return {
    ...last,
    reason: `${last.reason} That of turn ${each.indexOf(failed) + 1} does: set turn: all to forbid it there too.`,
  };
}

/** A check of the final answer, or of the one that its `turn` option names. */
export function defineAnswerCheck<Options>(check: AnswerCheck<Options>): CheckDefinition {
  return defineCheck<Options>({
    ...check,
    kind: 'answer',
    grade: (options, context) => gradeTurns(check, options, context),
  });
}
