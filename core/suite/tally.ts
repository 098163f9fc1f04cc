import type { Json } from '../util/json';
import type { Reading } from './piece';

export type ShortValue = string | number | boolean;

const LONGEST_VALUE = 40;

/** How many cases of a file have each id, trait, distractor, tag and input. It is kept up as pieces come and go. */
export class Tally {
  readonly id = new Map<string, number>();
  readonly trait = new Map<string, number>();
  readonly distractor = new Map<string, number>();
  readonly tag = new Map<string, number>();
  readonly input = new Map<string, number>();
  /** By key, but for `query`. */
  readonly inputValues = new Map<string, Map<ShortValue, number>>();
  cases = 0;

  count({ cases }: Reading, change: 1 | -1): void {
    const add = <Name>(counts: Map<Name, number>, name: Name) => {
      const count = (counts.get(name) ?? 0) + change;
      if (count === 0) counts.delete(name);
      else counts.set(name, count);
    };
    for (const { id, inputs = {}, metadata } of cases) {
      this.cases += change;
      add(this.id, id);
      for (const name of metadata.traits) add(this.trait, name);
      for (const name of metadata.distractors) add(this.distractor, name);
      for (const name of metadata.tags) add(this.tag, name);
      for (const [key, value] of Object.entries(inputs)) {
        add(this.input, key);
        if (key === 'query' || !isShort(value)) continue;
        const values = this.inputValues.get(key) ?? new Map<ShortValue, number>();
        add(values, value);
        if (values.size > 0) this.inputValues.set(key, values);
        else this.inputValues.delete(key);
      }
    }
  }
}

function isShort(value: Json): value is ShortValue {
  if (typeof value !== 'string') return typeof value !== 'object';
  return value !== '' && value.length <= LONGEST_VALUE && !value.includes('\n');
}
