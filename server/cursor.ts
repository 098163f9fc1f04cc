import { CHECKS, EVALUATORS } from '../core/evaluators/catalog';
import type { Piece } from '../core/suite/document';
import type { FileKind } from '../core/suite/piece';
import { touches } from '../core/suite/problems';
import type { Mark } from '../core/suite/read/marks';
import { fieldOf, type Shape } from '../core/suite/schema/shape';
import { rootOf } from '../core/suite/schema/suite';
import { entryOf, type Node, type ScalarNode } from '../core/suite/yaml/tree';
import type { SourceFile } from './source-file';

/** A node with what the schema wants there, and the way back up. */
export interface Place {
  node: Node;
  /** Absent under a key that the schema does not know. */
  shape?: Shape;
  parent?: Place;
  /** The key that it is the value of. */
  key?: ScalarNode;
}

/** The innermost place at an offset. With `onKey`, the offset is on that place's key. */
export function placeAt(root: Node, kind: FileKind, offset: number): { place: Place; onKey: boolean } {
  let place: Place = { node: root, shape: rootOf(kind, root.kind === 'list').shape };
  for (;;) {
    const { node, shape } = place;
    if (node.aliased || node.kind === 'scalar') return { place, onKey: false };
    if (node.kind === 'list') {
      const item = node.items.find((each) => touches(each, offset));
      if (!item) return { place, onKey: false };
      place = { node: item, shape: shape?.item, parent: place };
      continue;
    }
    if (node.sentence !== undefined && shape?.text && !shape.fields) return { place, onKey: false };
    const entry = node.entries.find(
      ({ key, value }) => !key.aliased && (touches(key, offset) || touches(value, offset)),
    );
    if (!entry) return { place, onKey: false };
    place = { node: entry.value, shape: fieldOf(shape, entry.key.text), parent: place, key: entry.key };
    if (touches(entry.key, offset)) return { place, onKey: true };
  }
}

/** The check or the evaluator of this name, where the shape is that of one. */
export function definitionOf(shape: Shape | undefined, name: string) {
  if (shape?.role === 'check') return CHECKS.get(name);
  return shape?.role === 'evaluator' ? EVALUATORS.get(name) : undefined;
}

/** The value of `key` in the map that holds this place. */
export function siblingOf(place: Place, key: string): Node | undefined {
  return entryOf(place.parent?.node, key)?.value;
}

export function markAt(file: SourceFile, offset: number): { piece: Piece; mark: Mark } | undefined {
  const piece = file.document.pieceAt(offset);
  const mark = piece.reading.marks.find((each) => !each.aliased && touches(each, offset - piece.offset));
  return mark && { piece, mark };
}
