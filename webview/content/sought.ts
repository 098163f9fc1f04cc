import * as z from 'zod';
import { escapeRegExp } from '../../core/util/format';
import type { Json } from '../../core/util/json';

/** Text to highlight: a verdict's quote, which is exact, or what the user searches for. */
export const soughtSchema = z.object({ text: z.string().min(1), exact: z.boolean() });
export type Sought = z.infer<typeof soughtSchema>;

/** Engines refuse a pattern past some size, and the start of a quote this long finds it as well. */
const PATTERN_LENGTH = 4000;

export function patternOf({ text, exact }: Sought): RegExp {
  const literal = escapeRegExp(text.slice(0, PATTERN_LENGTH));
  if (!exact) return new RegExp(literal, 'gi');
  // A quoted 90 is not the 90 in 1900.
  const before = /^\d/.test(text) ? '(?<!\\d)' : '';
  const after = /\d$/.test(text) && text.length <= PATTERN_LENGTH ? '(?!\\d)' : '';
  return new RegExp(`${before}${literal}${after}`, 'g');
}

/** Whether one key or one plain value inside `value` holds a match. */
export function holds(value: Json | undefined, pattern: RegExp): boolean {
  if (value === undefined) return false;
  if (typeof value !== 'object' || value === null) return String(value).search(pattern) >= 0;
  if (Array.isArray(value)) return value.some((item) => holds(item, pattern));
  return Object.entries(value).some(([key, item]) => holds(key, pattern) || holds(item, pattern));
}
