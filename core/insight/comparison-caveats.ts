import type { Result, Run, RunHeader } from '../store/records';
import { haveSameTraces, whenRan } from '../trace/run-time';
import type { Pair } from './pairing';
import { attemptsDue } from './results';
import { caveatsOf, type Quote } from './wording';

const PART_ONLY = 'The new side holds only a selection of the cases, so this says nothing of the others.';

interface Paired {
  pairs: Pair[];
  /** The pairs that were not edited. */
  compared: Pair[];
  removed: Result[];
}

/** What, apart from the agent, may be behind a difference between two runs, or may hide one. */
export function comparisonCaveats(base: Run, next: Run, { pairs, compared, removed }: Paired, quote: Quote): string[] {
  return [
    ...judgeChanges(base.header, next.header, pairs, quote),
    ...orderCaveats(base.header, next.header),
    ...voteChanges(compared),
    ...(next.header.selection && removed.length > 0 ? [PART_ONLY] : []),
    ...caveatsOf(base).map((caveat) => `Base: ${caveat}`),
    ...caveatsOf(next).map((caveat) => `New: ${caveat}`),
  ];
}

function judgeChanges(base: RunHeader, next: RunHeader, pairs: Pair[], quote: Quote): string[] {
  const suitePairs = new Map(pairs.map(({ before, after }) => [after.suite, before.suite]));
  return next.suites.flatMap((after) => {
    const before = base.suites.find(({ file }) => file === suitePairs.get(after.file));
    if (!before || before.judge_fingerprint === after.judge_fingerprint) return [];
    const models = [before, after].map(({ judge_model }) => judge_model ?? 'none');
    const how = models[0] === models[1] ? 'its settings differ' : models.map(quote).join(' became ');
    return `The judge of ${quote(after.name)} changed (${how}), so a difference may be the judge's and not the agent's.`;
  });
}

/** A flaky case passes more often with one way of counting its attempts than with another. */
function voteChanges(compared: Pair[]): string[] {
  const voteOf = (result: Result) => {
    const attempts = attemptsDue(result);
    return attempts === 1 ? 'one attempt' : `${result.pass_if} of ${attempts} attempts`;
  };
  const changed = compared.find(({ before, after }) => voteOf(before) !== voteOf(after));
  if (!changed) return [];
  const how = `${voteOf(changed.before)} became ${voteOf(changed.after)}`;
  return [`What it takes to pass changed (${how}), so a difference may come from that and not from the agent.`];
}

/** A re-grade is made last, so it is easily taken for the newer side. */
function orderCaveats(base: RunHeader, next: RunHeader): string[] {
  if (haveSameTraces(base, next)) {
    return ['Both sides hold the same traces, one of them graded again, so this shows no change of the agent.'];
  }
  const isMisleading = next.created_at > base.created_at && whenRan(next) < whenRan(base);
  return isMisleading
    ? ["The new side is a re-grade of traces that are older than the base's. You may want to swap the sides."]
    : [];
}
