import { BUDGETS } from './checks/budgets';
import { called } from './checks/called';
import type { CheckDefinition } from './checks/check';
import { allowedTools, forbiddenTools, noRetryStorm, noToolErrors, validArgs } from './checks/conduct';
import { number, numbersGrounded } from './checks/figures';
import { sequence } from './checks/sequence';
import { jsonSchema, requiredFields } from './checks/structure';
import { contains, equals, matches, noFailurePatterns, notContains, notMatches } from './checks/text';
import { composite } from './composite';
import { custom } from './custom';
import type { EvaluatorDefinition } from './evaluator';
import { correctness } from './judges/correctness';
import { DIMENSIONS } from './judges/dimensions';
import { rubric } from './judges/rubric';

export type { CheckDefinition, EvaluatorDefinition };
export { evaluatorName } from './evaluator';

function byKey<Definition extends { key: string }>(definitions: Definition[]): ReadonlyMap<string, Definition> {
  return new Map(definitions.map((definition) => [definition.key, definition]));
}

/** In the order of the reference page. */
export const CHECKS = byKey<CheckDefinition>([
  ...[equals, contains, notContains, matches, notMatches, number, jsonSchema, requiredFields, noFailurePatterns],
  ...[allowedTools, forbiddenTools, called, sequence, validArgs, noRetryStorm, noToolErrors, numbersGrounded],
  ...BUDGETS,
]);

export const EVALUATORS = byKey<EvaluatorDefinition>([correctness, ...DIMENSIONS, rubric, composite, custom]);
