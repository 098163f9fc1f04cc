import { SCALES } from './digits';

const SMALL = (
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen ' +
  'eighteen nineteen'
).split(' ');
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');

const SCALE = '(?:thousand|[mb]illion|trillion)';
const UNDER_100 = String.raw`(?:(?:${TENS.join('|')})(?:[- ](?:${SMALL.slice(1, 10).join('|')}))?|${SMALL.join('|')})\b`;
const A = `(?<!half )a(?= (?:hundred|dozen|${SCALE}))`;
/** "Between one hundred and two hundred" is two numbers. */
const UNDER_1000 = `(?:${UNDER_100}|${A})(?:[- ]hundred(?:(?: and)? ${UNDER_100}(?![- ]hundred))?| dozen)?`;
/** "Two thousand, five hundred" goes on past its comma. "One thousand, two thousand" and "a thousand, two of them" do not. */
const NO_SMALLER = `(?<=thousand,) ${UNDER_1000}[- ]${SCALE}|(?<=million,) ${UNDER_1000}[- ]million| ${UNDER_1000}[- ](?:b|tr)illion`;
const COMMA = `,(?= ${UNDER_100}[- ](?:hundred|${SCALE}))(?!${NO_SMALLER})`;
const REST = `(?: and ${UNDER_100}(?![- ](?:hundred|${SCALE}))|(?:${COMMA})? ${UNDER_1000})`;
const SPELT = new RegExp(
  String.raw`(?<!point )\b${UNDER_1000}(?:[- ]${SCALE}${REST}?){0,4}\b(?=([- ](?:point |third|quarter|and a half))?)`,
  'gi',
);

function valueOf(words: string): number {
  let total = 0;
  let group = 0;
  for (const word of words.toLowerCase().split(/[-, ]+/)) {
    const scale = SCALES.get(word);
    if (scale) [total, group] = [total + group * scale, 0];
    else if (word === 'hundred') group *= 100;
    else if (word === 'dozen') group *= 12;
    else if (TENS.includes(word)) group += 20 + 10 * TENS.indexOf(word);
    else if (word !== 'and') group += word === 'a' ? 1 : SMALL.indexOf(word);
  }
  return total + group;
}

/** Whole numbers in English words. One that goes on into a fraction is left out. */
export function speltIn(text: string): { value: number; quote: string; end: number }[] {
  return [...text.matchAll(SPELT)].flatMap(({ 0: quote, 1: fraction, index }) =>
    fraction ? [] : { value: valueOf(quote), quote, end: index + quote.length },
  );
}
