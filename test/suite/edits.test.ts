import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SuiteDocument } from '../../core/suite/document';
import { addCheck, appendCase, caseIds, declare, nextFreeId } from '../../core/suite/edits/cases';

import { applyEdit } from '../../core/suite/edits/insert';
import { isError } from '../../core/suite/problems';
import { meaningOf, problemsIn, SAMPLES } from './samples';

const edited = (text, makeEdit) => applyEdit(text, makeEdit(new SuiteDocument(text)));
const comments = (text) => text.match(/#.*/g);
const casesIn = (text) =>
  JSON.parse(
    JSON.stringify(meaningOf(new SuiteDocument(text)).cases, (_key, value) => (value?.line ? undefined : value)),
  );
const START = '- id: a\n  inputs: { query: q }';

test.each([
  ['', '\n  outputs:\n    checks:\n      - contains: "1.10"'],
  ['\n  outputs: # soon', '\n  outputs: # soon\n    checks:\n      - contains: "1.10"'],
  ['\n  outputs:\n    checks: [] # none', '\n  outputs:\n    checks: # none\n      - contains: "1.10"'],
  [
    '\n  outputs:\n    checks:\n    - max_steps: 3 # few',
    '\n  outputs:\n    checks:\n    - max_steps: 3 # few\n    - contains: "1.10"',
  ],
  ['\n  outputs: { checks: [max_steps: 3,] }', '\n  outputs: { checks: [max_steps: 3, {contains: "1.10"},] }'],
  ['\n  outputs: { assertions: [b] }', '\n  outputs: { assertions: [b], checks: [{contains: "1.10"}] }'],
])('a check is added in the style of %j', (before, after) => {
  const result = edited(`${START}${before}\n\n# Next\n`, (document) => addCheck(document, 'a', 'contains', '1.10'));
  expect(result).toBe(`${START}${after}\n\n# Next\n`);
});

test('a case is appended in the indentation, spacing and line endings of the file', () => {
  const file = (...lines) => lines.join('\r\n');
  const head = file('cases:', '- id: a', '  inputs:', '    n: 1', '', '- id: b', '  inputs: { n: 2 }');
  const added = { id: 'c', inputs: { turns: ['Hi'] }, metadata: { traits: ['refusal'] } };
  expect(edited(file(head, 'repeats: 2'), (document) => appendCase(document, added))).toBe(
    file(
      head,
      '',
      '- id: c',
      '  inputs:',
      '    turns:',
      '    - Hi',
      '  metadata:',
      '    traits: [refusal]',
      'repeats: 2',
    ),
  );
  const wide = 'cases:\n    - id: a\n      inputs:\n          n: 1\n';
  expect(edited(wide, (document) => appendCase(document, { id: 'b', inputs: { n: 2 } }))).toBe(
    `${wide}    - id: b\n      inputs:\n          n: 2\n`,
  );
});

const text = fc.oneof(
  fc.string({ unit: 'binary', minLength: 1 }),
  fc.string({
    unit: fc.constantFrom('\n', '\r', ' ', '\t', '#', ': ', '- ', '"', "'", '007', 'a', '<<', '{', ',', '---', '*'),
    minLength: 1,
  }),
);

test('whatever its text, an appended case reads back as given, and the rest stays', () => {
  const files = [...SAMPLES, '', '# Empty', 'name: a\n', 'cases: []\nname: a\n', 'cases:\nname: a'];
  fc.assert(
    fc.property(fc.constantFrom(...files), text, text, (sample, query, key) => {
      const inputs = { query, more: { [key]: [query, 1.5, null] } };
      const result = edited(sample, (document) => appendCase(document, { id: 'added', inputs }));
      const document = new SuiteDocument(result);
      expect(problemsIn(document).filter(isError), result).toEqual([]);
      const cases = casesIn(result);
      expect(cases.pop().slice(0, 2)).toEqual(['added', inputs]);
      expect(cases).toEqual(casesIn(sample));
    }),
    { seed: 3, numRuns: 500 },
  );
});

test('a check is added to that case alone, also through aliases and merge keys', () => {
  const checksIn = (source) =>
    meaningOf(new SuiteDocument(source)).cases.map(([id, , , { checks }]) => [
      id,
      checks.map(({ options }) => options),
    ]);
  fc.assert(
    fc.property(fc.constantFrom(...SAMPLES), fc.nat(), text, (sample, pick, wanted) => {
      const ids = caseIds(new SuiteDocument(sample));
      const id = ids[pick % ids.length];
      const edit = addCheck(new SuiteDocument(sample), id, 'contains', wanted);
      // Other cases take their outputs from this one, and would get the check too.
      if (id === 'a-001') return void expect(edit).toBeUndefined();
      const result = applyEdit(sample, edit);
      expect(checksIn(result), result).toEqual(
        checksIn(sample).map(([each, checks]) => [each, each === id ? [...checks, wanted] : checks]),
      );
      expect(comments(result) ?? []).toEqual(expect.arrayContaining(comments(sample) ?? []));
    }),
    { seed: 4, numRuns: 300 },
  );
});

test.each([SAMPLES[0], SAMPLES[2], SAMPLES[5], '\uFEFFcases:\n- { id: a, inputs: { n: 1 } }\n'])(
  'a trait can be declared in sample %#',
  (sample) => {
    const document = new SuiteDocument(edited(sample, (each) => declare(each, 'traits', 'warranty', 'Knows: it')));
    expect(problemsIn(document).filter(isError)).toEqual([]);
    expect(meaningOf(document).names.trait.get('warranty')).toBe('Knows: it');
  },
);

test.each([
  [[], undefined, 'case-001'],
  [['shop-009', 'shop-002', 'refund'], undefined, 'shop-010'],
  [['007'], undefined, '008'],
  [['refund'], 'refund', 'refund-2'],
  [['refund', 'refund-2'], 'refund', 'refund-3'],
  [['refund'], 'return', 'return'],
])('after %j, wanting %j, the next free id is %j', (ids, wanted, next) => {
  expect(nextFreeId(ids, wanted)).toBe(next);
});
