import type { Result, Run, RunHeader } from '../store/records';
import { keyOnly, type ResultKey } from '../trace/result-key';
import { tally, type Summary } from '../trace/status';
import type { Status } from '../trace/verdict';
import { groupBy, sum } from '../util/collections';
import { formatCount, oneLine } from '../util/format';
import { comparisonCaveats } from './comparison-caveats';
import { concludeFrom, editedMoves, type Conclusion } from './conclusion';
import { COMPARED_FIGURES, type FigureChange } from './figure-change';
import { measurer } from './figures';
import { isEdited, pairUp, type Pair, type Side } from './pairing';
import { regradablePairs, storedRegrade, type StoredRuns } from './regrading';
import { attemptsDue, attemptsOf, isDecided } from './results';
import { pointOf, type RunPoint } from './trend';
import { haveSameTraces } from '../trace/run-time';
import { asItIs, formatRegradable, reasonOf, titleOf, type Quote } from './wording';

/** In the order that they are shown. Only the first two enter the test. */
export const CHANGE_KINDS = {
  regressed: { label: 'Regressed', meaning: 'Passed before, and fails now' },
  fixed: { label: 'Fixed', meaning: 'Failed before, and passes now' },
  undecided: { label: 'Undecided', meaning: 'Changed to or from an error or ungraded, so left out of the test' },
  edited: { label: 'Edited', meaning: 'Its inputs or grading changed, so left out of the test' },
  added: { label: 'Added', meaning: 'Only on the new side' },
  removed: { label: 'Removed', meaning: 'Only on the base side' },
};
export type ChangeKind = keyof typeof CHANGE_KINDS;
export const CHANGE_KIND_KEYS = Object.keys(CHANGE_KINDS) as ChangeKind[];

export interface Outcome extends ResultKey {
  status: Status;
}

/** Its key is that of the newest side that has it. */
export interface Change extends ResultKey {
  kind: ChangeKind;
  before?: Outcome;
  after?: Outcome;
  traits: string[];
  /** Why it does not pass, or else why it did not. */
  reason: string;
}

export interface ComparedSide extends RunPoint {
  config?: string;
  title: string;
  /** Of the compared results alone, so that the two sides cover the same cases. */
  summary: Summary;
  /** Where one result is compared and it was repeated, its attempts, which say more than its one status. */
  attempts?: Summary;
}

export interface TraitChange {
  trait: string;
  before: Summary;
  after: Summary;
}

export interface Comparison extends Conclusion {
  base: ComparedSide;
  next: ComparedSide;
  /** Results that both sides have, edited ones included. */
  paired: number;
  /** Edited results whose inputs are the same, which a re-grade of the base would let into the test. */
  regradable: number;
  /** The id of such a re-grade, where one is stored. */
  regraded_base?: string;
  changes: Change[];
  caveats: string[];
  /** The largest fall first. */
  traits: TraitChange[];
  figures: FigureChange[];
}

/** Such as "1 regressed, 2 added". */
export function summariseChanges(base: Run, next: Run): string {
  const { pairs, added, removed } = pairUp({ run: base }, { run: next });
  // What a selection leaves out of a larger run was not removed.
  const { selection, shard, suites } = next.header;
  const gone = selection || shard ? [] : removed.filter(({ suite }) => suites.some(({ file }) => file === suite));
  const byKind = new Map<ChangeKind | undefined, unknown[]>([
    ...groupBy(pairs, kindOf),
    ['added', added],
    ['removed', gone],
  ]);
  const moves = editedMoves(pairs.filter(isEdited));
  const counts = CHANGE_KIND_KEYS.flatMap((kind) => {
    const told = kind === 'edited' ? sum(moves.map(({ count }) => count)) : 0;
    const count = (byKind.get(kind)?.length ?? 0) - told;
    return count ? `${formatCount(count)} ${told ? 'more ' : ''}${kind}` : [];
  });
  const regressions = counts.splice(0, byKind.has('regressed') ? 1 : 0);
  return [...regressions, ...moves.map(({ words }) => words), ...counts].join(', ') || 'no result changed';
}

interface CompareOptions {
  quote?: Quote;
  /** Where to look for a re-grade of the base. */
  stored?: StoredRuns;
}

