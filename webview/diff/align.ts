import { diffArrays } from 'diff';
import type { Step } from '../../core/trace/trace';
import { groupBy } from '../../core/util/collections';
import { canonicalJson } from '../../core/util/json';

/** `wording`: a model, or an agent around it, said something else, as it does in nearly any two runs. */
export type Change = 'same' | 'wording' | 'arguments' | 'result' | 'added' | 'removed';

export interface Pair {
  base?: Step;
  next?: Step;
  change: Change;
}

/** Past this many edits, steps are paired by position: aligning them would take quadratic time. */
const LIMIT = { maxEditLength: 2000 };

const isCall = (step: Step | undefined) => step?.kind === 'tool' || step?.kind === 'retrieval';
/** A model call's name is its model's, which is just what two matrix entries differ in. */
const roleOf = ({ kind, name }: Step) => (kind === 'llm' ? kind : `${kind} ${name}`);
const callOf = (step: Step) => (isCall(step) ? `${roleOf(step)} ${canonicalJson(step.input)}` : roleOf(step));
const outcomeOf = ({ output, error, status }: Step) => canonicalJson([output, error, status === 'error']);

/** Without plumbing, and with parallel calls in one fixed order, since theirs means nothing. */
function comparable(steps: readonly Step[]): Step[] {
  const kept = steps.filter(({ kind }) => kind !== 'other');
  const groups = groupBy(kept, (step) => step.batch ?? step);
  return [...groups.values()].flatMap((group) => group.sort((a, b) => (callOf(a) < callOf(b) ? -1 : 1)));
}

function pair(base: Step | undefined, next: Step | undefined): Pair {
  if (!base || !next) return { base, next, change: base ? 'removed' : 'added' };
  if (callOf(base) !== callOf(next)) return { base, next, change: 'arguments' };
  if (outcomeOf(base) === outcomeOf(next)) return { base, next, change: 'same' };
  return { base, next, change: isCall(base) ? 'result' : 'wording' };
}

type Aligner = (base: Step[], next: Step[]) => Pair[];

const byPosition: Aligner = (base, next) =>
  Array.from({ length: Math.max(base.length, next.length) }, (_, index) => [base[index], next[index]]).flatMap(
    ([a, b]) => (a && b && roleOf(a) !== roleOf(b) ? [pair(a, undefined), pair(undefined, b)] : pair(a, b)),
  );

/** Of the steps that `counts` accepts, pairs those whose keys match. Each stretch between pairs goes to `between`. */
function byKey(counts: (step: Step) => boolean, keyOf: (step: Step) => string, between: Aligner): Aligner {
  const keyed = (steps: Step[]) => steps.flatMap((step, index) => (counts(step) ? { key: keyOf(step), index } : []));
  return (base, next) => {
    const [left, right] = [keyed(base), keyed(next)];
    const changes =
      diffArrays(
        left.map(({ key }) => key),
        right.map(({ key }) => key),
        LIMIT,
      ) ?? [];
    const matched = (side: typeof left, foreign: 'added' | 'removed') =>
      changes
        .filter((change) => !change[foreign])
        .flatMap(({ value, added, removed }) => value.map(() => !added && !removed))
        .flatMap((isMatch, at) => (isMatch ? (side[at]?.index ?? []) : []));
    const [inBase, inNext] = [matched(left, 'added'), matched(right, 'removed')];
    const before = (steps: Step[], matches: number[], at: number) =>
      steps.slice((matches[at - 1] ?? -1) + 1, matches[at]);
    return [...inBase, undefined].flatMap((index, at) => {
      const stretch = between(before(base, inBase, at), before(next, inNext, at));
      return index === undefined ? stretch : [...stretch, pair(base[index], next[inNext[at] ?? -1])];
    });
  };
}

/** Identical calls are paired first, between those calls to the same tool, and only then what the model said. */
const align = byKey(
  isCall,
  callOf,
  byKey(
    isCall,
    roleOf,
    byKey(() => true, roleOf, byPosition),
  ),
);

export function alignSteps(base: readonly Step[], next: readonly Step[]): Pair[] {
  return align(comparable(base), comparable(next));
}

/** The first call that differs, or with none, the first difference of any kind. -1 where there is neither. */
export function firstDivergence(pairs: readonly Pair[]): number {
  const inCalls = pairs.findIndex(({ base, next, change }) => change !== 'same' && isCall(base ?? next));
  return inCalls >= 0 ? inCalls : pairs.findIndex(({ change }) => change !== 'same');
}
