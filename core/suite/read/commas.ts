import { problem, replacement, type Problem } from '../problems';
import { isFree, type Shape } from '../schema/shape';
import { isEmpty, type Entry, type ListNode, type MapNode, type Node, type Placed } from '../yaml/tree';

/** `{ query: red, or blue }` asks only "red". Where keys are fixed, the rest is reported as an unknown one. */
export function textCutByComma({ entries }: MapNode, shape: Shape, text: string): Problem | undefined {
  const isRest = (entry?: Entry) =>
    entry?.key.style === 'plain' &&
    !entry.key.aliased &&
    entry.value.end === entry.key.end &&
    !shape.fields?.has(entry.key.text);
  const first = shape.rest ? entries.findIndex((entry, index) => index > 0 && isRest(entry)) : -1;
  const head = entries[first - 1]?.value;
  if (head?.kind !== 'scalar' || head.style !== 'plain' || isEmpty(head)) return undefined;
  let last = first;
  while (isRest(entries[last + 1])) last++;
  const whole = { start: head.start, end: entries[last]?.key.end ?? head.end, aliased: head.aliased };
  return needsQuotes(whole, text, 'Inside { }, a comma ends the text. Put all of it in quotes.');
}

/** `contains: [$1,299]` looks for "$1" and for "299". */
export function figureCutByComma({ items }: ListNode, shape: Shape, text: string): Problem | undefined {
  if (!shape.item?.text || isFree(shape.item)) return undefined;
  const isCutAfter = (item: Node | undefined) =>
    item !== undefined && !item.aliased && /^\d,\d{3}(?!\d)/.test(text.slice(item.end - 1, item.end + 5));
  const first = items.findIndex(isCutAfter);
  const head = items[first];
  if (!head) return undefined;
  const last = items.find((item, index) => index > first && !isCutAfter(item)) ?? head;
  const message =
    'Inside [ ], this comma makes two items of one figure. Put the text in quotes, or a space after the comma.';
  return needsQuotes({ start: head.start, end: last.end }, text, message);
}

function needsQuotes(whole: Placed, text: string, message: string): Problem {
  const typed = text.slice(whole.start, whole.end);
  const fix = typed.includes('\n')
    ? undefined
    : replacement(whole, JSON.stringify(typed), 'Put the whole text in quotes');
  return problem('text-after-comma', whole, message, fix);
}
