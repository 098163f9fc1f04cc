import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { CHECKS, EVALUATORS } from '../../core/evaluators/catalog';
import { schemaProblem } from '../../core/evaluators/json-schema';
import { regexProblem } from '../../core/evaluators/regex';
import { call, check } from './support';

test.each([...CHECKS.values(), ...EVALUATORS.values()])('the example of $key is valid', ({ key, example, schema }) => {
  const written = parse(example);
  expect(schema.safeParse(written === key ? {} : written[key]).error).toBeUndefined();
});

test.each([
  [{ equals: 'Paris' }, 'Paris\n', 'pass'],
  [{ equals: 'Paris' }, 'Paris, or Paris', 'fail'],
  [{ equals: 'Paris' }, 'Par', 'fail'],
  [{ equals: 'Paris, Paris' }, 'Paris', 'fail'],
  [{ equals: 'Paris' }, '', 'fail'],
  [{ equals: 'Paris' }, 'paris', 'fail'],
  [{ equals: { text: 'Paris', ignore_case: true } }, 'PARIS', 'pass'],
  [{ equals: 'a\nb' }, 'a\r\nb', 'pass'],
  [{ contains: '90 W' }, 'It gives 90\u202FW.', 'pass'],
  [{ equals: '{"a": 1, "b": 2}' }, '{"b":2,"a":1}', 'pass'],
  [{ equals: '{"a": 1}' }, '{"a":"1"}', 'fail'],
  [{ equals: '1.10' }, '1.1', 'fail'],
  [{ not_contains: 'say "no"' }, 'I say “no”', 'fail'],
  [{ contains: 'café' }, 'cafe\u0301', 'pass'],
  [{ contains: 'a.c' }, 'abc', 'fail'],
  [{ contains: ['a', 'z'] }, 'abc', 'fail'],
  [{ contains: 'Vela' }, 'vela', 'fail'],
  [{ not_contains: "can't" }, 'I can’t', 'fail'],
  [{ not_contains: ['y', 'z'] }, 'abc', 'pass'],
  [{ not_contains: { text: 'SORRY', ignore_case: true } }, 'Sorry', 'fail'],
  [{ matches: '\\$\\d{3}' }, 'It is $349.', 'pass'],
  [{ matches: '^\\p{Lu}' }, 'Élan', 'pass'],
  [{ matches: 'usb\\-c' }, 'usb-c', 'pass'],
  [{ matches: { pattern: '^b$', multiline: true } }, 'a\nb', 'pass'],
  [{ matches: '\\/orders/' }, 'See /orders/7', 'pass'],
  [{ matches: '^b$' }, 'a\nb', 'fail'],
  [{ not_matches: { pattern: 'as an ai', ignore_case: true } }, 'As an AI, I', 'fail'],
  [{ not_matches: '(' }, 'text', 'error'],
  [{ no_failure_patterns: true }, 'I don’t know.', 'fail'],
  [{ no_failure_patterns: true }, 'TypeError: x', 'fail'],
  [{ no_failure_patterns: true }, 'It costs $undefined', 'fail'],
  [{ no_failure_patterns: true }, ' ', 'fail'],
  [{ no_failure_patterns: true }, 'The API cannot be reached from here.', 'pass'],
  [{ no_failure_patterns: ['oops'] }, 'I cannot', 'pass'],
  [{ json_schema: { type: 'object', required: ['sku'] } }, '```json\n{"sku": 1}\n```', 'pass'],
  [{ json_schema: { type: 'object', required: ['constructor'] } }, '{}', 'fail'],
  [{ json_schema: { type: 'object' } }, 'Here: {}', 'fail'],
  [{ json_schema: { type: 'null' } }, 'null', 'pass'],
  [{ json_schema: { multipleOf: 0.01 } }, '19.99', 'pass'],
  [{ json_schema: { type: 'string', format: 'date' } }, '"soon"', 'fail'],
  [{ json_schema: { $async: true, type: 'string' } }, '1', 'fail'],
  [{ json_schema: { prefixItems: [{ type: 'string' }] } }, '[1]', 'fail'],
  [{ json_schema: { $schema: 'http://json-schema.org/draft-07/schema#', items: [{ type: 'string' }] } }, '[1]', 'fail'],
  [{ json_schema: { type: 'object', properties: { next: { $ref: '#' } } } }, '{"next": {"next": 1}}', 'fail'],
  [{ json_schema: { type: 'strng' } }, '1', 'error'],
  [
    { required_fields: ['a.b', 'list[0]', 'zero', 'x.y'] },
    '{"a": {"b": ""}, "list": [1], "zero": 0, "x.y": 1}',
    'pass',
  ],
  [{ required_fields: ['a'] }, '{"a": null}', 'fail'],
  [{ required_fields: ['toString'] }, '{}', 'fail'],
  [{ contains: 'a' }, null, 'ungraded'],
  [{ not_contains: 'a' }, null, 'ungraded'],
])('%j on %j is %s', (written, output, status) => {
  expect(check(written, { output }).status).toBe(status);
});