export function compareRuns(base: Side, next: Side, { quote = asItIs, stored }: CompareOptions = {}): Comparison {
  const { pairs, added, removed } = pairUp(base, next);
  const compared = pairs.filter((pair) => !isEdited(pair));
  const edited = pairs.filter(isEdited);
  const regradable = regradablePairs(base.run.header, next.run.header, edited).length;
  const regraded_base = stored && regradable > 0 ? storedRegrade(base, next, stored) : undefined;
  // Traces that were imported, or only graded again, are not fresh tries of an agent.
  const isRerun =
    !base.run.header.imported && !next.run.header.imported && !haveSameTraces(base.run.header, next.run.header);
  const candidates = pairs.length + Math.max(added.length, removed.length);
  const changes = [
    ...pairs.flatMap((pair) => {
      const kind = kindOf(pair);
      return kind ? changeOf(kind, pair.after, pair) : [];
    }),
    ...added.map((after) => changeOf('added', after, { after })),
    ...removed.map((before) => changeOf('removed', before, { before })),
  ].sort((a, b) => CHANGE_KIND_KEYS.indexOf(a.kind) - CHANGE_KIND_KEYS.indexOf(b.kind));
  return {
    base: sideOf(base, compared, 'before'),
    next: sideOf(next, compared, 'after'),
    paired: pairs.length,
    regradable,
    regraded_base,
    changes,
    ...concludeFrom({ compared, edited, candidates: isRerun ? candidates : undefined }, quote),
    // It comes before any repeats, as it calls no agent and may change what is left to settle.
    ...(regradable > 0 && {
      advice: regradeAdvice(base.run.header.id, next.run.header.id, { regradable, regraded_base }, quote),
      repeat: undefined,
    }),
    caveats: comparisonCaveats(base.run, next.run, { pairs, compared, removed }, quote),
    traits: traitChanges(compared),
    figures: COMPARED_FIGURES.map((key) => figureChange(key, base.run.header, next.run.header, compared)),
  };
}

function kindOf(pair: Pair): ChangeKind | undefined {
  const { before, after } = pair;
  if (isEdited(pair)) return 'edited';
  if (before.status === after.status) return undefined;
  if (!isDecided(before) || !isDecided(after)) return 'undecided';
  return after.status === 'pass' ? 'fixed' : 'regressed';
}

function changeOf(kind: ChangeKind, newest: Result, { before, after }: Partial<Pair>): Change {
  const outcome = (result?: Result) => result && { ...keyOnly(result), status: result.status };
  return {
    ...keyOnly(newest),
    kind,
    before: outcome(before),
    after: outcome(after),
    traits: newest.traits,
    reason: oneLine(reasonOf(newest) || reasonOf(before ?? newest), 240),
  };
}

function sideOf({ run, config }: Side, compared: Pair[], field: keyof Pair): ComparedSide {
  const [only] = compared;
  const isRepeated = compared.length === 1 && only && attemptsDue(only.before) + attemptsDue(only.after) > 2;
  return {
    ...pointOf(run),
    config,
    title: titleOf(run.header),
    summary: tally(compared.map((pair) => pair[field])),
    attempts: isRepeated ? tallyAttempts(only[field]) : undefined,
  };
}

/** Those that were never made count as ungraded. */
function tallyAttempts(result: Result): Summary {
  return tally(Array.from({ length: attemptsDue(result) }, (_, at) => result.attempts[at] ?? { status: 'ungraded' }));
}

function regradeAdvice(
  base: string,
  next: string,
  { regradable, regraded_base }: Pick<Comparison, 'regradable' | 'regraded_base'>,
  quote: Quote,
): string {
  const remedy = regraded_base
    ? `compare with the stored re-grade of the base: ${quote(`casetrace compare ${regraded_base} ${next}`)}`
    : `re-grade the base (${quote(`casetrace grade ${base}`)}) and compare with that.`;
  return `${formatRegradable(regradable)} To count such results, ${remedy}`;
}

function traitChanges(compared: Pair[]): TraitChange[] {
  const tagged = compared.flatMap((pair) => [...new Set(pair.after.traits)].map((trait) => ({ trait, ...pair })));
  const gain = ({ before, after }: TraitChange) => (after.pass - before.pass) / after.total;
  return [...groupBy(tagged, ({ trait }) => trait)]
    .map(([trait, own]) => ({
      trait,
      before: tally(own.map(({ before }) => before)),
      after: tally(own.map(({ after }) => after)),
    }))
    .sort((a, b) => gain(a) - gain(b));
}

/** Over the results where both sides know it, or else each side's own. */
function figureChange(key: FigureChange['key'], base: RunHeader, next: RunHeader, compared: Pair[]): FigureChange {
  const [measureBefore, measureAfter] = [measurer(key, base), measurer(key, next)];
  const known = compared.filter(
    ({ before, after }) => measureBefore(before.attempts).attempts && measureAfter(after.attempts).attempts,
  );
  const pairs = known.length > 0 ? known : compared;
  return {
    key,
    before: measureBefore(attemptsOf(pairs.map(({ before }) => before))).value,
    after: measureAfter(attemptsOf(pairs.map(({ after }) => after))).value,
  };
}
