import {
  CURRENCY_AFTER,
  CURRENCY_BEFORE,
  DIGITS,
  inDate,
  leavesOf,
  MONTHS,
  OPAQUE_ID,
  parseDigits,
  SCALES,
  speltIn,
  tidy,
} from './digits';
import { listMarkers } from './lists';

/** A number as a text writes it. */
export interface WrittenNumber {
  /** With its sign and its scale: "$1.2 million" is 1,200,000. */
  value: number;
  /** Its digits alone, which is how a source may give it: 1.2. */
  size: number;
  /** What else it may mean: "15%" may be 0.15, and "2 pm" 14. */
  reading?: number;
  /** Spelt as in the text, with the word before it where that may make it a name. */
  quote: string;
  /** `name`: as in "the Aster 14". `doubtful`: as in "runs Windows 11", but also "gave Alice 5". */
  role: 'quantity' | 'name' | 'doubtful' | 'date_part';
  /** It is a price, a percentage or so many thousands or millions. */
  amount?: boolean;
}

const LINK = /(?:https?:\/\/|\bwww\.|(?<=\]\())[^\s)>"]+|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+\.[\w.]+/;
const CITATION = /(?<!(?:\bis|\bare|=) )\[\^?\d{1,2}(?:(?:, ?|[-–])\d{1,2}){0,8}\]|【[^】]{0,60}†[^】]{0,60}】/;
const NOT_PROSE = new RegExp(`${LINK.source}|${CITATION.source}|${OPAQUE_ID.source}|&#\\d+;|\\b24/7\\b`, 'gi');

const words = (list: string) => new Set(list.split(' '));
const UNITS = words(
  'b kb mb gb tb pb kib mib gib tib kbps mbps gbps hz khz mhz ghz w kw wh kwh v mah ma mm cm m km in inch inches ft ' +
    'mi mg g kg lb lbs oz ml l ms s sec secs min mins h hr hrs hour hours day days week weeks month months year years ' +
    'yr yrs mp px dpi ppi fps rpm nits db mph x st nd rd th am pm usd eur gbp units items',
);
/** Words that start with a capital before a figure without making it part of a name. */
const LEAD_INS = words(
  'i a about above after all almost and answer approx are around at before below between but buy by cost costs count ' +
    'exactly expect for from has have in is it just last next of on only or over pay price quantity result since some ' +
    'sum take the these those to top total under until up use wait was we with within yes found msrp rating score qty ' +
    `balance fee sept ${MONTHS.map((month) => `${month} ${month.slice(0, 3)}`).join(' ')}`,
);

const plainly = (value: number, role: WrittenNumber['role'] = 'quantity', quote = String(value)): WrittenNumber => ({
  value,
  size: Math.abs(value),
  quote,
  role,
});

