import type { Span } from '../problems';

/** YAML as the rest of the code sees it: aliases are resolved, and merge keys are applied. */
export type Node = ScalarNode | ListNode | MapNode;

export interface Placed extends Span {
  /** It came through an alias, and its span is that of the alias. */
  aliased?: boolean;
  /** The name by which other places may stand for it. */
  anchor?: string;
}

/** A sign at which YAML ended a value, though the user may have meant it to go on. */
export interface Cut {
  by: 'comment' | 'figure' | 'comma' | 'colon';
  /** What follows the value, from that sign on. */
  rest: string;
  /** After a comma: the key that YAML made of the next words. */
  key?: string;
  /** The value is a sentence that ends with an alias, and the sign is at its anchor. */
  aliased?: boolean;
}

interface Value extends Placed {
  cut?: Cut;
}

export interface ScalarNode extends Value {
  kind: 'scalar';
  value: string | number | boolean | null;
  /** The value before YAML gave it a type: "007" where the value is 7. */
  text: string;
  style: 'plain' | 'quoted' | 'block';
}

export interface ListNode extends Value {
  kind: 'list';
  items: Node[];
  flow: boolean;
  /** Where it came through an alias: the list as it is written, and the text that its span is in. */
  origin?: { list: ListNode; text: string };
}

export interface Entry {
  key: ScalarNode;
  value: Node;
}

export interface MapNode extends Value {
  kind: 'map';
  entries: Entry[];
  flow: boolean;
  /** For a list item such as `Bonus: x`, which YAML reads as a map: the sentence that it also is. */
  sentence?: string;
}

/** Nothing was written there. */
export function isEmpty(node: Node): boolean {
  return node.kind === 'scalar' && node.value === null && node.text === '';
}

export function entryOf(node: Node | undefined, key: string): Entry | undefined {
  return node?.kind === 'map' ? node.entries.find((entry) => entry.key.text === key) : undefined;
}

export function childOf(node: Node | undefined, ...path: PropertyKey[]): Node | undefined {
  for (const step of path) {
    node = node?.kind === 'list' ? node.items[Number(step)] : entryOf(node, String(step))?.value;
  }
  return node;
}

export function itemsOf(node: Node | undefined): Node[] {
  return node?.kind === 'list' ? node.items : [];
}

export function entriesOf(node: Node | undefined): Entry[] {
  return node?.kind === 'map' ? node.entries : [];
}

/** The node as text, where it can be read as text. */
export function textOf(node: Node | undefined): string | undefined {
  if (node?.kind === 'map') return node.sentence;
  return node?.kind === 'scalar' && !isEmpty(node) ? node.text : undefined;
}

/** Where a node is, with nothing that would keep its tree in memory. */
export function placeOf({ start, end, aliased }: Placed): Placed {
  return { start, end, aliased };
}

/** Keys and values alike. */
export function scalarsIn(node: Node): ScalarNode[] {
  if (node.kind === 'scalar') return [node];
  return node.kind === 'list'
    ? node.items.flatMap(scalarsIn)
    : node.entries.flatMap(({ key, value }) => [key, ...scalarsIn(value)]);
}
