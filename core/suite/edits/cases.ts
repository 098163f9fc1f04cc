import type { Json, JsonObject } from '../../util/json';
import type { Piece, SuiteDocument } from '../document';
import { shift, type Edit } from '../problems';
import { caseShape, rootOf } from '../schema/suite';
import { columnOf } from '../yaml/lines';
import { childOf, isEmpty, itemsOf, textOf, type Node } from '../yaml/tree';
import { insertInto } from './insert';
import { blockText, styleOf } from './style';

/** Each function here gives one edit that keeps the file's comments and style, or undefined where it has no place for it. */

export function caseIds({ pieces }: SuiteDocument): string[] {
  return pieces.flatMap(({ reading }) => reading.cases.map(({ id }) => id)).filter((id) => id !== '');
}

/** `wanted` if it is free. Otherwise the next in its series, which by default is that of the last id. */
export function nextFreeId(ids: string[], wanted?: string): string {
  const taken = new Set(ids);
  if (wanted !== undefined && !taken.has(wanted)) return wanted;
  const model = wanted ?? ids.findLast((id) => /(^|\D)\d{1,9}$/.test(id)) ?? 'case-000';
  const [, stem = `${model}-`, digits = '1'] = /^(.*\D|)(\d{1,9})$/s.exec(model) ?? [];
  const numbers = ids.map((id) =>
    id.startsWith(stem) && /^\d{1,9}$/.test(id.slice(stem.length)) ? +id.slice(stem.length) : 0,
  );
  const next = numbers.reduce((a, b) => Math.max(a, b), Number(digits)) + 1;
  return stem + String(next).padStart(digits.length, '0');
}

export function caseNodes(root: Node | undefined): Node[] {
  return itemsOf(root?.kind === 'list' ? root : childOf(root, 'cases'));
}

export function addCheck(document: SuiteDocument, caseId: string, key: string, options: Json): Edit | undefined {
  const piece = document.pieces.find(({ reading }) => reading.cases.some(({ id }) => id === caseId));
  if (!piece || piece.reading.broken) return undefined;
  const node = caseNodes(document.parse(piece).root).find((each) => textOf(childOf(each, 'id')) === caseId);
  const addition = { outputs: { checks: [{ [key]: options }] } };
  const edit = node && insertInto(piece.reading.text, node, caseShape, addition, styleOf(document));
  return edit && shift(edit, piece.offset);
}

/** Adds a case, given as the object that its YAML should read as, after the last one. */
export function appendCase(document: SuiteDocument, newCase: JsonObject): Edit | undefined {
  const style = styleOf(document);
  const withCases = document.pieces.filter(({ reading }) => reading.cases.length > 0);
  const piece = withCases.at(-1) ?? document.pieceAt(0);
  const { text, broken } = piece.reading;
  const root = document.parse(piece).root;
  if (broken) return undefined;
  if (!root || isEmpty(root)) return atEnd(piece, blockText({ cases: [newCase] }, 0, style), style.lineBreak);

  const isList = root.kind === 'list';
  const edit = insertInto(text, root, rootOf('suite', isList).shape, isList ? [newCase] : { cases: [newCase] }, style);
  const isSpaced = /\n[ \t]*\r?\n(?:[ \t]*#[^\n]*\n)*$/.test(withCases.at(-2)?.reading.text.slice(-2000) ?? '');
  return edit && shift({ ...edit, text: (isSpaced ? style.lineBreak : '') + edit.text }, piece.offset);
}

/** Declares a trait, a distractor or a tool. A bare list of cases has nowhere to declare one. */
export function declare(document: SuiteDocument, section: string, name: string, meaning: Json): Edit | undefined {
  const style = styleOf(document);
  const piece = document.pieces.find(({ reading }) => reading.settings?.keys.has(section)) ?? document.pieceAt(0);
  const { text, broken, settings } = piece.reading;
  const root = document.parse(piece).root;
  const addition = { [section]: { [name]: meaning } };
  if (broken) return undefined;
  if (!root || isEmpty(root)) {
    return document.pieces.length > 1 ? undefined : atEnd(piece, blockText(addition, 0, style), style.lineBreak);
  }

  const cases = settings?.keys.get('cases');
  if (cases && root.kind === 'map' && !root.flow && !settings?.keys.has(section)) {
    const start = cases.start - columnOf(text, cases.start);
    const breaks = style.lineBreak.repeat(/\n\r?\n$/.test(text.slice(0, start)) ? 2 : 1);
    return { start, end: start, text: blockText(addition, cases.start - start, style) + breaks };
  }
  const edit = insertInto(text, root, rootOf(document.kind, false).shape, addition, style);
  return edit && shift(edit, piece.offset);
}

function atEnd({ offset, reading: { text } }: Piece, block: string, lineBreak: string): Edit {
  const end = offset + text.length;
  return { start: end, end, text: (/(^\uFEFF?|\n)$/.test(text) ? '' : lineBreak) + block + lineBreak };
}
