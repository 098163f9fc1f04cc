import { isObject, tryParseJson, type Json } from '../util/json';

/** A number as a text writes it. */
export interface WrittenNumber {
  /** With its sign and its scale: "$1.2 million" is 1,200,000. */
  value: number;
  /** Other ways that a source may give it: unsigned, unscaled, or a percentage as a share. */
  variants: number[];
  /** Spelt as in the text, with the word before it where that may make it a name. */
  quote: string;
  /**
   * `name`: as in "the Aster 14" or "27C". `likely_name`: as in "runs Windows 11", but also "gave Alice 5".
   * `doubtful`: the same at the start of a sentence, where any word has a capital.
   */
  role: 'quantity' | 'name' | 'likely_name' | 'doubtful' | 'date_part';
}

/** A run of digits and separators is taken whole, so that no part of a longer number is ever read alone. */
const DIGITS =
  /(?:(?<![\p{L}\d.)])\.)?\d+(?:[.,]\d+|[\u00A0\u202F\u2009]\d{3}(?!\d))*(?:[eE][-+]?\d{1,2}(?![\p{L}\d]))?/gu;
const NOT_PROSE = /https?:\/\/[^\s)>"]+|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+\.[\w.]+|\[\^?\d{1,2}\](?!$)|&#\d+;/g;
const LIST_MARKER =
  /(?:^[ \t>#*_]{0,12}(?:(?:step|option) )?|(?<=[:;,.] |\band |\bor )\(?(?=\d\))|(?<= )\()(\d{1,3})[.):](?=[*_]{0,3}[ \t]+\S)/gim;

const words = (list: string) => new Set(list.split(' '));
const UNITS = words(
  'b kb mb gb tb pb kib mib gib tib kbps mbps gbps hz khz mhz ghz w kw wh kwh v mah ma mm cm m km in inch inches ft ' +
    'mi mg g kg lb lbs oz ml l ms s sec secs min mins h hr hrs hour hours day days week weeks month months year years ' +
    'yr yrs mp px dpi ppi fps rpm nits db mph x st nd rd th am pm usd eur gbp dollars euros percent units items',
);
/** Words that start with a capital before a figure without making it part of a name. */
const LEAD_INS = words(
  'i a about above after all almost and answer approx are around at before below between but buy by cost costs count ' +
    'exactly expect for from has have in is it just last next of on only or over pay price quantity result since some ' +
    'sum take the these those to top total under until up use wait was we with within yes found ' +
    'usd eur gbp cad aud chf jpy inr january february march april may june july august september october november december',
);
const SCALES = new Map(
  Object.entries({ thousand: 1e3, k: 1e3, million: 1e6, m: 1e6, billion: 1e9, bn: 1e9, b: 1e9, trillion: 1e12 }),
);

function parseDigits(digits: string): number | undefined {
  const plain = digits.replace(/[\u00A0\u202F\u2009]/g, '');
  let value = Number(plain);
  if (/^[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?$/.test(plain)) value = Number(plain.replaceAll(',', ''));
  else if (/^(?:\d+|\d{1,3}(?:\.\d{3})+),\d{1,2}$/.test(plain)) {
    value = Number(plain.replaceAll('.', '').replace(',', '.'));
  }
  return Number.isFinite(value) ? value : undefined;
}

/** Where the digits of list markers start. They must count up from 1, so "42. That is all" is no list. */
function listMarkers(text: string): Set<number> {
  const starts = new Set<number>();
  let highest = 0;
  for (const { 0: marker, 1: digits = '', index } of text.matchAll(LIST_MARKER)) {
    if (Number(digits) > highest + 1 || Number(digits) === 0) continue;
    highest = Math.max(highest, Number(digits));
    starts.add(index + marker.length - digits.length - 1);
  }
  return starts;
}

function roleAfterWord(before: string): { role: WrittenNumber['role']; word: string } {
  const match = /(\p{L}+)[ \u00A0]$/u.exec(before);
  const word = match?.[1] ?? '';
  const index = match?.index ?? 0;
  if (!/\p{Lu}/u.test(word) || LEAD_INS.has(word.toLowerCase())) return { role: 'quantity', word: '' };
  const startsSentence = !/[\p{L}\d,] [*_"“]*$/u.test(before.slice(0, index)) && !/.\p{Lu}/u.test(word);
  if (startsSentence && /(?:ed|ly|ing)$/.test(word)) return { role: 'quantity', word: '' };
  const afterArticle = /\b(?:[Tt]he|[Aa]n?|[Oo]ur|[Yy]our|[Tt]his) [*_]*(?:\p{Lu}\p{L}* )*$/u.test(
    before.slice(0, index),
  );
  return { role: afterArticle ? 'name' : startsSentence ? 'doubtful' : 'likely_name', word: before.slice(index) };
}

function readOne(digits: string, before: string, after: string): WrittenNumber[] {
  const currency = /(?:\p{Sc}|\b(?:USD|EUR|GBP)) ?$/u.test(before);
  const [, gap = '', word = ''] = /^([ \u00A0\u202F-]?)([A-Za-z]*)/.exec(after) ?? [];
  const suffix = word.toLowerCase();
  const attached = gap === '' && suffix !== '';
  // "U27" and "GPT-4" are names; "1920x1080", "5-to-7" and "16GB" are figures.
  if (!currency && /[A-Za-z_]$|\p{Lu}[A-Za-z]*-$/u.test(before) && !/\d(?:x|T|h)$|\d[A-Za-z]{1,3}-$/.test(before))
    return [];
  const scale =
    suffix.length > 2 || currency || (attached && (word === 'k' || word === 'M')) ? SCALES.get(suffix) : undefined;
  const unknownSuffix = attached && !scale && !currency && !UNITS.has(suffix) && !/^T\d/.test(after);
  if (unknownSuffix && /^[A-Za-z]+\d/.test(after)) return [];

  const size = parseDigits(digits);
  if (size === undefined) {
    // "8,16,32" is a list, and "1.2.3" a version.
    const members = digits.includes(',') ? digits.split(',').map(Number).filter(Number.isFinite) : [];
    return members.map((value) => ({ value, variants: [], quote: String(value), role: 'quantity' }));
  }
  const negative = /(?:^|[\s([:=*~≈"])(?:[-−]\p{Sc}?|\p{Sc}[-−])$/u.test(before) && !/\d\s[-−]\p{Sc}?$/u.test(before);
  const percent = /^\s?(?:%|percent)/.test(after);
  const tidy = (value: number) => Number(value.toPrecision(15));
  const value = (negative ? -1 : 1) * (scale ? tidy(size * scale) : size);
  const variants = percent ? [size, tidy(size / 100)] : [size];
  const around = `${before.slice(-8)}${digits}${after.slice(0, 8)}`;
  const joined = /\d[-/:]$/.test(before) || /^[-/:]\d/.test(after);
  if (joined && /\d{4}-\d\d-\d\d|\d\/\d\d?\/\d\d|\d:\d\d/.test(around)) {
    return [{ value, variants, quote: digits, role: 'date_part' }];
  }
  if (unknownSuffix && word === word.toUpperCase()) return [{ value, variants, quote: digits + word, role: 'name' }];
  const counted = attached || after.startsWith('+') || digits.includes(',');
  const measured = currency || percent || scale !== undefined || counted || (UNITS.has(suffix) && word !== 'in');
  const { role, word: name } = measured ? { role: 'quantity' as const, word: '' } : roleAfterWord(before);
  return [{ value, variants, quote: name + digits, role }];
}

function inProse(text: string): WrittenNumber[] {
  const prose = text.replace(NOT_PROSE, (part) => ' '.repeat(part.length));
  const markers = listMarkers(prose);
  return [...prose.matchAll(DIGITS)].flatMap(({ 0: digits, index }): WrittenNumber[] => {
    // A list of one may be no list, but the answer "1." with a sentence after it.
    if (markers.has(index)) return markers.size > 1 ? [] : [{ value: 1, variants: [], quote: '1', role: 'name' }];
    const end = index + digits.length;
    return readOne(digits, prose.slice(Math.max(0, index - 40), index), prose.slice(end, end + 12));
  });
}

/** The numbers and texts in a value. In JSON, `[100,200]` is two numbers, so it is never read as prose. */
function leavesOf(value: Json | undefined, withKeys: boolean, leaves: (string | number)[] = []): (string | number)[] {
  const parsed = typeof value === 'string' && /^\s*[[{]/.test(value) ? (tryParseJson(value) ?? value) : value;
  if (typeof parsed === 'string' || typeof parsed === 'number') leaves.push(parsed);
  else if (Array.isArray(parsed)) for (const item of parsed) leavesOf(item, withKeys, leaves);
  else if (isObject(parsed)) leavesOf(withKeys ? Object.entries(parsed) : Object.values(parsed), withKeys, leaves);
  return leaves;
}

/** The numbers that an answer states. List numbering, links, citations and names such as "U27" are left out. */
export function statedNumbers(answer: string): WrittenNumber[] {
  return leavesOf(answer, false).flatMap((leaf): WrittenNumber[] =>
    typeof leaf === 'string' ? inProse(leaf) : [{ value: leaf, variants: [], quote: String(leaf), role: 'quantity' }],
  );
}

const SMALL = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const SPELT = new RegExp(
  `(?<!(?:ty|hundred|thousand|point)(?:[- ]| and ))\\b(${SMALL.join('|')})\\b(?![- ](?:hundred|thousand|[mb]illion|dozen|point|third|quarter))`,
  'gi',
);

/** Zero to twelve in words. */
export function speltNumbers(text: string): WrittenNumber[] {
  return [...text.matchAll(SPELT)].map(([quote]) => {
    const value = SMALL.indexOf(quote.toLowerCase());
    // "This one" counts nothing.
    return { value, variants: [], quote, role: value === 1 ? 'doubtful' : 'quantity' };
  });
}

/** Every number that a source could be said to hold, those in names, dates and CSV rows included. */
export function sourceNumbers(source: Json | undefined, found = new Set<number>()): Set<number> {
  for (const leaf of leavesOf(source, true)) {
    if (typeof leaf === 'number') {
      found.add(Math.abs(leaf));
      continue;
    }
    for (const { 0: digits, index } of leaf.matchAll(DIGITS)) {
      const end = index + digits.length;
      const size = parseDigits(digits);
      const scale = SCALES.get(/^ ?([a-z]*)/.exec(leaf.slice(end, end + 10).toLowerCase())?.[1] ?? '');
      if (size !== undefined) found.add(size).add(Number((size * (scale ?? 1)).toPrecision(15)));
      const inRow = leaf[index - 1] === ',' || /^,\S/.test(leaf.slice(end, end + 2));
      if (size === undefined || inRow) for (const cell of digits.split(',')) found.add(Number(cell));
    }
    for (const { value } of speltNumbers(leaf)) found.add(value);
  }
  return found;
}
