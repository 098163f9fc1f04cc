import { lineEnd } from './lines';
import { isEmpty, type Entry, type Node, type ScalarNode } from './tree';

/**
 * Notes where YAML ended a value before the user may have meant it to. Only the value's own place shows that, and only
 * its use shows whether it matters, so the note goes with the node through aliases and merge keys.
 */

const FIGURE_COMMA = /\d,\d{3}(?!\d)/y;

export function noteComment(node: ScalarNode, text: string): void {
  if (node.style !== 'plain') return;
  const { end } = node;
  const isCut = isEmpty(node) ? text[end] === '#' && text[end - 2] !== ' ' : text.startsWith(' #', end);
  if (isCut) node.cut = { by: 'comment', rest: text.slice(end, lineEnd(text, end)).trimEnd() };
}

/** For the items of a `[ ]`: `$1,299` is "$1" and "299". */
export function noteFigures(items: Node[], text: string): void {
  let head: Node | undefined;
  for (const item of items) {
    if (head) head.cut = { by: 'figure', rest: text.slice(head.end, item.end) };
    FIGURE_COMMA.lastIndex = item.end - 1;
    head = !item.aliased && FIGURE_COMMA.test(text) ? (head ?? item) : undefined;
  }
}

/** For the entries of a `{ }`: `query: red, or blue` is "red", and a key with no colon. */
export function noteCommas(entries: Entry[], text: string): void {
  let head: Node | undefined;
  for (const { key, value } of entries) {
    const isRest = key.style === 'plain' && !key.aliased && value.end === key.end;
    if (!isRest) {
      head =
        value.kind === 'scalar' && value.style === 'plain' && !value.aliased && !isEmpty(value) ? value : undefined;
    } else if (head) {
      head.cut = { by: 'comma', rest: text.slice(head.end, key.end), key: head.cut?.key ?? key.text };
    }
  }
}
