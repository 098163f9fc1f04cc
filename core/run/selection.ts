import { keyOf, type ResultKey } from '../trace/result-key';
import { UserError } from '../util/errors';
import { didYouMean } from '../util/suggest';

/** Which results to take. The values of one field are alternatives, and the fields must all hold. */
export interface Selection {
  cases?: string[];
  traits?: string[];
  tags?: string[];
  configs?: string[];
  results?: ResultKey[];
}

export type Selectable = ResultKey & { traits: string[]; tags: string[] };

const FIELDS = [
  { field: 'cases', noun: 'case has the id', of: (item: Selectable) => [item.case] },
  { field: 'traits', noun: 'case has the trait', of: (item: Selectable) => item.traits },
  { field: 'tags', noun: 'case has the tag', of: (item: Selectable) => item.tags },
  {
    field: 'configs',
    noun: 'matrix entry has the name',
    of: (item: Selectable) => (item.config === null ? [] : [item.config]),
  },
] as const;

/** A name that matches nothing is an error even beside others that do, or a slip would quietly shrink a run. */
export function select<Item>(
  items: readonly Item[],
  view: (item: Item) => Selectable,
  selection: Selection,
): [Item, ...Item[]] {
  let selected = [...items];
  for (const { field, noun, of } of FIELDS) {
    const wanted = new Set(selection[field]);
    if (wanted.size === 0) continue;
    const known = new Set(items.flatMap((item) => of(view(item))));
    for (const name of wanted) {
      if (!known.has(name)) throw new UserError(`No ${noun} "${name}".${didYouMean(name, known)}`);
    }
    selected = selected.filter((item) => of(view(item)).some((name) => wanted.has(name)));
  }
  if (selection.results) {
    const keys = new Set(selection.results.map(keyOf));
    selected = selected.filter((item) => keys.has(keyOf(view(item))));
  }
  if (selected.length > 0) return selected as [Item, ...Item[]];
  throw new UserError(items.length === 0 ? 'There are no cases to run.' : 'No case fits the whole selection.');
}
