import {
  itemsOf,
  LONGEST_NOTE,
  type Item,
  type MarkChange,
  type TriageChange,
} from '../../core/insight/review/reviewed';
import type { FailureRoute, Side } from '../../core/store/review-records';
import type { Verdict } from '../../core/trace/verdict';
import { UserError } from '../../core/util/errors';

/** The flags of `review` that record something. */
export interface ChangeFlags {
  route?: FailureRoute;
  label?: string;
  accept?: boolean;
  note?: string;
  agree?: string[];
  override?: string[];
  pass?: string[];
  fail?: string[];
  clear?: string[];
}

export function itemName({ verdict, finding }: Item): string {
  return finding ? `${verdict.evaluator}.${finding.id}` : verdict.evaluator;
}

/** `all`, an item's full name, or an assertion's id where only one evaluator has it. */
function itemsNamed(name: string, items: Item[]): Item[] {
  if (items.length === 0) throw new UserError('No judge graded this attempt, so it has no verdict to review.');
  const exact = items.filter((item) => itemName(item) === name);
  if (exact.length === 0 && name === 'all') return items.filter(({ required }) => required);
  const found = exact.length > 0 ? exact : items.filter(({ finding }) => finding?.id === name);
  if (found.length === 1) return found;
  const problem = found.length === 0 ? 'is not something that the judge decided here' : 'fits several';
  throw new UserError(`"${name}" ${problem}. Name one of: ${items.map(itemName).join(', ')}, or all.`);
}

function judgeOf(item: Item): Side {
  if (item.judge) return item.judge;
  throw new UserError(`The judge gave no verdict on ${itemName(item)}. Give yours with --pass or --fail.`);
}

const VERDICT_BY_FLAG = {
  agree: judgeOf,
  override: (item: Item): Side => (judgeOf(item) === 'pass' ? 'fail' : 'pass'),
  pass: (): Side => 'pass',
  fail: (): Side => 'fail',
  clear: () => null,
};
const MARK_FLAGS = Object.keys(VERDICT_BY_FLAG) as (keyof typeof VERDICT_BY_FLAG)[];

/** An item that is named wins over `all`, so that `--agree all --override a2` reads as it sounds. It also gets the note. */
function marksOf(flags: ChangeFlags, verdicts: readonly Verdict[], note?: string): MarkChange[] {
  const items = itemsOf(verdicts);
  const chosen = {
    all: new Map<Item, (typeof MARK_FLAGS)[number]>(),
    named: new Map<Item, (typeof MARK_FLAGS)[number]>(),
  };
  for (const flag of MARK_FLAGS) {
    for (const name of flags[flag] ?? []) {
      if (flag === 'clear' && name === 'triage') continue;
      const flagsByItem = chosen[name === 'all' ? 'all' : 'named'];
      for (const item of flag === 'clear' && name === 'all' ? items : itemsNamed(name, items)) {
        const other = flagsByItem.get(item) ?? flag;
        if (other !== flag) throw new UserError(`--${other} and --${flag} both name ${itemName(item)}. Keep one.`);
        flagsByItem.set(item, flag);
      }
    }
  }
  return [...new Map([...chosen.all, ...chosen.named])].map(([item, flag]) => ({
    evaluator: item.verdict.evaluator,
    finding: item.finding?.id,
    human: VERDICT_BY_FLAG[flag](item),
    note: chosen.named.size === 0 || chosen.named.has(item) ? note : undefined,
  }));
}

export function changesOf(flags: ChangeFlags, verdicts: readonly Verdict[], suggested: string | undefined) {
  const { route, accept, note, clear = [] } = flags;
  if (note !== undefined && note.length > LONGEST_NOTE)
    throw new UserError(`A note can have ${LONGEST_NOTE} characters at most.`);
  if (accept && suggested === undefined) throw new UserError('There is no suggestion to accept. Give a --label.');
  const label = accept ? suggested : flags.label;
  // A note goes with the triage, unless the command is only about the judge's verdicts.
  const isRouted = (route ?? label) !== undefined;
  const marks = marksOf(flags, verdicts, isRouted ? undefined : note);
  const isTriage = isRouted || (note !== undefined && marks.length === 0);
  let triage: TriageChange | undefined = isTriage ? { route, label, note } : undefined;
  if (clear.includes('triage') || clear.includes('all')) {
    triage = { route: route ?? null, label: label ?? null, note: triage?.note ?? '' };
  }
  return { triage, marks };
}
