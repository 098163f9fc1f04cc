import { asText, type Json } from '../../core/util/json';

/** Up to this many characters, a value is sent to the page whole. */
const WHOLE_LENGTH = 200_000;
export const WINDOW_LENGTH = 20_000;

/** A value, or for a large one a window on its text. */
export interface Excerpt {
  value: Json;
  window?: { offset: number; total: number };
}

/** The window starts at `offset`, or else a little before the first match of `find`. */
export function excerptOf(value: Json, { offset, find }: { offset?: number; find?: RegExp } = {}): Excerpt {
  const text = asText(value);
  if (text.length <= WHOLE_LENGTH) return { value };
  const start = Math.max(0, offset ?? (find ? text.search(find) - 200 : 0));
  return { value: text.slice(start, start + WINDOW_LENGTH), window: { offset: start, total: text.length } };
}
