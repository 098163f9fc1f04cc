import { groupBy } from '../../util/collections';
import { isUnit } from './digits';

const LINE = String.raw`^[ \t>#*_•+-]{0,16}`;

/** Each of these matches just the digits of an item's number. */
const LINE_START = new RegExp(
  String.raw`(?<=${LINE}\(?)\d{1,3}(?=[a-z]?[*_]{0,3}\\?[.):](?!\d)|、|/ \p{Lu}|\uFE0F?\u20E3|[*_]{0,3} [-–—] [^\d$])`,
  'gmu',
);
const BRACKETED = /(?<=(?:[:;,.] |\band |\bor )\(?)\d(?=\) )|(?<= \()\d{1,2}(?=\)[*_]{0,3} )/g;
const LABELLED = /(?<=\b(?:step|option|tip|phase)s? |(?<!\w)#)\d{1,2}(?![.,]?\d|\w)/gi;
const IN_A_LINE = /(?<= )\d{1,2}(?=\. \S)/g;
const FIRST_CELL = /(?<=^\| {0,8}\*{0,2})\d{1,3}(?=\.?\*{0,2} {0,8}\|)/gm;
const SECTION = /(?<=^#{1,6} \*{0,2})\d{1,2}(?= \p{Lu}\p{Ll})/gmu;
const NUMBERED_TABLE = /^\|[ *]*(?:#|No\.?|Rank|Step|Option)[ *]*\|/im;
const OUTLINE_CELL = /(?<=^\| {0,8}\*{0,2})\d{1,2}(?:\.\d{1,2}){1,4}(?=\*{0,2} {0,8}\|)/gm;
const HEADING = new RegExp(String.raw`(?<=${LINE}(\p{L}{2,20}) )\d{1,2}(?=[*_]{0,3}(?:[:.](?!\d)| [-–—(]|$))`, 'gmu');
const OUTLINE = new RegExp(
  String.raw`(?<=${LINE}(?:(?:Step|Section|Part) )?)\d{1,2}(?:\.\d{1,2}){1,4}(?=[.):]?[*_]{0,3} +(\S{1,12}))`,
  'gm',
);
/** These may only name an item that is there. */
const REFERENCE =
  /(?<=\b(?:step|option|section|item|point)s? (?:[\d.]{1,8}(?:[-–]|,? (?:and |or |to |through )?)){0,4})\d{1,2}(?:\.\d{1,2}){0,4}(?!\w|,\d{3}(?!\d))/gi;

type Marker = RegExpExecArray;

const found = (text: string, form: RegExp) => [...text.matchAll(form)];
const byPlace = (a: Marker, b: Marker) => a.index - b.index;

/** "Day 1:" and "Day 2:". The same word must count up from 1, since "Aster 13:" and "Aster 14:" are names. */
function headings(text: string): Marker[] {
  return [...groupBy(found(text, HEADING), ([, word]) => word).values()]
    .filter((same) => same.length > 1 && same.every(([digits], index) => Number(digits) === index + 1))
    .flat();
}

/** They must count up from 1, so "42. That is all" is no list, unless "43." follows: a list may go on from a past turn. */
function wholeMarkers(text: string): Marker[] {
  const lines = found(text, LINE_START);
  const follows = (at: number) => Number(lines[at]?.[0]) === Number(lines[at - 1]?.[0]) + 1;
  const hasText = ({ 0: digits, index }: Marker) =>
    /^[.)][*_]* +\S/.test(text.slice(index + digits.length).slice(0, 9));
  const counting = new Set(lines.filter((line, at) => hasText(line) && (follows(at) || follows(at + 1))));

  const forms = [BRACKETED, LABELLED, SECTION];
  if (/(?:^|: )1\. .{1,300}? 2\. /m.test(text)) forms.push(IN_A_LINE);
  if (NUMBERED_TABLE.test(text)) forms.push(FIRST_CELL);
  let highest = 0;
  return [...lines, ...headings(text), ...forms.flatMap((form) => found(text, form))].sort(byPlace).filter((marker) => {
    const value = Number(marker[0]);
    if (!counting.has(marker) && (value > highest + 1 || value === 0)) return false;
    highest = Math.max(highest, value);
    return true;
  });
}

/** Whether an outline can go from one number to the next: 1.2 leads to 1.2.1, 1.3, 2.0 and 2.1. */
function leadsTo(from: number[], to: number[]): boolean {
  const level = to.findIndex((part, at) => part !== from[at]);
  return level >= 0 && to[level] === (from[level] ?? 0) + 1 && to.slice(level + 1).every((part) => part <= 1);
}

/** "1.1" and "2.3.1", where they follow on from the numbering above them. "1.1 kg" is a figure wherever it stands. */
function outlineMarkers(text: string, whole: Marker[]): Marker[] {
  const cells = NUMBERED_TABLE.test(text) ? found(text, OUTLINE_CELL) : [];
  const dotted = new Set([...cells, ...found(text, OUTLINE).filter(([, next = '']) => !isUnit(next))]);
  let above: number[][] = [[]];
  const markers = [...whole, ...dotted].sort(byPlace).filter((marker) => {
    const path = marker[0].split('.').map(Number);
    // A whole number may head a section, or be an item of a list inside one.
    if (!dotted.has(marker)) above = [above[0] ?? [], path];
    else if (above.some((from) => leadsTo(from, path))) above = [path];
    else return false;
    return dotted.has(marker);
  });
  const [first, second] = markers;
  // One alone must at least stand under its section, and read like a title.
  return second || (first && whole.length > 0 && !/^\p{Ll}/u.test(first[1] ?? '')) ? markers : [];
}

/** Where the digits of list markers start, and those of references to them. */
export function listMarkers(text: string): Set<number> {
  const whole = wholeMarkers(text);
  const markers = [...whole, ...outlineMarkers(text, whole)];
  const numbers = new Set(markers.map(([digits]) => digits));
  const references = markers.length > 1 ? found(text, REFERENCE).filter(([digits]) => numbers.has(digits)) : [];
  return new Set([...markers, ...references].map(({ index }) => index));
}
