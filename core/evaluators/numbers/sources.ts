import type { Json } from '../../util/json';
import { endingOf, familyOf, GROUPED_DIGITS, splitOpaqueIds, tokenAround, ungrouped } from './codes';
import {
  around,
  CURRENCY_AFTER,
  CURRENCY_BEFORE,
  DIGITS,
  ESCAPES,
  inDate,
  leavesOf,
  MONTHS,
  parseDigits,
  plainDigits,
  SCALES,
  tidy,
} from './digits';
import type { WrittenNumber } from './stated';
import { speltIn } from './words';

/** The fewest and the most characters that a hash is shortened to. */
const [SHORT_ID, LONGEST_SHORT_ID] = [7, 20];
/** From here on, a double cannot tell a number from its neighbours, so it is compared as a code. */
const TOO_LONG = 1e15;

/** As in JSON that was cut short, or in what Python prints. */
const STRING_ESCAPES = /\\(?:[nrt]|u[\da-f]{4})/g;
const MONTH = new RegExp(`\\b(?:${MONTHS.map((month) => `${month}|${month.slice(0, 3)}`).join('|')})\\.? \\d`, 'gi');

function* leavesOfEach(sources: readonly (Json | undefined)[]) {
  for (const source of sources) yield* leavesOf(source, true);
}

/** Every number that some sources could be said to hold. They are read only as far as a question needs. */
export class SourceNumbers {
  private readonly figures = new Set<number>();
  /** Parts of names, dates and times. The "27" of "U27" may be a size, but it is no price. */
  private readonly fragments = new Set<number>();
  /** Words with digits, versions, and phone numbers and the like without their grouping. */
  private readonly codes = new Set<string>();
  /** A hash may be quoted by its start. */
  private readonly idStarts = new Set<string>();
  private readonly families = new Set<string | undefined>();
  private readonly unread: Generator<string | number>;

  constructor(sources: readonly (Json | undefined)[]) {
    this.unread = leavesOfEach(sources);
  }

  holds(number: WrittenNumber): boolean {
    while (!this.holdsSoFar(number)) {
      const leaf = this.unread.next();
      if (leaf.done) return false;
      this.add(leaf.value);
    }
    return true;
  }

  private holdsSoFar({ value, size, reading = value, amount, partOf = '' }: WrittenNumber): boolean {
    if ((!amount || /[a-z]/i.test(partOf)) && this.holdsCode(partOf.toLowerCase())) return true;
    if (size >= TOO_LONG && /^\d{16,}$/.test(partOf)) return this.codes.has(partOf) || this.figures.has(Number(partOf));
    return [value, size, reading]
      .map(Math.abs)
      .some((each) => this.figures.has(each) || (!amount && this.fragments.has(each)));
  }

  /** A word with one digit, such as "4K" or "S3", may be a plain term, unless a source has its like with another digit. */
  mayBeTerm({ role, partOf = '' }: WrittenNumber): boolean {
    const family = role === 'quantity' || role === 'date_part' ? undefined : familyOf(partOf);
    return family !== undefined && !this.families.has(family);
  }

  private holdsCode(code: string): boolean {
    return this.codes.has(code) || this.idStarts.has(code);
  }

  private add(leaf: string | number): void {
    if (typeof leaf === 'string') {
      const text = plainDigits(leaf).replace(ESCAPES, ' ').replace(STRING_ESCAPES, ' ');
      this.addText(this.addCodes(text));
      return;
    }
    this.figures.add(Math.abs(leaf));
    if (Number.isInteger(leaf)) this.addCodes(String(leaf));
    else this.figures.add(tidy(Math.abs(leaf)));
  }

  /** Gives the text without its opaque ids. */
  private addCodes(text: string): string {
    const { ids, rest } = splitOpaqueIds(text);
    for (const id of ids.map((each) => each.toLowerCase())) {
      this.idStarts.add(id);
      for (let end = SHORT_ID; end < Math.min(id.length, LONGEST_SHORT_ID + 1); end++)
        this.idStarts.add(id.slice(0, end));
    }
    for (const group of rest.match(GROUPED_DIGITS) ?? []) {
      const digits = ungrouped(group);
      this.codes.add(digits).add(endingOf(digits));
      // An answer may leave out a phone number's country code.
      if (digits.length > 10 && digits.length < 14) this.codes.add(digits.slice(-10));
    }
    return rest;
  }

  private addText(text: string): void {
    for (const { 0: digits, index } of text.matchAll(DIGITS)) {
      const [lead, after] = around(text, digits, index);
      const before = lead.slice(-8);
      if (/[a-z][-_]?$/i.test(before) || /^[a-z]/i.test(after)) this.addWord(tokenAround(lead, digits, after));
      const isAmount = CURRENCY_BEFORE.test(before) || CURRENCY_AFTER.test(after) || after.startsWith('%');
      const isPart = /[A-Za-z]$/.test(before) || inDate(before, digits, after);
      const found = isPart && !isAmount ? this.fragments : this.figures;
      const size = parseDigits(digits);
      if (/^[1-9]\d{15,}$/.test(digits)) {
        this.codes.add(digits);
        continue;
      }
      const [, word = ''] = /^ ?([a-z]*)/.exec(after.toLowerCase()) ?? [];
      const scale = SCALES.get(word);
      if (size !== undefined) {
        found.add(tidy(size * (scale ?? 1)));
        // "1.2 million" must not ground "1.2 billion", while "5 m" may be metres.
        (scale && (word.length > 1 || CURRENCY_BEFORE.test(before)) ? this.fragments : found).add(size);
      }
      this.addOtherReadings(digits, after);
      // In a CSV row or a printed list, a comma or a space parts two numbers.
      const inRow = /[,[]$/.test(before) || /^,\S/.test(after) || digits.includes(' ');
      const cells = size === undefined || inRow ? digits.split(/[, ]/).map(Number) : [];
      for (const cell of cells.filter(Number.isFinite)) found.add(cell);
      if (size === undefined) this.addVersion(digits);
    }
    for (const { value } of speltIn(text)) this.figures.add(value);
    for (const [name] of text.matchAll(MONTH)) {
      this.fragments.add(1 + MONTHS.findIndex((month) => month.startsWith(name.slice(0, 3).toLowerCase())));
    }
  }

  private addWord(token: string): void {
    this.codes.add(token.toLowerCase());
    this.families.add(familyOf(token));
  }

  private addOtherReadings(digits: string, after: string): void {
    if (/^[1-9]\d{0,2}\.\d{3}$/.test(digits) && CURRENCY_AFTER.test(after)) this.figures.add(Number(ungrouped(digits)));
    if (after.startsWith('%')) this.fragments.add(tidy((parseDigits(digits) ?? 0) / 100));
    const [, ...date] = /^(20\d\d)(0[1-9]|1[0-2])([0-3]\d)$/.exec(digits) ?? [];
    for (const part of date) this.fragments.add(Number(part));
  }

  /** "3.12.1" also holds "3.12", and "15.01.2027" its day, month and year. */
  private addVersion(digits: string): void {
    this.codes.add(digits);
    const parts = [...digits.split('.').map(Number), parseFloat(digits)];
    for (const part of parts.filter(Number.isFinite)) this.fragments.add(part);
  }
}
