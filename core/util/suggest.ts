import { distance } from 'fastest-levenshtein';

/** The known name that `typed` is probably a slip for, if one is close enough. */
export function nearest(typed: string, known: Iterable<string>): string | undefined {
  const lowered = typed.toLowerCase();
  let best: string | undefined;
  let bestDistance = (typed.length <= 3 ? 1 : Math.max(2, Math.floor(typed.length / 4))) + 1;
  for (const name of known) {
    if (Math.abs(name.length - typed.length) >= bestDistance) continue;
    const edits = distance(lowered, name.toLowerCase());
    if (edits < bestDistance) [best, bestDistance] = [name, edits];
  }
  return best;
}

/** A sentence to append to a message, with its leading space, or nothing. */
export function didYouMean(typed: string, known: Iterable<string>): string {
  const name = nearest(typed, known);
  return name === undefined ? '' : ` Did you mean "${name}"?`;
}
