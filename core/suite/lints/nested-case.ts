import { isError, problem, replacement, type Problem } from '../problems';
import { lineEnd, lineStart } from '../yaml/lines';

const FIRST_DASH = /^\uFEFF?( *)-\s/m;
const CASE_START = /^( +)- id:.*\r?\n\1 {2}inputs:/gm;

/**
 * Enter keeps the indentation of a case's last line, so the next case is often typed inside it. The errors that this
 * causes in the text of a case are replaced by one that says so.
 */
export function withNestedCase(problems: Problem[], text: string): Problem[] {
  if (!problems.some(isError)) return problems;
  const column = FIRST_DASH.exec(text)?.[1]?.length ?? 0;
  const nested = [...text.matchAll(CASE_START)].find(([, indent = '']) => indent.length > column);
  if (!nested) return problems;
  const { index: start, 1: indent = '' } = nested;
  const length = text.slice(start).search(new RegExp(`\\n(?! {${indent.length}})[ \\t]*[^\\s#]|$`));
  const at = { start: start + indent.length, end: lineEnd(text, start) };
  // The parser may blame the line above.
  const from = lineStart(text, text.slice(0, start).trimEnd().length);
  if (!problems.some((each) => isError(each) && from <= each.start && each.start <= at.end)) return problems;

  const block = { start, end: start + length };
  const moved = text.slice(start, block.end).replace(new RegExp(`^ {${indent.length - column}}`, 'gm'), '');
  const fix = replacement(block, moved, 'Line it up with the other cases');
  return [
    ...problems.filter((each) => each.start < from || each.start > block.end),
    problem('misplaced-case', at, 'This case is indented into the one above it.', fix),
  ];
}
