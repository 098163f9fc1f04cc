import type { Verdict } from '../../core/trace/verdict';
import { groupBy } from '../../core/util/collections';

type Pair = [base: Verdict | undefined, next: Verdict | undefined];

const inOrder = (base: Verdict[], next: Verdict[]): Pair[] =>
  (base.length > next.length ? base : next).map((_, index) => [base[index], next[index]]);

/** After an edit, a place in the list says nothing. What came out alike is dropped, and the rest stand alone. */
function unmatched(base: Verdict[], next: Verdict[]): Pair[] {
  const gone = [...base];
  const added = next.filter(({ status, reason }) => {
    const twin = gone.findIndex((each) => each.status === status && each.reason === reason);
    if (twin >= 0) gone.splice(twin, 1);
    return twin < 0;
  });
  return [...gone.map((each): Pair => [each, undefined]), ...added.map((each): Pair => [undefined, each])];
}

/** The verdicts whose status differs. `edited` says that the checks or evaluators of the two are not the same. */
export function changedVerdicts(base: Verdict[], next: Verdict[], edited: boolean) {
  const [before, after] = [base, next].map((verdicts) => groupBy(verdicts, ({ evaluator }) => evaluator));
  const names = new Set([...next, ...base].map(({ evaluator }) => evaluator));
  return [...names].flatMap((evaluator) => {
    const [a = [], b = []] = [before?.get(evaluator), after?.get(evaluator)];
    const isAmbiguous = edited && Math.max(a.length, b.length) > 1;
    return (isAmbiguous ? unmatched(a, b) : inOrder(a, b))
      .map(([was, is]) => ({ evaluator, base: was?.status, next: is?.status, reason: (is ?? was)?.reason }))
      .filter((verdict) => verdict.base !== verdict.next);
  });
}
