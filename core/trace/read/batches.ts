import { groupBy } from '../../util/collections';
import type { Step } from '../trace';

/** Gives one batch to tool calls with the same parent that were all running at one moment. */
export function markOverlaps(steps: readonly Step[]): void {
  let batch = steps.reduce((highest, step) => Math.max(highest, step.batch ?? 0), 0);
  const timed = steps.filter(
    (step): step is Step & { start_ms: number; end_ms: number } =>
      step.kind === 'tool' && step.batch === undefined && step.start_ms !== undefined && step.end_ms !== undefined,
  );
  for (const siblings of groupBy(timed, (step) => step.parent).values()) {
    let first: Step | undefined;
    let firstEnd = -Infinity;
    for (const step of siblings.sort((a, b) => a.start_ms - b.start_ms)) {
      if (first && step.start_ms < firstEnd) {
        step.batch = first.batch ??= ++batch;
        firstEnd = Math.min(firstEnd, step.end_ms);
      } else [first, firstEnd] = [step, step.end_ms];
    }
  }
}
