import { isObject, type Json, type JsonObject } from '../../util/json';
import type { Edit } from '../problems';
import { ValueReader } from '../read/values';
import { fieldOf, FREE, type Shape } from '../schema/shape';
import { columnOf, lineEnd } from '../yaml/lines';
import { entryOf, isEmpty, type ListNode, type MapNode, type Node } from '../yaml/tree';
import { blockText, flowText, type Style } from './style';

/** Items for a list, or entries for a map, wrapped in the keys that lead to it: `{ outputs: { checks: [check] } }`. */
export type Addition = Json[] | JsonObject;

/**
 * The one edit that merges `addition` into `node`, and changes nothing else. Undefined where the two differ in
 * kind, or where an anchor would carry the addition to other places.
 */
export function insertInto(text: string, node: Node, shape: Shape, addition: Addition, style: Style): Edit | undefined {
  if (node.kind === 'scalar' || (node.kind === 'list') !== Array.isArray(addition)) return undefined;
  // What an alias stands for is shared with others, so this use gets a copy of its own.
  if (node.aliased) return { start: node.start, end: node.end, text: flowText(joined(text, node, shape, addition)) };
  if (node.anchor) return undefined;
  const [key, inner] = Array.isArray(addition) ? [] : (Object.entries(addition)[0] ?? []);
  const entry = key === undefined ? undefined : entryOf(node, key);
  if (key === undefined || !entry) return append(text, node, addition, style);
  if (!Array.isArray(inner) && !isObject(inner)) return undefined;

  const field = fieldOf(shape, key) ?? FREE;
  const { value } = entry;
  if (entry.key.aliased) return append(text, node, { [key]: joined(text, value, field, inner) }, style);
  const isBlank = isEmpty(value) || /^(\[\s*]|\{\s*})$/.test(text.slice(value.start, value.end));
  if (!isBlank) return insertInto(text, value, field, inner, style);
  if (node.flow) return { start: entry.key.end, end: value.end, text: `: ${flowText(inner)}` };

  const end = lineEnd(text, value.end);
  const step = Array.isArray(inner) && !style.indentsLists ? 0 : style.indent;
  const below = blockText(inner, columnOf(text, entry.key.start) + step, style);
  const comment = text.slice(value.end, end).trim();
  return { start: entry.key.end, end, text: `:${comment && ` ${comment}`}${style.lineBreak}${below}` };
}

export function append(text: string, node: ListNode | MapNode, addition: Addition, style: Style): Edit {
  if (!node.flow) {
    const end = lineEnd(text, node.end);
    return { start: end, end, text: style.lineBreak + blockText(addition, columnOf(text, node.start), style) };
  }
  const members = flowText(addition).slice(1, -1);
  const ends = node.kind === 'list' ? node.items.map(({ end }) => end) : node.entries.map(({ value }) => value.end);
  const end = ends.reduce((a, b) => Math.max(a, b), node.start + 1);
  return { start: end, end, text: ends.length > 0 ? `, ${members}` : members };
}

function joined(text: string, node: Node, shape: Shape, addition: Addition): Json {
  return merge(new ValueReader(text, shape).read(node, shape), addition);
}

function merge(base: Json | undefined, addition: Json): Json {
  if (Array.isArray(base) && Array.isArray(addition)) return [...base, ...addition];
  if (!isObject(base) || !isObject(addition)) return addition;
  return {
    ...base,
    ...Object.fromEntries(Object.entries(addition).map(([key, value]) => [key, merge(base[key], value)])),
  };
}

export function applyEdit(text: string, edit: Edit): string {
  return text.slice(0, edit.start) + edit.text + text.slice(edit.end);
}
