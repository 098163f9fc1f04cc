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

function byPosition(base: Step[], next: Step[]): Pair[] {
  return Array.from({ length: Math.max(base.length, next.length) }, (_, index) => [base[index], next[index]]).flatMap(
    ([a, b]) => (a && b && roleOf(a) !== roleOf(b) ? [pair(a, undefined), pair(undefined, b)] : pair(a, b)),
  );
}

/** Pairs the steps whose keys match, and hands each stretch between them to `between`. */
function alignBy(base: Step[], next: Step[], keyOf: (step: Step) => string, between: typeof byPosition): Pair[] {
  const changes = diffArrays(base.map(keyOf), next.map(keyOf), LIMIT) ?? [];
  const stretches: Pair[][] = [];
  const at = { base: 0, next: 0 };
  let paired = { ...at };
  for (const { added, removed, count } of changes) {
    if (!added && !removed) {
      stretches.push(between(base.slice(paired.base, at.base), next.slice(paired.next, at.next)));
      stretches.push(byPosition(base.slice(at.base, at.base + count), next.slice(at.next, at.next + count)));
      paired = { base: at.base + count, next: at.next + count };
    }
    if (!added) at.base += count;
    if (!removed) at.next += count;
  }
  return [...stretches, between(base.slice(paired.base), next.slice(paired.next))].flat();
}

/** Identical calls are paired first, and then, between those, calls to the same tool. */
export function alignSteps(base: readonly Step[], next: readonly Step[]): Pair[] {
  return alignBy(comparable(base), comparable(next), callOf, (a, b) => alignBy(a, b, roleOf, byPosition));
}

/** The first call that differs, or with none, the first difference of any kind. -1 where there is neither. */
export function firstDivergence(pairs: readonly Pair[]): number {
  const inCalls = pairs.findIndex(({ base, next, change }) => change !== 'same' && isCall(base ?? next));
  return inCalls >= 0 ? inCalls : pairs.findIndex(({ change }) => change !== 'same');
}