/** What the word before them makes of bare digits. */
function roleAfterWord(before: string, digits: string): { role: WrittenNumber['role']; word: string } {
  const [, word = ''] = /(?<![\p{L}\d])(\p{L}+)[ \u00A0]$/u.exec(before) ?? [];
  const index = before.length - word.length - 1;
  if (!/\p{Lu}/u.test(word) || LEAD_INS.has(word.toLowerCase())) return { role: 'quantity', word: '' };
  const lead = before.slice(0, index);
  if (!/[\p{L}\d,] [*_"“]*$/u.test(lead) && /(?:ed|ly|ing)$/.test(word)) return { role: 'quantity', word: '' };
  const afterArticle = /\b(?:[Tt]he|[Aa]n?|[Oo]ur|[Yy]our|[Tt]his) [*_]*(?:\p{L}*\p{Lu}\p{L}* )*$/u.test(lead);
  const branded = /\p{Ll}\p{Lu}|^(?:Pro|Air|Max|Series|Model|Gen|Windows)$/u.test(word);
  const likePrice = /\d\d\d\.\d\d$|\.99$/.test(digits);
  return { role: (afterArticle || branded) && !likePrice ? 'name' : 'doubtful', word: before.slice(index) };
}

function isNegative(before: string): boolean {
  if (/\b(?:minus|negative) $/i.test(before) && !/\d\s\w+ $/.test(before)) return true;
  return (
    /(?:^|[\s([{|:=*~≈"`])(?:[-−–]\p{Sc}?|\p{Sc}[-−])$/u.test(before) &&
    !/\d(?: ?[A-Z°%]\p{L}{0,2})?\s[-−–]\p{Sc}?$/u.test(before)
  );
}

/** Digits that are no one number: "8,16,32" is a list, "15.01.2027" a date, and "1.2.3" a version. */
function readSeveral(digits: string): WrittenNumber[] {
  if (/^\d\d?\.\d\d?\.\d{4}$/.test(digits)) return digits.split('.').map((part) => plainly(+part, 'date_part', part));
  const members = digits.includes(',') ? digits.split(',').map(Number).filter(Number.isFinite) : [];
  return members.map((value) => plainly(value));
}

function readOne(digits: string, before: string, after: string): WrittenNumber[] {
  const money = CURRENCY_BEFORE.test(before) || CURRENCY_AFTER.test(after);
  const [, gap = '', word = ''] = /^([ \u00A0\u202F-]?)([A-Za-z]*)/.exec(after) ?? [];
  const suffix = word.toLowerCase();
  const attached = gap === '' && suffix !== '';
  // "U27" and "GPT-4" are names; "1920x1080", "5-to-7" and "16GB" are figures.
  const inName = /[A-Za-z_]$|\p{Lu}[A-Za-z]*-$/u.test(before) && !/\d(?:x|T|h)$|\d[A-Za-z]{1,3}-$/.test(before);
  if (inName && !money) return [];
  // "4K" is a kind of screen.
  const shorthand = attached && (word === 'k' || word === 'M' || (word === 'K' && digits.length > 1));
  const scale = suffix.length > 2 || money || shorthand ? SCALES.get(suffix) : undefined;
  const unknownSuffix = attached && !scale && !money && !UNITS.has(suffix) && !/^T\d/.test(after);
  if (unknownSuffix && /^[A-Za-z]+\d/.test(after)) return [];

  const size = parseDigits(digits);
  if (size === undefined) return readSeveral(digits);
  const percent = /^\s?(?:\\?%|percent)/.test(after);
  const value = (isNegative(before) ? -1 : 1) * tidy(size * (scale ?? 1));
  const read: WrittenNumber = { value, size, quote: digits, role: 'quantity', amount: money || percent || !!scale };
  if (percent) return [{ ...read, reading: tidy(value / 100) }];
  if (money) return [{ ...read, reading: /^[1-9]\d{0,2}\.\d{3}$/.test(digits) ? tidy(value * 1000) : undefined }];

  if (/^(?::\d\d)?\s?p\.?m\b/i.test(after) && !before.endsWith(':')) read.reading = size + 12;
  else if (/^:\d\d/.test(after) && size > 12) read.reading = size - 12;
  if (inDate(before, digits, after)) return digits === '00' ? [] : [{ ...read, role: 'date_part' }];
  // The top of a rating's scale claims nothing.
  if (/\d(?:\/| out of )$/.test(before) && [5, 10].includes(size)) return [{ ...read, role: 'name' }];
  // The lower half of a fraction, or an exponent.
  if (/(?<![\d.])\d\/$|\^\{?-?$/.test(before) && !attached) return [{ ...read, role: 'doubtful' }];
  const [, below] = /^\/([1-9]\d?)\b/.exec(after) ?? [];
  if (below) read.reading = tidy(value / Number(below));

  const { role, word: name } = roleAfterWord(before, digits);
  if (unknownSuffix && word === word.toUpperCase()) {
    // "Vela 27C" and "5G" are names. Alone, "45C" and "5A" may as well be measures.
    const named = role !== 'quantity' || (digits.length === 1 && !/^[ACF]$/.test(word));
    return [{ ...read, quote: digits + word, role: named ? 'name' : 'doubtful' }];
  }
  const counted = attached || after.startsWith('+') || /[, ]/.test(digits);
  const measured = scale !== undefined || counted || (UNITS.has(suffix) && word !== 'in');
  return [measured ? read : { ...read, quote: name + digits, role }];
}

function inProse(text: string): WrittenNumber[] {
  const prose = text.replace(NOT_PROSE, (part) => ' '.repeat(part.length));
  const markers = listMarkers(prose);
  return [...prose.matchAll(DIGITS)].flatMap(({ 0: digits, index }): WrittenNumber[] => {
    // A list of one may be no list, but the answer "1." with a sentence after it.
    if (markers.has(index)) return markers.size > 1 ? [] : [plainly(1, /^1\.\s*$/.test(text) ? 'quantity' : 'name')];
    const end = index + digits.length;
    return readOne(digits, prose.slice(Math.max(0, index - 40), index), prose.slice(end, end + 12));
  });
}

/** The numbers that an answer states. List numbering, links, citations and names such as "U27" are left out. */
export function statedNumbers(answer: string): WrittenNumber[] {
  return leavesOf(answer, false).flatMap((leaf) => (typeof leaf === 'string' ? inProse(leaf) : plainly(leaf)));
}

export function speltNumbers(text: string): WrittenNumber[] {
  // "This one" counts nothing.
  return speltIn(text).map(({ value, quote }) => plainly(value, value === 1 ? 'doubtful' : 'quantity', quote));
}
