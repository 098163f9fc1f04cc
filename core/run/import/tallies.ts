import type { Planned } from '../../store/records';
import type { ScratchFile } from '../../store/scratch-file';
import { keyOf, type ResultKey } from '../../trace/result-key';
import { foldCounts, noCounts, summaryOf, type PassRule, type Summary } from '../../trace/status';
import type { Status } from '../../trace/verdict';
import { SpillMap } from './spill-map';

/**
 * A result so far, in a size that does not depend on its attempts. Every number up to `unbroken` is taken. It is a flat
 * list because one is written for each result.
 */
type Tally = [
  pass: number,
  fail: number,
  error: number,
  ungraded: number,
  unbroken: number,
  highest: number,
  rule: PassRule,
  repeats: number,
];

/** Numbers the attempts of an import's results, and keeps its totals. */
export class Tallies {
  private readonly totals = noCounts();
  private readonly results: SpillMap<Tally>;
  /** The attempts that came out of turn. */
  private readonly taken: SpillMap<true>;

  constructor(scratch: ScratchFile) {
    this.results = new SpillMap(scratch);
    this.taken = new SpillMap(scratch);
  }

  /**
   * Counts an attempt, and gives its number: the one that the file gives, unless it gives none or gave it to another
   * attempt already. `plan` is called for the first attempt of each result.
   */
  add(result: ResultKey, wanted = 0, status: Status, plan: () => Planned): number {
    const key = keyOf(result);
    const known = this.results.get(key);
    const [pass, fail, error, ungraded, unbroken, highest, rule, repeats] = known ?? firstTally(plan());
    const isFree = Number.isInteger(wanted) && wanted > unbroken && (wanted > highest || !this.taken.get(key + wanted));
    const attempt = isFree ? wanted : highest + 1;
    const inTurn = attempt === unbroken + 1;
    if (!inTurn) this.taken.set(key + attempt, true);

    const counts = { pass, fail, error, ungraded };
    if (known) this.totals[foldCounts(counts, rule, repeats)]--;
    counts[status]++;
    this.totals[foldCounts(counts, rule, repeats)]++;
    this.results.set(key, [
      counts.pass,
      counts.fail,
      counts.error,
      counts.ungraded,
      inTurn ? attempt : unbroken,
      Math.max(highest, attempt),
      rule,
      repeats,
    ]);
    return attempt;
  }

  summary(): Summary {
    return summaryOf(this.totals);
  }
}

function firstTally({ pass_if, repeats = 0 }: Planned): Tally {
  return [0, 0, 0, 0, 0, 0, pass_if, repeats];
}
