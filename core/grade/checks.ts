import { CHECKS } from '../evaluators/catalog';
import type { CheckContext } from '../evaluators/checks/check';
import { inspectArguments } from '../evaluators/checks/conduct';
import type { CheckUse, Grading } from '../evaluators/grading';
import { broken, type Outcome } from '../evaluators/outcome';
import type { Trace } from '../trace/trace';
import type { Verdict } from '../trace/verdict';
import { messageOf } from '../util/errors';
import type { JsonObject } from '../util/json';
import { limit } from './time-limit';

const TOO_DEEP = 'A value is nested too deeply to check, or the schema refers to itself without end.';

function gradeCheck({ key, options }: CheckUse, context: CheckContext): Outcome {
  try {
    return CHECKS.get(key)?.grade(options, context) ?? broken(`There is no check called "${key}".`);
  } catch (error) {
    return broken(error instanceof RangeError ? TOO_DEEP : messageOf(error));
  }
}

/** One verdict for each check, in order. It cannot hang and runs no user code. `inputs` are the case's, if any. */
export function gradeChecks(
  checks: readonly CheckUse[],
  { tools, prices }: Pick<Grading, 'tools' | 'prices'>,
  trace: Trace,
  inputs?: JsonObject,
): Verdict[] {
  const context = { trace, inputs, tools, prices, limit };
  return checks.map((check) => ({ evaluator: check.key, by: 'check', ...gradeCheck(check, context), at: check.at }));
}

/** How many calls could be held against their tool's schema, and how many of those break it. */
export function validateCalls(trace: Trace, tools: Grading['tools']): { validated: number; invalid: number } {
  try {
    const { checked } = inspectArguments({ trace, tools, limit });
    return { validated: checked.length, invalid: checked.filter(({ breach }) => breach).length };
  } catch {
    // A schema that cannot be used validates nothing. The valid_args check is what reports it.
    return { validated: 0, invalid: 0 };
  }
}