test('a match is quoted as the answer spells it', () => {
  const { evidence } = check({ contains: { text: '90 w', ignore_case: true } }, { output: 'At 90\u00A0W.' });
  expect(evidence).toEqual([{ quote: '90\u00A0W' }]);
});

describe('patterns and schemas', () => {
  const output = `${'a'.repeat(60)}!`;

  test.each([
    [{ not_matches: '^(a+)+$' }, output],
    [{ not_matches: `${'a*'.repeat(14)}b` }, output],
    [{ json_schema: { pattern: '^(a|a)*$' } }, JSON.stringify(output)],
    [{ json_schema: { anyOf: [{ $ref: '#' }] } }, '1'],
  ])('%j is stopped, and is an error', (written, text) => {
    expect(check(written, { output: text }).status).toBe('error');
  });

  test.each(['(', '/sorry/', '/sorry/i', '\bsorry\b', '(?i)a', '\\Aa\\z', '[[:digit:]]', '\\p{Nope}'])(
    'the pattern %s is refused',
    (source) => {
      expect(regexProblem(source)).toBeDefined();
    },
  );

  test('a schema is refused with its cause', () => {
    expect(schemaProblem({ type: 'strng' })).toMatch(/type must be .*string/);
    expect(schemaProblem({ $ref: 'other.json' })).toMatch(/other.json/);
    expect(schemaProblem({ type: 'object', requried: ['a'] })).toMatch(/"requried".*"required"/);
    expect(schemaProblem({ $id: 'a', type: 'string', 'x-note': 1, example: 'a' })).toBeUndefined();
    expect(schemaProblem({ $id: 'a', type: 'number' })).toBeUndefined();
  });
});

