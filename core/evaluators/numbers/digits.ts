import { isObject, tryParseJson, type Json } from '../../util/json';

/** A plain space also parts two numbers, so it groups thousands only before a leading zero or a euro sign. */
const SPACED = String.raw`(?<![\p{L}\d.,])[1-9]\d{0,2}(?:(?: \d{3}){0,3} 0\d\d(?: \d{3}){0,3}|(?: \d{3}){1,4}(?=(?:,\d\d)? ?€))(?:,\d\d)?(?!\d)`;
const RUN = String.raw`(?:(?<![\p{L}\d.)])\.)?\d+(?:[.,]\d+|(?:[\u00A0\u202F\u2009'’]|\{,\}|\\,|,\\!)\d{3}(?!\d))*(?:[eE][-+]?\d{1,2}(?![\p{L}\d]))?`;
/** A run of digits and separators is taken whole, so that no part of a longer number is ever read alone. */
export const DIGITS = new RegExp(`${SPACED}|${RUN}`, 'gu');

export const blanks = (text: string) => ' '.repeat(text.length);

/** Full-width, Arabic, Persian, Devanagari, Bengali and Thai digits. Each set starts at a code that ends in 0 or 6. */
const OTHER_DIGITS = /[０-９٠-٩۰-۹๐-๙]|([०-९০-৯])/g;

/** The text, at the same length, with plain digits and hyphens. */
export function plainDigits(text: string): string {
  return text
    .replace(OTHER_DIGITS, (digit, indic) => String((digit.charCodeAt(0) % 16) - (indic ? 6 : 0)))
    .replace(/[\u2010\u2011]/g, '-');
}

/** HTML entities, the escapes of a URL, and terminal colours. */
export const ESCAPES = /&#x?[\da-fA-F]+;|(?<=\S)%[\dA-F]{2}|\p{Cc}\[[\d;]{1,20}m/gu;

const CODES =
  'USD EUR GBP JPY CNY RMB INR CAD AUD NZD CHF SEK NOK DKK PLN CZK AED SAR SGD HKD KRW BRL MXN ZAR Rs RM Rp kr';
const CURRENCY = String.raw`\p{Sc}|(?<!\p{L})(?:${CODES.replaceAll(' ', '|')})(?!\p{L})`;
export const CURRENCY_BEFORE = new RegExp(String.raw`(?:${CURRENCY}|\bRs\.)[ \u00A0]?$`, 'u');
export const CURRENCY_AFTER = new RegExp(String.raw`^\s?(?:${CURRENCY}|[Dd]ollars?\b|[Ee]uros?\b)(?!\d)`, 'u');

export const SCALES = new Map(
  Object.entries({ thousand: 1e3, k: 1e3, million: 1e6, m: 1e6, billion: 1e9, bn: 1e9, b: 1e9, trillion: 1e12 }),
);

export const words = (list: string) => new Set(list.split(' '));
export const UNITS = words(
  'b kb mb gb tb pb kib mib gib tib kbps mbps gbps hz khz mhz ghz w kw wh kwh v mah ma mm cm m km in inch inches ft ' +
    'mi mg g kg lb lbs oz ml l ms s sec secs min mins h hr hrs hour hours day days week weeks month months year years ' +
    'yr yrs mp px dpi ppi fps rpm nits db mph x st nd rd th am pm usd eur gbp units items',
);

/** Whether a text starts with what makes a measure of the number before it. "In" and "Day" start a title instead. */
export function isUnit(text: string): boolean {
  const [word = ''] = /^[A-Za-z]*/.exec(text) ?? [];
  if (/^(?:%|°|percent)/.test(text) || CURRENCY_AFTER.test(text)) return true;
  return (UNITS.has(word.toLowerCase()) || SCALES.has(word)) && !/^(?:[Ii]n|[A-Z](?!bps)[a-z]{2,})$/.test(word);
}

export const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

/** Without the noise that binary arithmetic leaves in the last digits. */
export const tidy = (value: number) => Number(value.toPrecision(15));

export function parseDigits(digits: string): number | undefined {
  const plain = digits.replace(/[\s'’{}\\!]/g, '');
  let value = Number(plain);
  if (/^[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?$/.test(plain)) value = Number(plain.replaceAll(',', ''));
  else if (/^(?:\d+|\d{1,3}(?:\.\d{3})+),\d{1,2}$|^[1-9]\d{0,2}(?:\.\d{3}){2,}$/.test(plain)) {
    value = Number(plain.replaceAll('.', '').replace(',', '.'));
  }
  return Number.isFinite(value) ? value : undefined;
}

/** As much of the text on either side of some digits as can bear on their meaning. */
export function around(text: string, digits: string, index: number): [before: string, after: string] {
  const end = index + digits.length;
  return [text.slice(Math.max(0, index - 40), index), text.slice(end, end + 40)];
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
