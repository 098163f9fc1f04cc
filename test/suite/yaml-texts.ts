import fc from 'fast-check';
import { stringify } from 'yaml';
import { FRAGMENTS, SAMPLES } from './samples';

const WORDS = [
  ...['a', 'key', 'two words', 'é', '\u00A0', '~', 'Null', 'true', 'FALSE', 'yes', '<<', '=', '@', '`', 'a:b', 'a#b'],
  ...['0', '-0', '007', '+1', '1.', '.5', '1.10', '1e3', '1e999', '0x1F', '-0x1', '0o7', '0b1', '1_0', '.inf', '.nan'],
  ...['12345678901234567890', '9'.repeat(400), 'k'.repeat(1030), '2024-01-02', '\\', '\\n', '\\ ', '\\u00e9', '\\x4'],
  ...['|\n', '|-\n', '|+\n', '>\n', '>-\n', '>+\n', '|2\n', '\n ', '\n  ', '\n    ', '\n      ', '\n\n', ', ', "''"],
  ...['a: ', '\nb: ', '\n  c: ', '\n- ', '\n  - ', '[]', '{}', '"q"', '&b', '*b ', ' # note\n', '!!str ', '\x85'],
];
const fragment = fc.constantFrom(...FRAGMENTS, ...WORDS);
const soup = (maxLength) => fc.array(fragment, { maxLength, size: 'max' }).map((parts) => parts.join(''));

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(soup(6), fc.lorem({ maxCount: 12 }), fc.double(), fc.boolean(), fc.constant(null)),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(fc.oneof(fc.lorem({ maxCount: 1 }), fragment), tie('value'), { maxKeys: 3 }),
  ),
}));
const layout = fc.record({
  collectionStyle: fc.constantFrom('any', 'flow'),
  defaultStringType: fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_LITERAL', 'BLOCK_FOLDED'),
  defaultKeyType: fc.constantFrom('PLAIN', 'QUOTE_DOUBLE'),
  doubleQuotedMinMultiLineLength: fc.constantFrom(0, 40),
  indent: fc.constantFrom(1, 2, 4),
  indentSeq: fc.boolean(),
  lineWidth: fc.constantFrom(0, 20),
  nullStr: fc.constantFrom('', 'null'),
});
const printed = fc.tuple(value, layout).map(([each, options]) => stringify(each, options));
const sample = fc.constantFrom(...SAMPLES.flatMap((text) => [text, ...text.split(/^(?= {2}- )/m)]));
const slip = fc.record({ at: fc.nat(), removes: fc.nat(3), text: fragment });

/** YAML in every style, as it is and with a few slips, and strings of YAML's own signs. */
export const yamlText = fc
  .tuple(fc.oneof(printed, printed, sample, soup(10)), fc.array(slip, { maxLength: 3 }), fc.nat(4))
  .map(([base, slips, windows]) => {
    const text = slips.reduce((so, { at, removes, text: typed }) => {
      const start = at % (so.length + 1);
      return so.slice(0, start) + typed + so.slice(start + removes);
    }, base);
    return windows === 0 ? text.replace(/\r?\n/g, '\r\n') : text;
  });
