import { isObject, tryParseJson, type Json } from '../../util/json';

/** A plain space also parts two numbers, so it groups thousands only before a leading zero or a euro sign. */
const SPACED = String.raw`(?<![\p{L}\d.,])[1-9]\d{0,2}(?:(?: \d{3}){0,3} 0\d\d(?: \d{3}){0,3}|(?: \d{3}){1,4}(?=(?:,\d\d)? ?€))(?:,\d\d)?(?!\d)`;
const RUN = String.raw`(?:(?<![\p{L}\d.)])\.)?\d+(?:[.,]\d+|(?:[\u00A0\u202F\u2009'’]|\{,\})\d{3}(?!\d))*(?:[eE][-+]?\d{1,2}(?![\p{L}\d]))?`;
/** A run of digits and separators is taken whole, so that no part of a longer number is ever read alone. */
export const DIGITS = new RegExp(`${SPACED}|${RUN}`, 'gu');

/** UUIDs and hashes, which hold most small numbers by chance. */
export const OPAQUE_ID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b(?=\d{0,63}[a-f])[\da-f]{12,64}\b/gi;

const CODES =
  'USD EUR GBP JPY CNY RMB INR CAD AUD NZD CHF SEK NOK DKK PLN CZK AED SAR SGD HKD KRW BRL MXN ZAR Rs RM Rp kr';
const CURRENCY = String.raw`\p{Sc}|(?<!\p{L})(?:${CODES.replaceAll(' ', '|')})(?!\p{L})`;
export const CURRENCY_BEFORE = new RegExp(String.raw`(?:${CURRENCY}|\bRs\.)[ \u00A0]?$`, 'u');
export const CURRENCY_AFTER = new RegExp(String.raw`^\s?(?:${CURRENCY}|[Dd]ollars?\b|[Ee]uros?\b)(?!\d)`, 'u');

export const SCALES = new Map(
  Object.entries({ thousand: 1e3, k: 1e3, million: 1e6, m: 1e6, billion: 1e9, bn: 1e9, b: 1e9, trillion: 1e12 }),
);

export const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

/** Without the noise that binary arithmetic leaves in the last digits. */
export const tidy = (value: number) => Number(value.toPrecision(15));

export function parseDigits(digits: string): number | undefined {
  const plain = digits.replace(/[\s'’{}]/g, '');
  let value = Number(plain);
  if (/^[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?$/.test(plain)) value = Number(plain.replaceAll(',', ''));
  else if (/^(?:\d+|\d{1,3}(?:\.\d{3})+),\d{1,2}$|^[1-9]\d{0,2}(?:\.\d{3}){2,}$/.test(plain)) {
    value = Number(plain.replaceAll('.', '').replace(',', '.'));
  }
  return Number.isFinite(value) ? value : undefined;
}

/** Whether the digits between these two texts belong to a date or a time of day. */
export function inDate(before: string, digits: string, after: string): boolean {
  const joined = /\d[-/:T]$/.test(before) || /^[-/:]\d/.test(after);
  return joined && /\d{4}-\d\d-\d\d|\d\/\d\d?\/\d\d|\d:\d\d/.test(`${before.slice(-8)}${digits}${after.slice(0, 8)}`);
}

type Leaf = string | number;

/** The numbers and texts in a value. In JSON, `[100,200]` is two numbers, so it is never read as prose. */
export function leavesOf(value: Json | undefined, withKeys: boolean, leaves: Leaf[] = []): Leaf[] {
  const parsed = typeof value === 'string' && /^\s*[[{]/.test(value) ? (tryParseJson(value) ?? value) : value;
  if (typeof parsed === 'string' || typeof parsed === 'number') leaves.push(parsed);
  else if (Array.isArray(parsed)) for (const item of parsed) leavesOf(item, withKeys, leaves);
  else if (isObject(parsed)) leavesOf(withKeys ? Object.entries(parsed) : Object.values(parsed), withKeys, leaves);
  return leaves;
}

const SMALL = (
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen ' +
  'eighteen nineteen'
).split(' ');
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const SPELT = new RegExp(
  `(?<!(?:hundred|thousand|point)(?:[- ]| and ))\\b(?:(${TENS.join('|')})(?:[- ](${SMALL.slice(1, 10).join('|')}))?|(${SMALL.join('|')}))\\b` +
    '(?=([- ](?:hundred|thousand|[mb]illion|dozen|point|third|quarter))?)',
  'gi',
);

/** Zero to ninety-nine in words. */
export function speltIn(text: string): { value: number; quote: string }[] {
  return [...text.matchAll(SPELT)].flatMap(([quote, tens, ones, small, goesOn]) => {
    const base = tens ? 20 + 10 * TENS.indexOf(tens.toLowerCase()) : 0;
    return goesOn ? [] : { value: base + SMALL.indexOf((ones ?? small ?? 'zero').toLowerCase()), quote };
  });
}
