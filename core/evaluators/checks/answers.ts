import * as z from 'zod';
import { turnsIn } from '../../trace/turns';
import { isObject } from '../../util/json';
import { missingTurn, NO_ANSWER } from '../missing-facts';
import { ofTurn, pass, ungraded, type Outcome } from '../outcome';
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

function gradeTurns<Options>(check: AnswerCheck<Options>, options: Options, context: CheckContext): Outcome {
  const answers = turnsIn(context.trace).map(({ answer }) => answer);
  const gradeOne = (answer: string | null) =>
    answer === null ? ungraded(NO_ANSWER) : check.grade(options, answer, context);
  function gradeTurn(index: number): Outcome {
    const answer = answers[index];
    return answer === undefined ? ungraded(missingTurn(answers.length)) : ofTurn(index + 1, gradeOne(answer));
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
