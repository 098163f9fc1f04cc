import type { Hover } from 'vscode-languageserver';
import { classifyAssertion } from '../core/evaluators/assertion-patterns';
import { MARKS } from '../core/insight/marks';
import type { Piece } from '../core/suite/document';
import { touches } from '../core/suite/problems';
import type { Mark } from '../core/suite/read/marks';
import { describeShape } from '../core/suite/schema/shape';
import { textOf } from '../core/suite/yaml/tree';
import { plural } from '../core/util/format';
import { definitionOf, markAt, placeAt, type Place } from './cursor';
import { liveCase, type EntryJudgement } from './live/live-case';
import { asPlain, markdown, yamlBlock } from './markdown';
import type { SourceFile } from './source-file';
import { casesIn } from './symbols';

export function hover(file: SourceFile, offset: number): Hover | undefined {
  const piece = file.document.pieceAt(offset);
  const within = offset - piece.offset;
  const { root } = file.document.parse(piece);
  if (!root) return undefined;
  const { place, onKey } = placeAt(root, file.document.kind, within);
  const at = onKey ? place.key : place.node;
  if (!at || (!onKey && place.node.kind !== 'scalar' && !place.shape?.text && !place.node.aliased)) return undefined;

  const mark = markAt(file, offset)?.mark;
  const about = (mark && aboutName(file, mark)) ?? (onKey ? aboutKey(place) : aboutValue(place));
  const contents = markdown(...about, ...verdictsAt(file, piece, within).map(describeVerdict));
  return contents.value === '' ? undefined : { contents, range: file.rangeOf(at, piece) };
}

function aboutName(file: SourceFile, { kind, name }: Mark): string[] | undefined {
  if (kind === 'path') return undefined;
  const meaning = kind === 'tag' ? '' : file.context.names[kind].get(name);
  const title = `**${asPlain(name)}** (${kind})`;
  if (kind === 'tool') {
    const keys = [...file.seenTools.argumentsOf(name).keys()];
    const called = `Called in stored traces${keys.length > 0 ? `, with ${asPlain(keys.join(', '))}` : ''}.`;
    return [title, asPlain(meaning ?? ''), file.seenTools.wasCalled(name) ? called : 'Not called in a recent trace.'];
  }
  if (meaning === undefined) return undefined;
  const count = file.document.tally[kind].get(name) ?? 0;
  return [
    title,
    asPlain(meaning),
    file.document.kind === 'suite' ? `Used by ${plural(count, 'case')} of this suite.` : '',
  ];
}

function aboutKey({ key, shape, parent }: Place): string[] {
  if (!key || !shape?.description) return [];
  const definition = definitionOf(parent?.shape, key.text);
  return [
    `**${asPlain(key.text)}**: ${describeShape(shape)}`,
    shape.description,
    definition ? yamlBlock(`- ${definition.example}`) : '',
  ];
}

function aboutValue({ node, shape }: Place): string[] {
  const text = textOf(node);
  if (text === undefined) return [];
  if (shape?.role === 'assertion' || shape?.role === 'forbidden') {
    return [`**How the judge reads it.** ${classifyAssertion(text, shape.role === 'forbidden').reading}`];
  }
  const definition = definitionOf(shape, text);
  if (definition) return [`**${definition.key}**`, definition.description, yamlBlock(`- ${definition.example}`)];
  return shape?.values.includes(text) && shape.description ? [shape.description] : [];
}

function verdictsAt(file: SourceFile, piece: Piece, offset: number): EntryJudgement[] {
  const placed = casesIn([piece]).find(({ reading }) => touches(reading, offset));
  const live = placed && liveCase(file, placed);
  if (!live) return [];
  if (touches(placed.reading.idAt, offset)) return live.whole;
  return live.parts.filter(({ at }) => touches(at, offset)).flatMap(({ entries }) => entries);
}

function describeVerdict({ status, reason, config, repeats }: EntryJudgement): string {
  const where = config === null ? '' : ` in ${asPlain(config)}`;
  return `${MARKS[status]} **${status}**${where}${repeats ? ` (${repeats})` : ''}${reason && `: ${asPlain(reason)}`}`;
}
