import { skippingDamage } from '../util/damage';
import type { Run, RunHeader, RunInfo } from '../store/records';
import { haveSameTraces } from '../trace/run-time';
import { hasSameInputs, isEdited, pairUp, type Pair, type Side } from './pairing';
import { isDecided } from './results';
import { neighboursOf } from './trend';

export interface StoredRuns {
  /** Newest first. */
  runs(): Iterable<RunInfo>;
  run(id: string): Run;
}

/** The edited pairs that grading the base again would bring into the test. It leaves out those of a changed matrix entry. */
export function regradablePairs(base: RunHeader, next: RunHeader, edited: readonly Pair[]): Pair[] {
  if (base.imported || haveSameTraces(base, next)) return [];
  const entriesOf = ({ suites }: RunHeader) => suites.flatMap((suite) => suite.written_entry_fingerprints ?? []);
  const entriesNow = new Set(entriesOf(next));
  if (entriesOf(base).some((entry) => !entriesNow.has(entry))) return [];
  return edited.filter(hasSameInputs);
}

/** The id of a finished grading of the base's traces by the new side's checks and judge, where one is stored. */
export function storedRegrade(base: Side, next: Side, stored: StoredRuns): string | undefined {
  if ((base.config ?? next.config) !== undefined) return undefined;
  const wanted = pairUp(base, next).pairs.filter(hasSameInputs);
  const judges = new Map(next.run.header.suites.map((suite) => [suite.file, suite.judge_fingerprint]));
  const hasSameJudges = ({ suites }: RunHeader) =>
    suites.every(({ file, judge_fingerprint }) => !judges.has(file) || judges.get(file) === judge_fingerprint);
  const serves = (run: Run) => {
    const regraded = new Map(pairUp({ run }, next).pairs.map((pair) => [pair.after, pair]));
    return wanted.every(({ before, after }) => {
      const pair = regraded.get(after);
      // One in which the judge broke is worth making again.
      return pair && !isEdited(pair) && (isDecided(pair.before) || !isDecided(before) || !isDecided(after));
    });
  };
  return neighboursOf(base.run, stored.runs())
    .filter(({ header, state }) => state === 'finished' && haveSameTraces(header, base.run.header))
    .find(({ header }) => hasSameJudges(header) && skippingDamage(() => serves(stored.run(header.id))))?.header.id;
}
