import type { Result, Run } from '../store/records';
import { groupBy } from '../util/collections';
import { UserError } from '../util/errors';
import { didYouMean } from '../util/suggest';

/** A run, or one matrix entry of it. */
export interface Side {
  run: Run;
  config?: string;
}

export interface Pair {
  before: Result;
  after: Result;
}

export interface Pairing {
  pairs: Pair[];
  added: Result[];
  removed: Result[];
}

export function hasSameInputs({ before, after }: Pair): boolean {
  return before.inputs_fingerprint === after.inputs_fingerprint;
}

export function isEdited(pair: Pair): boolean {
  return !hasSameInputs(pair) || pair.before.grading_fingerprint !== pair.after.grading_fingerprint;
}

export function entryNamesOf({ results }: Run): string[] {
  return [...new Set(results.flatMap(({ config }) => config ?? []))];
}

function resultsOf({ run, config }: Side): Result[] {
  if (config === undefined) return run.results;
  const names = entryNamesOf(run);
  if (names.includes(config)) return run.results.filter((result) => result.config === config);
  const hint = names.length === 0 ? ' It has no matrix.' : didYouMean(config, names) || ` It has: ${names.join(', ')}.`;
  throw new UserError(`Run ${run.header.id} has no matrix entry "${config}".${hint}`);
}

/** Pairs by suite, id and matrix entry. A suite that only one side has may have been moved, so its cases pair by id. */
export function pairUp(base: Side, next: Side): Pairing {
  const [earlier, later] = [resultsOf(base), resultsOf(next)];
  const earlierSuites = new Set(earlier.map(({ suite }) => suite));
  const sharedSuites = new Set(later.map(({ suite }) => suite).filter((suite) => earlierSuites.has(suite)));
  const acrossEntries = base.config !== undefined || next.config !== undefined;
  const identity = ({ suite, case: id, config }: Result) =>
    JSON.stringify([sharedSuites.has(suite) ? suite : null, id, acrossEntries ? null : config]);

  const [before, after] = [groupBy(earlier, identity), groupBy(later, identity)];
  const pairs = [...after].flatMap(([key, results]) => match(before.get(key) ?? [], results));
  const [pairedBefore, pairedAfter] = [new Set(pairs.map((p) => p.before)), new Set(pairs.map((p) => p.after))];
  return {
    pairs,
    added: later.filter((result) => !pairedAfter.has(result)),
    removed: earlier.filter((result) => !pairedBefore.has(result)),
  };
}

/** Where several results share an identity, their inputs tell them apart, or else they stay unpaired. */
function match(earlier: Result[], later: Result[]): Pair[] {
  if (earlier.length <= 1 && later.length === 1)
    return earlier.flatMap((before) => later.map((after) => ({ before, after })));
  const only = (results: Result[], { inputs_fingerprint }: Result) => {
    const alike = results.filter((result) => result.inputs_fingerprint === inputs_fingerprint);
    return alike.length === 1 ? alike[0] : undefined;
  };
  return later.flatMap((after) => {
    const before = only(later, after) && only(earlier, after);
    return before ? { before, after } : [];
  });
}
