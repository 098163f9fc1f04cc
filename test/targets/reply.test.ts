import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outcomeOfStdout, outcomeOfValue } from '../../core/target/reply';
import { outcomeOfResponse } from '../../core/target/kinds/http-reply';

test.each([
  ['plain text\n', 'plain text'],
  ['from Windows\r\n', 'from Windows'],
  ['two lines\n\n', 'two lines\n'],
  ['1.10\n', '1.10'],
  ['{"answer": 4}\n', '{"answer": 4}'],
  ['{"output": "hi"}\n', 'hi'],
  ['{"output": {"a": [1]}}', '{"a":[1]}'],
  ['Set {"output": "dist"} in the config.', 'Set {"output": "dist"} in the config.'],
  ['Use:\n```json\n{"output": "dist"}\n```', 'Use:\n```json\n{"output": "dist"}\n```'],
])('stdout %j is the answer %j', (stdout, output) => {
  expect(outcomeOfStdout(stdout)).toMatchObject({ reply: { output } });
});

test.each([
  'loading\n{"output": "hi"}\n',
  '{"output": "hi"}\r\ndone\r\n',
  'loading... {"steps": [], "output": "hi"}',
  '{"level": "info"}\n{"output": "hi"}',
  'loading\n{\n  "output": "hi"\n}\ndone',
  'loading... {\n  "output": "hi"\n}',
  '[log] {"output":"hi","steps":[]} done',
  '{"id":1,"output":"hi","steps":[{"na',
  "{'id': 1, 'output': 'hi'}",
  "{'output': 'hi'}",
  "{\n  output: 'hi'\n}",
  '{"output": "cut sho',
])('stdout %j is an error, never an answer', (stdout) => {
  expect(outcomeOfStdout(stdout).fault).toMatch(/log to stderr/i);
});

test("a reply object that a function serialised is read, and a model's JSON answer is left alone", () => {
  expect(outcomeOfValue('{"output": "hi", "steps": []}').reply).toMatchObject({ output: 'hi', report: { steps: [] } });
  expect(outcomeOfValue('{"output": "hi"}').reply).toEqual({ output: '{"output": "hi"}' });
});

test('no log around a reply object turns it into answer text', () => {
  const log = fc.array(fc.string().map((line) => `log ${line}`));
  const indent = fc.constantFrom(0, 2, 4);
  const property = fc.property(log, log, fc.jsonValue(), indent, (before, after, output, spaces) => {
    fc.pre(before.length + after.length > 0);
    const stdout = [...before, JSON.stringify({ extra: 1, output }, null, spaces), ...after].join('\n');
    expect(outcomeOfStdout(stdout)).toHaveProperty('fault');
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test('a damaged reply object over HTTP is no answer either', () => {
  expect(outcomeOfResponse('log\n{"output": "hi"}', 'text/plain', {}).fault).toContain('other text');
  expect(outcomeOfResponse('{"output": "cut sho', 'text/plain', {}).fault).toContain('not valid JSON');
});
