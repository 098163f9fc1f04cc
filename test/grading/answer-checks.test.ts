import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { CHECKS, EVALUATORS } from '../../core/evaluators/catalog';
import { schemaProblem } from '../../core/evaluators/json-schema';
import { regexProblem } from '../../core/evaluators/regex';
import { check } from './support';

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
  [{ equals: { text: '{"a": "x"}', ignore_case: true } }, '{"a":"X"}', 'pass'],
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
  [{ no_failure_patterns: true }, 'I can’t wait to help!', 'pass'],
  [{ no_failure_patterns: true }, "Sorry, i\u00A0don't know", 'fail'],
  [{ no_failure_patterns: true }, 'ERROR: upstream timed out', 'fail'],
  [{ no_failure_patterns: true }, 'Margin of Error: 3%', 'pass'],
  [{ not_contains: 'Wi-Fi' }, 'Wi\u2010Fi', 'fail'],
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
