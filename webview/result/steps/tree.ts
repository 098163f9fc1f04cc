import { groupBy } from '../../../core/util/collections';
import type { StepRow } from '../data/outline';

export interface TreeRow {
  step: StepRow;
  depth: number;
  /** The nearest ancestor that is shown. */
  parent?: number;
  /** Undefined where it has no children to show. */
  expanded?: boolean;
  /** Its place among its siblings, from 1, and their number. */
  position: number;
  siblings: number;
  /** Where it stands in a group of calls that were made together. */
  parallel?: 'first' | 'middle' | 'last';
  /** The depth of an ancestor's group, whose bracket passes this row on its way to the next call. */
  passedAt?: number;
}

/** The rows of the tree, top to bottom. The children of a step that is not `kept` move up to take its place. */
export function treeOf(
  steps: readonly StepRow[],
  kept: (step: StepRow) => boolean,
  collapsed: ReadonlySet<number>,
): TreeRow[] {
  // For each step so far, itself if it is shown, or else its nearest ancestor that is.
  const standIn = new Map<number | undefined, number | undefined>();
  const shown: { step: StepRow; parent?: number }[] = [];
  for (const step of steps) {
    if (standIn.has(step.id)) continue;
    const parent = standIn.get(step.parent);
    const keep = kept(step);
    standIn.set(step.id, keep ? step.id : parent);
    if (keep) shown.push({ step, parent });
  }

  const children = groupBy(shown, ({ parent }) => parent);
  const rowsUnder = (parent: number | undefined, depth: number, passedAt?: number): TreeRow[] =>
    (children.get(parent) ?? []).map(({ step }, index, all) => {
      const isWith = (offset: number) => step.batch !== undefined && all[index + offset]?.step.batch === step.batch;
      const parallel = isWith(-1) ? (isWith(1) ? 'middle' : 'last') : isWith(1) ? 'first' : undefined;
      const expanded = children.has(step.id) ? !collapsed.has(step.id) : undefined;
      return { step, depth, parent, expanded, position: index + 1, siblings: all.length, parallel, passedAt };
    });

  // A stack of its own, since a trace can nest deeper than calls can.
  const rows: TreeRow[] = [];
  const pending = rowsUnder(undefined, 0).reverse();
  for (let row = pending.pop(); row; row = pending.pop()) {
    rows.push(row);
    if (!row.expanded) continue;
    const passedAt = row.parallel && row.parallel !== 'last' ? row.depth : row.passedAt;
    for (const child of rowsUnder(row.step.id, row.depth + 1, passedAt).reverse()) pending.push(child);
  }
  return rows;
}

export function ancestorsOf(steps: readonly StepRow[], id: number): Set<number> {
  const ancestors = new Set<number>();
  let parent = steps[id - 1]?.parent;
  for (; parent !== undefined && !ancestors.has(parent); parent = steps[parent - 1]?.parent) ancestors.add(parent);
  return ancestors;
}
