import { LIMITS } from './limits';

/**
 * Cuts a suite into pieces that each parse as YAML on their own: the settings above the cases, each case, and the
 * settings below. That is safe because, in a block list, a dash at the list's own indentation can only start an item.
 */

const CASES_KEY = /(?:^\uFEFF?|\n)cases:(?:[ \t]+#[^\n]*|[ \t\r]*)\n/;
const SKIPPED_LINE = /\uFEFF?(?:---[ \t]*|[ \t]*)(?:(?<![^\s\uFEFF])#[^\n]*)?\r?\n/y;
const FIRST_DASH = /((?:^\uFEFF)? *)-\s/y;

export interface Split {
  texts: string[];
  /** The indentation of the cases' dashes. Absent where the file has to be parsed whole. */
  indent?: number;
}

export function splitSuite(text: string): Split {
  const whole = { texts: [text] };
  const key = CASES_KEY.exec(text);
  const first = firstItem(text, 0) ?? (key ? firstItem(text, key.index + key[0].length) : undefined);
  if (!first) return whole;
  const isBareList = !key || first.start <= key.index;
  if (!isBareList && /(?:^|\n)---/.test(text.slice(key.index + 1, first.start))) return whole;

  const texts = [text.slice(0, first.start)];
  let start = first.start;
  const boundaries = boundaryPattern(first.indent);
  boundaries.lastIndex = start;
  for (let match; (match = boundaries.exec(text));) {
    const [, dash, marker] = match;
    if (marker !== undefined) return whole;
    // A merge key at the top level ties the settings above the cases to those below.
    if (dash === undefined && (isBareList || /(?:^|\n)<</.test(texts[0] + text.slice(match.index)))) return whole;
    texts.push(text.slice(start, match.index + 1));
    start = match.index + 1;
    if (dash === undefined || texts.length > LIMITS.cases + 1) break;
  }
  return { texts: [...texts, text.slice(start)], indent: first.indent };
}

/** Finds the line break before a case, a document marker or a top-level key. */
function boundaryPattern(indent: number): RegExp {
  return new RegExp(
    `\\n(?=( {${indent}}-\\s)|(---|\\.\\.\\.|%|\\uFEFF)|\\?\\s|(?!-\\s)[^\\s#[{][^\\n]*:(?:\\s|$))`,
    'g',
  );
}

function firstItem(text: string, from: number): { start: number; indent: number } | undefined {
  let start = from;
  for (SKIPPED_LINE.lastIndex = from; SKIPPED_LINE.test(text);) start = SKIPPED_LINE.lastIndex;
  FIRST_DASH.lastIndex = start;
  const indent = FIRST_DASH.exec(text)?.[1];
  if (indent === undefined) return undefined;
  return { start, indent: indent.replace('\uFEFF', '').length };
}