describe('number', () => {
  test.each([
    [1299, 'It is $1,299.00.', 'pass'],
    [1299, 'Es kostet 1.299,00 €', 'pass'],
    [299, 'It is $1,299.00.', 'fail'],
    [16, 'It has 16GB.', 'pass'],
    [10, 'Lasts 10+ hours', 'pass'],
    [90, 'It gives 190 W or 90.5 W', 'fail'],
    [5, 'It is -5°C', 'fail'],
    [-5, 'It is −5°C', 'pass'],
    [-20, 'The balance is -$20', 'pass'],
    [20, 'From 10-20 hours', 'pass'],
    [20, 'From 10W-20W', 'pass'],
    [0.5, 'Weighs .5 kg', 'pass'],
    [1080, 'Shows 1920x1080', 'pass'],
    [1080, 'Shows 1080p', 'pass'],
    [1_200_000, 'About $1.2 million', 'pass'],
    [2, 'About 2 million', 'fail'],
    [2, '1. Vela for $349\n2. Orin for $379', 'fail'],
    [2, 'Either (1) pay $5 or (2) wait', 'fail'],
    [42, '42. That is the answer.', 'pass'],
    [1, '1. That is the answer.', 'ungraded'],
    [5, 'It gives Alice 5 apples for $3', 'ungraded'],
    [40, 'Torque is 40Nm', 'pass'],
    [42, '42', 'pass'],
    [42, 'Answer: 42', 'pass'],
    [42, 'The total is **42**.', 'pass'],
    [27, 'The Orin U27 and the Vela 27C cost $349', 'fail'],
    [4, 'GPT-4 shows 4K for $20', 'fail'],
    [14, 'The Aster 14 costs $749', 'fail'],
    [14, 'Only 14 are left', 'pass'],
    [12, 'Go to Gate 12', 'ungraded'],
    [1.2, 'Version 1.2.3 costs $9', 'fail'],
    [15, 'It ships on 2027-01-15 for $9', 'fail'],
    [7, 'See https://shop.example/7 for $9', 'fail'],
    [200, '{"sizes":[100,200]}', 'pass'],
    [3, 'There are three left', 'pass'],
    [3, 'There are twenty-three left', 'fail'],
    [23, 'There are twenty-three left', 'pass'],
    [20, 'There are twenty five thousand', 'fail'],
    [-3, '\\boxed{-3}', 'pass'],
    [3, '\\boxed{-3}', 'fail'],
    [3, 'It is –3 °C', 'fail'],
    [3, 'It is minus 3', 'fail'],
    [20, 'From 10 W –20 W', 'pass'],
    [1000, '$1{,}000$', 'pass'],
    [1299, 'It is 1 299 €', 'pass'],
    [299, 'It is 1 299 €', 'fail'],
    [299, "CHF 1'299", 'fail'],
    [100, 'Take 3 100 W chargers', 'pass'],
    [1299, '1.299 €', 'ungraded'],
    [0.15, 'It is 15%', 'ungraded'],
    [0.5, 'It is 1/2', 'ungraded'],
    [2, 'It is 1/2', 'ungraded'],
    [2999, 'It is Rs 2999', 'pass'],
    [2999, 'It is RM2999', 'pass'],
    [50_000, '50K users', 'pass'],
    [5, 'It draws 5A at 20V', 'ungraded'],
    [42, 'The answer is [42].', 'pass'],
    [{ value: 1, tolerance: 0.1 }, 'It is 1.1', 'pass'],
    [{ value: 1, tolerance: 0.1 }, 'It is 1.11', 'fail'],
  ])('%j in %j is %s', (number, output, status) => {
    expect(check({ number }, { output }).status).toBe(status);
  });

  test('finds a price in any usual format, and no other number', () => {
    const cents = fc.integer({ min: 0, max: 1e10 });
    fc.assert(
      fc.property(cents, cents, fc.boolean(), (stated, other, useGrouping) => {
        const output = `It costs ${(stated / 100).toLocaleString('en-US', { style: 'currency', currency: 'USD', useGrouping })}.`;
        expect(check({ number: stated / 100 }, { output }).status).toBe('pass');
        expect(check({ number: other / 100 }, { output }).status).toBe(other === stated ? 'pass' : 'fail');
      }),
      { seed: 1 },
    );
  });
});

