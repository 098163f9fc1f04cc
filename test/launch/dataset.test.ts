import fc from 'fast-check';
import { expect, test } from 'vitest';
import { classifyAssertion } from '../../core/evaluators/assertion-patterns';
import { project } from '../support/project';
import { converted } from './converted';

const CASES = [
  { id: '007', inputs: { query: 'Cost, in €?' }, outputs: { checks: [{ equals: '1.10' }] } },
  { id: 'two-lines', inputs: { query: 'Two\nlines' }, outputs: { checks: [{ equals: 'true' }] } },
];

test.each([
  ['d.csv', 'id,question,expected\n007,"Cost, in €?",1.10\n,"Two\nlines",true\n'],
  ['d.csv', '\uFEFFID;Question;Expected Answer;\r\n007;Cost, in €?;1.10;\r\n;;;\r\n;"Two\r\nlines";true;\r\n'],
  ['d.csv', 'Our tests\n\nid, question, expected\n007, "Cost, in €?", 1.10\n, "Two\nlines", true'],
  ['d.tsv', 'id\tinput\tideal\n007\tCost, in €?\t1.10\n\t"Two\nlines"\ttrue\n'],
  ['d.jsonl', '{"id":"007","input":"Cost, in €?","ideal":["1.10"]}\r\n\n{"input":"Two\\nlines","ideal":true}'],
  ['d.json', '[{"id":"007","query":"Cost, in €?","answer":"1.10"},{"query":"Two\\nlines","answer":"true"}]'],
])('%s %j gives the same cases', async (name, text) => {
  const { cases, lost } = await converted({ [name]: text }, '--match', 'equals');
  expect({ cases, lost }).toEqual({ cases: CASES, lost: [] });
});

test('an expected answer goes to the judge, and no other column reaches the agent unasked', async () => {
  const files = { 'd.csv': 'question,answer,solution,tier,tags\n2+2?,4,Add them,gold,"a, b"\n,5,,,\n' };
  const { cases, lost } = await converted(files, '--input-column', 'tier');
  expect(cases).toEqual([
    {
      id: '2-2',
      inputs: { query: '2+2?', tier: 'gold' },
      outputs: { assertions: ['Gives an answer that agrees with this reference: 4'] },
      metadata: { tags: ['a', 'b'] },
    },
  ]);
  expect(lost).toEqual([expect.stringContaining('no question'), expect.stringContaining('"solution"')]);
});

test('an OR in a reference answer is not made an alternative', async () => {
  const { cases } = await converted({ 'd.jsonl': '{"input":"Where?","ideal":"Portland, OR 97201"}' });
  expect(classifyAssertion(cases[0].outputs.assertions[0]).pattern).toBe('plain');
});

test('a long number keeps its digits', async () => {
  const { cases } = await converted(
    { 'd.jsonl': '{"input":"2^64?","ideal":18446744073709551616}' },
    '--match',
    'equals',
  );
  expect(cases[0].outputs.checks).toEqual([{ equals: '18446744073709551616' }]);
});

test('any text survives as it was typed, under an id of its own', async () => {
  const awkward = fc.constantFrom(
    '{{x}}',
    '${env:X}',
    ': ',
    ' #',
    '- ',
    '\n',
    '"',
    "'",
    'null',
    '1e3',
    '__proto__',
    '😀',
  );
  const text = fc.array(fc.oneof(awkward, fc.string()), { maxLength: 5 }).map((parts) => parts.join(''));
  const questions = fc.sample(text, { seed: 7, numRuns: 200 }).filter(Boolean);
  const rows = questions.map((question) => JSON.stringify({ question, answer: question })).join('\n');
  const { write, json } = await converted({ 'd.jsonl': rows }, '--match', 'equals', '--target', 'js');
  write('evals/d-agent.mjs', 'export default ({ inputs }) => ({ output: inputs.query });');
  const { results } = await json(['run']);
  expect(results.map(({ output, status }) => [output, status])).toEqual(questions.map((each) => [each, 'pass']));
});

test.each([
  ['d.csv', 'ask,reply\na,b', '--query-column. Its columns are: ask, reply'],
  ['d.csv', 'ask,kind\nHello,question\nBye,other', 'Its columns are: ask, kind'],
  ['d.csv', 'question,answer,expected\na,b,c', 'both answer and expected'],
  ['d.csv', 'question,answer\nOne, or two?,b', 'd.csv:2: "b" is under no column name'],
  ['d.csv', 'question,answer\n"a,b\nc,d', 'not valid CSV'],
  ['d.csv', 'question,answer\n', 'has no rows'],
  ['d.jsonl', '{"question":"a"}\n{"question"', 'd.jsonl:2 is not a JSON object'],
  ['d.xlsx', '', 'Save it as'],
])('%s %j is refused with its cause', async (name, text, cause) => {
  const refusal = await project({ [name]: text }).cli(['init', '--from', name]);
  expect(refusal).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
});
