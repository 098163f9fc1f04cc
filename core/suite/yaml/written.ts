import type { Span } from '../problems';
import type { ScalarNode } from './tree';

/** YAML as either library reads it, before aliases, merge keys and repeated keys are dealt with. */
export type Written = ScalarNode | WrittenList | WrittenMap | WrittenAlias;

interface WrittenCollection extends Span {
  anchor?: string;
  flow: boolean;
}

export interface WrittenList extends WrittenCollection {
  kind: 'list';
  items: Written[];
}

export interface WrittenMap extends WrittenCollection {
  kind: 'map';
  pairs: { key: Written; value: Written }[];
}

export interface WrittenAlias extends Span {
  kind: 'alias';
  name: string;
}

export function emptyAt(offset: number): ScalarNode {
  return { kind: 'scalar', start: offset, end: offset, anchor: undefined, value: null, text: '', style: 'plain' };
}

/** A block of text ends with its last word, not with the blank lines after it. */
export function blockEnd(text: string, start: number, end: number): number {
  return start + text.slice(start, end).trimEnd().length;
}
