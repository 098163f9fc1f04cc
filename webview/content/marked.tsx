import { createContext } from 'preact';
import { useContext } from 'preact/hooks';

/** What to highlight in everything below. */
export const Highlight = createContext<RegExp | undefined>(undefined);

/** A search for one letter must not make an element of every other character. */
const MAX_MARKS = 200;

export function matchesIn(text: string, pattern: RegExp | undefined): { start: number; end: number }[] {
  const found = [];
  for (const { index, 0: match } of pattern ? text.matchAll(pattern) : []) {
    if (found.push({ start: index, end: index + match.length }) === MAX_MARKS) break;
  }
  return found;
}

export function Marked({ text }: { text: string }) {
  const matches = matchesIn(text, useContext(Highlight));
  return (
    <>
      {matches.map(({ start, end }, index) => [
        text.slice(matches[index - 1]?.end ?? 0, start),
        <mark>{text.slice(start, end)}</mark>,
      ])}
      {text.slice(matches.at(-1)?.end ?? 0)}
    </>
  );
}
