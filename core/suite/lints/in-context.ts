import { classifyAssertion } from '../../evaluators/assertion-patterns';
import { oneLine } from '../../util/format';
import { isObject } from '../../util/json';
import { nearest } from '../../util/suggest';
import { withOwnEvaluators, type Context } from '../context';
import type { Surroundings } from '../diagnose';
import type { Reading } from '../piece';
import { problem, replacement, type Problem } from '../problems';
import type { CaseReading } from '../read/cases';
import type { Mark } from '../read/marks';
import { DEFAULT_EVALUATOR } from '../schema/suite';
import { contradictions, namesIn } from './contradictions';
import { unseenStatus } from './unseen-status';

/** What is wrong with a piece, given the settings that apply to it. */
export function lintInContext({ text, marks, cases, settings, broken }: Reading, around: Surroundings): Problem[] {
  const { context } = around;
  const names = marks.flatMap((mark) => (mark.guessed ? [] : (lintMark(mark, around) ?? [])));
  if (broken) return names;
  const own = settings?.checks ?? [];
  const inherited = settings ? context.checks.filter((check) => !own.includes(check)) : [];
  return [
    ...names,
    ...contradictions(inherited, own),
    ...unseenStatus(own, text, around),
    ...cases.flatMap((each) => (each.sound ? lintCase(each, around) : [])),
    ...cases.flatMap(({ checks }) => unseenStatus(checks, text, around)),
  ];
}

function lintMark(mark: Mark, around: Surroundings): Problem | undefined {
  const { kind, name } = mark;
  if (kind === 'tag' || kind === 'path' || around.context.names[kind].has(name)) return undefined;
  if (kind === 'tool') return misspeltTool(mark, around);
  const meant = nearest(name, around.context.names[kind].keys());
  const advice = meant ? `Did you mean "${meant}"?` : `Declare it under "${kind}s", with its meaning.`;
  const fix = meant ? replacement(mark, meant, `Change to "${meant}"`) : undefined;
  return problem(`unknown-${kind}`, mark, `Unknown ${kind} "${oneLine(name)}". ${advice}`, fix);
}

/** A tool may well be one that nothing has declared or seen, so only a near miss is reported. */
function misspeltTool(mark: Mark, { context, seenTools: { names: seen } }: Surroundings): Problem | undefined {
  const { name } = mark;
  if (seen.has(name)) return undefined;
  const allowed = context.checks.flatMap(({ key, options }) => (key === 'allowed_tools' ? namesIn(options) : []));
  const meant = nearest(name, [...context.names.tool.keys(), ...seen, ...(allowed.includes(name) ? [] : allowed)]);
  if (meant === undefined) return undefined;
  const message = `No tool "${oneLine(name)}" is known. Did you mean "${oneLine(meant)}"? If the name is right, declare it under "tools".`;
  const canInsert = /^[\w./-]+$/.test(meant);
  return problem(
    'misspelt-tool',
    mark,
    message,
    canInsert ? replacement(mark, meant, `Change to "${meant}"`) : undefined,
  );
}

function lintCase(reading: CaseReading, { context, advice }: Surroundings): Problem[] {
  const { idAt, metadata } = reading;
  const problems = contradictions(context.checks, reading.checks);
  const ungraded = context.hidesGrading ? undefined : gradingGap(reading, context);
  if (ungraded) problems.push(ungraded);
  if (advice && metadata.traits.length === 0) {
    problems.push(problem('no-traits', idAt, 'Name a trait under "metadata", so that reports show what fails.'));
  }
  if (advice && !metadata.goal) {
    problems.push(problem('no-goal', idAt, 'Add a "goal" under "metadata" that says why this case exists.'));
  }
  return problems;
}

function gradingGap(
  { idAt, checks, assertions, evaluators: own = [] }: CaseReading,
  context: Context,
): Problem | undefined {
  const inherited = context.evaluators ?? [{ key: DEFAULT_EVALUATOR, options: {} }];
  const evaluators = withOwnEvaluators<{ key: string; options: (typeof own)[number]['options'] }>(inherited, own);
  const [first] = assertions;
  if (first && !evaluators.some(({ key }) => key === DEFAULT_EVALUATOR)) {
    return problem(
      'unread-assertions',
      first,
      `Nothing reads these assertions. Add "${DEFAULT_EVALUATOR}" to "evaluators".`,
    );
  }
  if (first && assertions.every(({ text, forbidden }) => !forbidden && classifyAssertion(text).bonus)) {
    return problem(
      'only-bonus',
      first,
      'Bonus assertions give no score, so this case is ungraded. Add one that must be met.',
    );
  }
  const decides = evaluators.some(
    ({ key, options }) => (key !== DEFAULT_EVALUATOR || first) && !(isObject(options) && options.gate === false),
  );
  if (decides || checks.length + context.checks.length > 0) return undefined;
  return problem('nothing-graded', idAt, 'Nothing decides this case. Add "assertions" or "checks" under "outputs".');
}
