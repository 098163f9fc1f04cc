import type { Json } from '../../util/json';
import {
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
import type { WrittenNumber } from './stated';

const MONTH = new RegExp(`\\b(?:${MONTHS.map((month) => `${month}|${month.slice(0, 3)}`).join('|')})\\.? \\d`, 'gi');

/** Every number that some sources could be said to hold. */
export class SourceNumbers {
  private readonly figures = new Set<number>();
  /** Parts of names, dates and times. The "27" of "U27" may be a size, but it is no price. */
  private readonly fragments = new Set<number>();

  constructor(sources: readonly (Json | undefined)[]) {
    for (const leaf of sources.flatMap((source) => leavesOf(source, true))) {
      if (typeof leaf === 'number') this.figures.add(Math.abs(leaf));
      else this.addText(leaf.replace(OPAQUE_ID, ' '));
    }
  }

  holds({ value, size, reading = value, amount }: WrittenNumber): boolean {
    return [value, size, reading]
      .map(Math.abs)
      .some((each) => this.figures.has(each) || (!amount && this.fragments.has(each)));
  }

  private addText(text: string): void {
    for (const { 0: digits, index } of text.matchAll(DIGITS)) {
      const end = index + digits.length;
      const [before, after] = [text.slice(Math.max(0, index - 8), index), text.slice(end, end + 10)];
      const inName = /(?<!\\)[A-Za-z]$/.test(before) && !CURRENCY_BEFORE.test(before);
      const found = inName || inDate(before, digits, after) ? this.fragments : this.figures;
      const size = parseDigits(digits);
      const [, word = ''] = /^ ?([a-z]*)/.exec(after.toLowerCase()) ?? [];
      const scale = SCALES.get(word);
      if (size !== undefined) {
        found.add(tidy(size * (scale ?? 1)));
        // "1.2 million" must not ground "1.2 billion", while "5 m" may be metres.
        (scale && (word.length > 1 || CURRENCY_BEFORE.test(before)) ? this.fragments : found).add(size);
      }
      // In a CSV row or a printed list, a comma or a space parts two numbers.
      const inRow = /[,[]$/.test(before) || /^,\S/.test(after) || digits.includes(' ');
      if (size === undefined || inRow) for (const cell of digits.split(/[, ]/)) found.add(Number(cell));
      if (size === undefined) for (const part of digits.split('.')) this.fragments.add(Number(part));
    }
    for (const { value } of speltIn(text)) this.figures.add(value);
    for (const [name] of text.matchAll(MONTH)) {
      this.fragments.add(1 + MONTHS.findIndex((month) => month.startsWith(name.slice(0, 3).toLowerCase())));
    }
  }
}