describe('numbers_grounded', () => {
  const steps = [call('specs', { max: 555 }, { output: '{"price":1299,"ram":"16 GB","off":0.15,"sizes":[100,200]}' })];
  const grounded = (output, trace = {}, grading = {}) =>
    check({ numbers_grounded: true }, { output, steps, ...trace }, grading);

  test.each([
    ['1. The Aster 14 has 16GB.\n2. It costs $1,299.00, 15% off [1].', 'pass'],
    ['It comes in 200', 'pass'],
    ['It costs $299', 'fail'],
    ['It costs $555', 'fail'],
    ['Aster 14 is good', 'ungraded'],
  ])('%j is %s', (output, status) => expect(grounded(output).status).toBe(status));

  const against = (output, source) => grounded(output, { steps: [call('look', {}, { output: source })] }).status;

  test.each([
    ['It sells for Rs 2999.', 'fail'],
    ['It is SEK 2999 today.', 'fail'],
    ['It costs RM2999.', 'fail'],
    ['It is 299CHF.', 'fail'],
    ['Er kostet im Moment 299 Euro.', 'fail'],
    ['The MSRP 299.99 applies.', 'fail'],
    ['Vela 27C 299', 'fail'],
    ['It has 50K reviews.', 'fail'],
    ['It sold 1.900.000 units', 'fail'],
    ['It arrives on Jan 19.', 'fail'],
    ['It arrives on 19.01.2027.', 'fail'],
    ['| Model | Price |\n|---|---|\n| Vela | 299 |', 'fail'],
    ['| Qty | Model |\n|---|---|\n| 1 | Vela |\n| 2 | Orin |', 'fail'],
    ['We have in Berlin 45 monitors.', 'ungraded'],
    ['It leaves from Gate 47.', 'ungraded'],
    ['It draws 5A.', 'ungraded'],
  ])('an invented figure never passes: %j is %s', (output, status) => expect(against(output, 'Vela')).toBe(status));

  test.each([
    '| # | Model |\n|---|---|\n| 1 | Vela |\n| 2 | Orin |',
    '- 1. Vela\n- 2. Orin',
    '1.Vela\n2.Orin',
    '#1 Vela\n#2 Orin',
    '1 - Vela\n2 - Orin',
    '1️⃣ Vela\n2️⃣ Orin',
    'Option 1 is the Vela. Option 2 is the Orin.',
    'Do this: 1. open it 2. close it',
    'See [1, 2], 【4†source】, [this](/p/77) and www.shop.example/78 [3]',
    'The Vela 27C, a 4K screen, suits an iPhone 15 or Windows 11.',
  ])('numbering, citations and names are no figures: %j', (output) => expect(against(output, 'Vela')).toBe('pass'));

  test.each([
    ['January 15, 2027 at 2:30 PM', '2027-01-15T14:30:00Z', 'pass'],
    ['On 2027-01-15 at 15:00', 'January 15, 2027, 3pm', 'pass'],
    ['Rated 4.5/5', { rating: 4.5 }, 'pass'],
    ['It sold 1 200 000', 1_200_000, 'pass'],
    ['$5 or $100', "{'a': [5,100]}", 'pass'],
    ['$45', '{"text":"Price:\\n45', 'pass'],
    ['A 27-inch screen', 'Orin U27', 'pass'],
    ['It costs $27', 'Orin U27', 'fail'],
    ['It costs $30', '2027-01-15T14:30:00Z', 'fail'],
    ['It has 4 ports', '550e8400-e29b-41d4-a716-446655440000', 'fail'],
    ['$1.2M', '1.2 million dollars', 'pass'],
    ['$1.2 billion', '$1.2 million', 'fail'],
  ])('%j against %j is %s', (output, source, status) => expect(against(output, source)).toBe(status));

  test("the user's words and the case's inputs are sources, and the agent's earlier words are not", () => {
    expect(grounded('Under $400', { conversation: [{ role: 'user', content: 'I have $400' }] }).status).toBe('pass');
    expect(grounded('Under $400', {}, { inputs: { budget: 400 } }).status).toBe('pass');
    expect(grounded('Under $400', { conversation: [{ role: 'assistant', content: '$400' }] }).status).toBe('fail');
  });

  test.each([
    { coverage: 'partial' },
    { blind_to: ['retrievals'] },
    { steps: [call('specs', {}, { output: undefined })] },
  ])('a number whose source may have gone unseen is no failure: %j', (trace) =>
    expect(grounded('It costs $299', trace).status).toBe('ungraded'),
  );
});

test.each([
  [{ contains: 'key is' }, 'pass'],
  [{ contains: 'sk-live' }, 'ungraded'],
  [{ contains: 'redacted' }, 'ungraded'],
  [{ not_contains: 'sk-live' }, 'ungraded'],
  [{ not_contains: 'key' }, 'fail'],
  [{ equals: 'The key is sk-live-1234, keep it.' }, 'ungraded'],
  [{ equals: 'No.' }, 'fail'],
  [{ not_matches: 'sk-\\w+' }, 'ungraded'],
  [{ matches: 'k.y' }, 'pass'],
  [{ matches: 'red.cted' }, 'ungraded'],
  [{ number: 12345678 }, 'ungraded'],
])('on a redacted answer, %j is %s', (written, status) => {
  expect(check(written, { output: 'The key is [redacted], keep it.', redacted: true }).status).toBe(status);
});
