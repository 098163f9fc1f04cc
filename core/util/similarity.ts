/** Words that any two English questions share. */
const FILLER = new Set(
  'a an and are can could do does for i in is it me my of on please s that the this to what which would you your'.split(
    ' ',
  ),
);
/** A word, or one character of a script that is written without spaces. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}]+/gu;
const COMPARED_LENGTH = 2000;

export function wordsOf(text: string): Set<string> {
  const words = text.slice(0, COMPARED_LENGTH).toLowerCase().match(WORD) ?? [];
  return new Set(words.filter((word) => !FILLER.has(word)));
}

/** The share of all their words that two texts have in common, from 0 to 1. */
export function overlap(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of one) if (other.has(word)) shared++;
  return shared === 0 ? 0 : shared / (one.size + other.size - shared);
}
