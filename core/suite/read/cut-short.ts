import { oneLine } from '../../util/format';
import type { Json } from '../../util/json';
import { problem, replacement, type Problem } from '../problems';
import { isFree, type Shape } from '../schema/shape';
import { isEmpty, textOf, type Cut, type Node } from '../yaml/tree';

/** As `$1` and `up to 1` do. In data, [A1,100] is a name and a number. */
const ENDS_IN_FIGURE = /[\s\p{Sc}]\d{1,3}$/u;

/** What is wrong with a value that YAML ended early, where it is read as `shape`. */
export function cutShort(node: Node, cut: Cut, shape: Shape, value: Json): Problem | undefined {
  if (node.kind !== 'scalar' && typeof value !== 'string') return undefined;
  const text = textOf(node) ?? '';
  const aliased = node.aliased ?? cut.aliased;
  const whole = text + cut.rest;
  const shown = `"${oneLine(whole, 40)}"`;
  const at = { start: node.start, end: node.end + (aliased ? 0 : cut.rest.length), aliased };
  const fix = whole.includes('\n') ? undefined : replacement(at, JSON.stringify(whole), 'Put the whole text in quotes');
  const where = aliased ? ' where its anchor is' : '';
  // In data, [100,200] is two numbers.
  const isText = shape.text && typeof value === 'string';
  switch (cut.by) {
    case 'comma':
      return problem(
        'text-after-comma',
        at,
        `Inside { }, a comma ends the text. Put all of it in quotes${where}.`,
        fix,
      );
    case 'figure': {
      const message = `Inside [ ], a comma makes two items of one figure in ${shown}. Put the text in quotes${where}, or a space after the comma.`;
      const isCut = isText && (!isFree(shape) || ENDS_IN_FIGURE.test(text));
      return isCut ? problem('text-after-comma', at, message, fix) : undefined;
    }
    case 'colon': {
      const message = `YAML reads ${shown} as a key and a value, so its anchor stands for "${oneLine(text, 40)}" alone. Put the text in quotes${where}.`;
      return isText && !isFree(shape) ? problem('invalid-value', at, message) : undefined;
    }
    case 'comment': {
      // Outside data, a value that is all comment is already an error.
      if (!(isText || (isEmpty(node) && isFree(shape))) || !isSwallowed(text, cut.rest)) return undefined;
      const comment = cut.rest.trimStart();
      const message = `YAML reads "${oneLine(comment, 40)}" as a comment, so it is not part of the text. Put the text in quotes${where}, or two spaces before a comment.`;
      return problem('text-in-comment', aliased ? at : { ...at, start: at.end - comment.length }, message, fix);
    }
  }
}

/** A comment proper has a space after its #, or is set apart by several. "Order #123" and "the # of" do not. */
function isSwallowed(text: string, comment: string): boolean {
  return /^ ?#[^\s#]/.test(comment) || /(?:^|\s)(?:the|an?|its|their|your|my|order|item)$/i.test(text);
}
