import { endingOf, GROUPED_DIGITS, splitOpaqueIds, tokenAround, ungrouped } from './codes';
import {
  around,
  blanks,
  CURRENCY_AFTER,
  CURRENCY_BEFORE,
  DIGITS,
  ESCAPES,
  inDate,
  isUnit,
  leavesOf,
  MONTHS,
  parseDigits,
  plainDigits,
  SCALES,
  tidy,
  UNITS,
  words,
} from './digits';
import { listMarkers } from './lists';
import { speltIn } from './words';

/** A number as a text writes it. */
export interface WrittenNumber {
  /** With its sign and its scale: "$1.2 million" is 1,200,000. NaN for a version or a hash. */
  value: number;
  /** Its digits alone, which is how a source may give it: 1.2. */
  size: number;
  /** What else it may mean: "15%" may be 0.15, and "2 pm" 14. */
  reading?: number;
  /** Spelt as in the text, with the word before it where that may make it a name. */
  quote: string;
  /**
   * `name`: as in "the Aster 14". `doubtful`: as in "runs Windows 11", but also "gave Alice 5".
   * `code`: inside a word or a link, as in "U27" and "A-1009".
   */
  role: 'quantity' | 'name' | 'doubtful' | 'date_part' | 'code';
  /** The id, word or phone number that its digits belong to, which a source may hold whole. */
  partOf?: string;
  /** It needs no source, like the 5 of "4.5 out of 5". */
  claimsNothing?: boolean;
  /** It is a price, a percentage or so many thousands or millions. */
  amount?: boolean;
}

