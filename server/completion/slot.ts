import type { Span } from '../../core/suite/problems';
import { rootOf } from '../../core/suite/schema/suite';
import { lineEnd, lineStart } from '../../core/suite/yaml/lines';
import { textOf, type MapNode } from '../../core/suite/yaml/tree';
import { placeAt, type Place } from '../cursor';
import type { SourceFile } from '../source-file';

/** What is being typed at the cursor, and where in the schema it stands. */
export interface Slot {
  /** For a key, the map that it is in. */
  place: Place;
  kind: 'key' | 'value';
  /** The word that a completion replaces, from the start of the file. */
  word: Span;
  typed: string;
  /** The line up to the word, and from its end. */
  before: string;
  after: string;
  /** The slot is a list item whose dash is not typed yet. */
  needsDash: boolean;
}

/** Stands in for the word, so that there is a node to find even where nothing is typed yet. */
export const PLACEHOLDER = 'xcursorx';

const WORD = /[\p{L}\p{N}_./-]/u;
const CLOSERS: Record<string, string> = { '[': ']', '{': '}' };

/** What would close the quotes and brackets that a half-typed line leaves open. */
function closersFor(line: string): string {
  const bare = line.replace(/(?<![\p{L}\p{N}])(?:"(?:[^"\\]|\\.)*"|'[^']*')/gu, '');
  const [, unquoted = bare, quote = ''] = /^(.*?)(?<![\p{L}\p{N}])(["'])/u.exec(bare) ?? [];
  const open: string[] = [];
  for (const sign of unquoted) {
    const closer = CLOSERS[sign];
    if (closer) open.push(closer);
    else if (sign === open.at(-1)) open.pop();
  }
  return quote + open.reverse().join('');
}

/** Enter keeps the indent of a case's last line, so "- new" after a blank line there is meant to stand further out. */
export function overIndentedCaseAt(file: SourceFile, offset: number): Pick<Slot, 'word' | 'before'> | undefined {
  const piece = file.document.pieceAt(offset);
  const { text, settings } = piece.reading;
  const at = offset - piece.offset;
  const from = lineStart(text, at);
  const indent = /^ +(?=- (?:n|ne|new)?$)/.exec(text.slice(from, at))?.[0];
  if (indent === undefined || settings || text.slice(at).trim() || !/\n\s*\n$/.test(text.slice(0, from)))
    return undefined;
  const before = /^ *(?=- )/m.exec(text)?.[0] ?? indent;
  if (before.length >= indent.length) return undefined;
  return { before, word: { start: piece.offset + from + before.length, end: offset } };
}

/** Tries small repairs of the line until the piece parses, as half-typed YAML seldom does as it is. */
export function slotAt(file: SourceFile, offset: number): Slot | undefined {
  const { document } = file;
  const piece = document.pieceAt(offset);
  const { text } = piece.reading;
  let [start, end] = [offset - piece.offset, offset - piece.offset];
  while (WORD.test(text[start - 1] ?? '')) start--;
  while (WORD.test(text[end] ?? '')) end++;
  const [from, to] = [lineStart(text, start), lineEnd(text, end)];
  const [before, after] = [text.slice(from, start).replace('\uFEFF', ''), text.slice(end, to)];
  const typed = text.slice(start, end);
  if (/^-+$/.test(typed)) return undefined;

  const isBlankLine = before.trim() === '' && /^\s*(#|$)/.test(after);
  const word = { start: piece.offset + start, end: piece.offset + end };
  if (isBlankLine && before === '' && document.pieceAt(0).reading.settings && text.startsWith(' ')) {
    // The margin belongs to the settings, which are not in the piece of a case.
    const node: MapNode = { kind: 'map', start, end, entries: [], flow: false };
    return {
      place: { node, shape: rootOf('suite', false).shape },
      kind: 'key',
      word,
      typed,
      before,
      after,
      needsDash: false,
    };
  }
  const closers = to - from > 5000 ? '' : closersFor(before + after);
  const repairs = isBlankLine
    ? [{ tail: `: ${after}` }, { dash: '- ' }, {}]
    : [{}, ...(closers ? [{ tail: after + closers }] : []), { tail: closersFor(before.slice(-5000)) }];
  let guess: Slot | undefined;
  for (const { dash = '', tail = after } of repairs as { dash?: string; tail?: string }[]) {
    const repaired = text.slice(0, start) + dash + PLACEHOLDER + tail + text.slice(to);
    const { root, broken } = document.parse(piece, repaired);
    if (!root) continue;
    const { place, onKey } = placeAt(root, document.kind, start + dash.length + 1);
    const isKey = onKey && place.key?.text === PLACEHOLDER;
    if (!isKey && (onKey || !textOf(place.node)?.includes(PLACEHOLDER))) continue;
    const slot: Slot = {
      place: isKey ? (place.parent ?? place) : place,
      kind: isKey ? 'key' : 'value',
      word,
      typed,
      before,
      after,
      needsDash: dash !== '',
    };
    if (!broken) return slot;
    guess ??= slot;
  }
  return guess;
}
