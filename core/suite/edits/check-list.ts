import { canonicalJson } from '../../util/json';
import type { Piece, SuiteDocument } from '../document';
import { shift, touches, type Edit } from '../problems';
import type { Use } from '../read/cases';
import { childOf, itemsOf, textOf, type Node } from '../yaml/tree';
import { caseNodes } from './cases';
import { append } from './insert';
import { styleOf } from './style';

/** A check's own list, where it is written: for an alias, at the anchor. */
export interface CheckList {
  /** Other checks may stand for it too. */
  isShared: boolean;
  add(items: string[]): Edit;
}

export function listOf(document: SuiteDocument, piece: Piece, check: Use): CheckList | undefined {
  const { root, broken } = document.parse(piece);
  const owners = [root, ...caseNodes(root).map((each) => childOf(each, 'outputs'))];
  const used = owners
    .flatMap((owner) => itemsOf(childOf(owner, 'checks')))
    .filter(({ start }) => start === check.start)
    .map((item) => childOf(item, check.key))
    .find((list) => holds(list, check));
  if (broken || used?.kind !== 'list') return undefined;
  const { list, text } = used.origin ?? { list: used, text: piece.reading.text };
  const home = used.origin ? document.pieces.find(({ reading }) => reading.text === text) : piece;
  if (!home) return undefined;
  return {
    isShared:
      used.origin !== undefined || [...piece.reading.anchors.values()].some(({ node }) => touches(node, used.start)),
    add: (items) => shift(append(text, list, items, styleOf(document)), home.offset),
  };
}

/** Checks that came through one alias all stand at its place. */
function holds(list: Node | undefined, { options }: Use): boolean {
  const items = itemsOf(list).map(textOf);
  return list !== undefined && canonicalJson(items) === canonicalJson(options);
}