const LINK = /(?:https?:\/\/|\bwww\.|(?<=\]\())[^\s)>"]+|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+\.[\w.]+/g;
const CITATION = /(?<!(?:\bis|\bare|=) )\[\^?\d{1,2}(?:(?:, ?|[-–])\d{1,2}){0,8}\]|【[^】]{0,60}†[^】]{0,60}】/;
const NAMED_CITATION =
  /[[(](?:source|doc|document|ref|chunk|passage)s?[:_ #]{0,3}\d{1,2}(?:, ?\d{1,2}){0,8}[\])]|\uE200[^\uE201]{0,200}\uE201/;
/** Everyday terms that are spelt with digits. */
const TERMS =
  /\b(?:24[/x]7|2FA|[BP]2[BCP]|CO2|H2O|MP[34]|IPv[46]|UTF-?(?:8|16)|SHA-?(?:1|256|512)|MD5|base64|i18n|x86|COVID-19)\b/;
const NO_NUMBERS = new RegExp(`${CITATION.source}|${NAMED_CITATION.source}|${TERMS.source}|</?h[1-6]>`, 'gi');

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

function inCode(digits: string, quote: string): WrittenNumber {
  const value = parseDigits(digits);
  return value === undefined ? { ...plainly(NaN, 'code', quote), partOf: digits } : plainly(value, 'code', quote);
}

/** Digits that are no one number: "8,16,32" is a list, "15.01.2027" a date, and "1.2.3" a version. */
function readSeveral(digits: string): WrittenNumber[] {
  if (/^\d\d?\.\d\d?\.\d{4}$|^20\d\d\.\d\d\.\d\d$/.test(digits)) {
    return digits.split('.').map((part) => plainly(+part, 'date_part', part));
  }
  const members = digits.split(',').map(Number);
  return members.every(Number.isFinite) ? members.map((value) => plainly(value)) : [inCode(digits, digits)];
}

function readOne(digits: string, before: string, after: string): WrittenNumber[] {
  const money = CURRENCY_BEFORE.test(before) || CURRENCY_AFTER.test(after);
  const [, gap = '', word = ''] = /^([ \u00A0\u202F-]?)([A-Za-z]*)/.exec(after) ?? [];
  const suffix = word.toLowerCase();
  const attached = gap === '' && suffix !== '';
  // "U27" and "GPT-4" are names; "1920x1080", "5-to-7" and "16GB" are figures.
  const inName = /[A-Za-z]_?$|\d_$|\p{Lu}[A-Za-z]*-$/u.test(before) && !/\d(?:x|T|h)$|\d[A-Za-z]{1,3}-$/.test(before);
  const code = () => [inCode(digits, tokenAround(before, digits, after))];
  if (inName && !money) return code();
  // "4K" is a kind of screen.
  const shorthand = attached && (word === 'k' || word === 'M' || (/^[KB]$/.test(word) && digits.length > 1));
  const [, power] = /^ ?(?:[×x*]|\\times) ?10\^\{?(-?\d\d?)/.exec(after) ?? [];
  const inWords = suffix.length > 2 || money || shorthand ? SCALES.get(suffix) : undefined;
  const scale = power ? 10 ** Number(power) : inWords;
  const unknownSuffix = attached && !scale && !money && !UNITS.has(suffix) && !/^T\d/.test(after);
  if (unknownSuffix && /^[A-Za-z]+\d/.test(after)) return code();

  const size = parseDigits(digits);
  if (size === undefined) return readSeveral(digits);
  const percent = /^\s?(?:\\?%|percent)/.test(after);
  const value = (isNegative(before) ? -1 : 1) * tidy(size * (scale ?? 1));
  const read: WrittenNumber = { value, size, quote: digits, role: 'quantity', amount: money || percent || !!scale };
  if (percent) return [{ ...read, reading: tidy(value / 100) }];
  if (money) return [{ ...read, reading: /^[1-9]\d{0,2}\.\d{3}$/.test(digits) ? tidy(value * 1000) : undefined }];

  if (/^(?::\d\d)?\s?p\.?m\b/i.test(after) && !before.endsWith(':')) read.reading = size + 12;
  else if (size === 12 && /^(?::\d\d)?\s?a\.?m\b/i.test(after)) read.reading = 0;
  else if (/^:\d\d/.test(after) && size > 12) read.reading = size - 12;
  else if (/\d\/\d\d?\/$/.test(before) && digits.length === 2) read.reading = 2000 + size;
  if (inDate(before, digits, after)) return digits === '00' ? [] : [{ ...read, role: 'date_part' }];
  if (/\d(?:\/| out of )$/.test(before) && [5, 10].includes(size)) {
    return [{ ...read, role: 'name', claimsNothing: true }];
  }
  if (/\^\{?-?$/.test(before) || (digits === '10' && after.startsWith('^')))
    return [{ ...read, role: 'doubtful', claimsNothing: true }];
  const [, above] = /(?<![\d.])(\d)\/$/.exec(before) ?? [];
  if (above && !attached) return [{ ...read, role: 'doubtful', reading: tidy(Number(above) / size) }];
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

/** The digits of each phone number and the like, by every place in the text that it covers. */
function groupsIn(text: string): Map<number, string> {
  const groups = new Map<number, string>();
  for (const { 0: group, index } of text.matchAll(GROUPED_DIGITS)) {
    const digits = ungrouped(group);
    for (let at = index; at < index + group.length; at++) groups.set(at, digits);
  }
  return groups;
}

function inProse(prose: string): WrittenNumber[] {
  const markers = listMarkers(prose);
  const groups = groupsIn(prose);
  return [...prose.matchAll(DIGITS)].flatMap(({ 0: digits, index }): WrittenNumber[] => {
    if (markers.has(index)) {
      // A list of one may be no list, but the answer "1." with a sentence after it.
      if (markers.size > 1) return [];
      return [/^1[.)]\s*$/.test(prose) ? plainly(1) : { ...plainly(1, 'name'), claimsNothing: true }];
    }
    const [before, after] = around(prose, digits, index);
    const isEnding = digits.length === 4 && /(?:\bend(?:ing|s)(?: in| with)?|[*•xX]{3}|…)[ *-]*$/.test(before);
    const partOf = groups.get(index) ?? (isEnding ? endingOf(digits) : undefined);
    return readOne(digits, before, after).map((each) => ({
      ...each,
      partOf: partOf ?? each.partOf ?? tokenAround(before, digits, after),
    }));
  });
}

function inLink(link: string): WrittenNumber[] {
  return [...link.matchAll(DIGITS)].map(({ 0: digits, index }) => {
    const [before, after] = around(link, digits, index);
    const token = tokenAround(before, digits, after);
    return { partOf: token, ...inCode(digits, token) };
  });
}

function withIds(text: string, read: (rest: string) => WrittenNumber[]): WrittenNumber[] {
  const { ids, rest } = splitOpaqueIds(text.replace(ESCAPES, blanks));
  return [...read(rest), ...ids.map((id) => ({ ...plainly(NaN, 'code', id), partOf: id }))];
}

function inText(written: string): WrittenNumber[] {
  const text = plainDigits(written);
  return [
    ...withIds(text.replace(LINK, blanks).replace(NO_NUMBERS, blanks), inProse),
    ...(text.match(LINK) ?? []).flatMap((link) => withIds(link, inLink)),
  ];
}

/** The numbers that an answer has in digits, but for list numbering and citations. */
export function statedNumbers(answer: string): WrittenNumber[] {
  return leavesOf(answer, false).flatMap((leaf) => (typeof leaf === 'string' ? inText(leaf) : plainly(leaf)));
}

/** The numbers that it has in words. "This one" counts nothing, and "two options" needs no source, unlike "two years". */
export function speltNumbers(text: string): WrittenNumber[] {
  return speltIn(text).map(({ value, quote, end }) => {
    const [, next = ''] =
      /^[- ](?:business |working |calendar )?(?!am\b|items\b|[A-Za-z]+\d|[A-Za-z]-)(.*)/.exec(
        text.slice(end, end + 24),
      ) ?? [];
    const role = value === 1 ? 'doubtful' : 'quantity';
    return { ...plainly(value, role, quote), claimsNothing: value === 1 || !isUnit(next) };
  });
}
