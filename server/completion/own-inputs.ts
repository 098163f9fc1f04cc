import type { ShortValue } from '../../core/suite/tally';
import { inputsNamedIn } from '../../core/target/kinds/placeholders';
import type { SourceFile } from '../source-file';

const MOST_OFFERED = 50;

/** A key of the suite's own under `inputs`. */
export interface OwnInput {
  key: string;
  cases: number;
  /** The body of the `http` target has a placeholder for it, so a case cannot run without it. */
  isRequired: boolean;
}

export function ownInputs({ context, document }: SourceFile): OwnInput[] {
  const required = new Set(inputsNamedIn(context.settings.target?.http?.body ?? null));
  const { input } = document.tally;
  return [...new Set([...required, ...firstOf(input.keys())])]
    .filter((key) => key !== 'query' && key !== 'turns')
    .map((key) => ({ key, cases: input.get(key) ?? 0, isRequired: required.has(key) }));
}

/** The short values that a key has, each with its number of cases, the most used first. */
export function knownValues({ document }: SourceFile, key: string): [ShortValue, number][] {
  return firstOf(document.tally.inputValues.get(key) ?? []).sort((a, b) => b[1] - a[1]);
}

/** Each of thousands of cases may have a value of its own. */
function firstOf<Item>(items: Iterable<Item>): Item[] {
  const first: Item[] = [];
  for (const item of items) if (first.push(item) === MOST_OFFERED) break;
  return first;
}
