import type { Reading } from './piece';

/** How many cases of a file have each id, trait, distractor and tag. It is kept up as pieces come and go. */
export class Tally {
  readonly id = new Map<string, number>();
  readonly trait = new Map<string, number>();
  readonly distractor = new Map<string, number>();
  readonly tag = new Map<string, number>();
  cases = 0;

  count({ cases }: Reading, change: 1 | -1): void {
    const add = (counts: Map<string, number>, name: string) => {
      const count = (counts.get(name) ?? 0) + change;
      if (count === 0) counts.delete(name);
      else counts.set(name, count);
    };
    for (const { id, metadata } of cases) {
      this.cases += change;
      add(this.id, id);
      for (const name of metadata.traits) add(this.trait, name);
      for (const name of metadata.distractors) add(this.distractor, name);
      for (const name of metadata.tags) add(this.tag, name);
    }
  }
}
