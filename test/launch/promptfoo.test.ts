import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { project } from '../support/project';
import { converted } from './converted';

const config = (fields) => ({ 'promptfooconfig.yaml': stringify(fields) });
const calls = (...steps) => steps.map((step) => (typeof step === 'string' ? { name: step, input: {} } : step));
const find = (input) => ({ name: 'find', input });

/** An assertion, with replies that promptfoo passes and replies that it fails. A list is of tool calls. */
const MEANINGS = [
  ['equals', 'Paris', ['Paris'], ['paris', 'Paris.']],
  ['equals', 'a ', ['a '], ['a']],
  ['equals', 4, ['4'], ['4.0', '42']],
  ['equals', { a: [1] }, ['{ "a": [1] }'], ['{"a":[1],"b":2}', 'a', '```json\n{"a":[1]}\n```']],
  ['not-equals', 'a.c', ['abc', 'a.c\nd', 'd\na.c'], ['a.c']],
  ['contains', 'Yes', ['Oh Yes'], ['yes']],
  ['contains', 4, ['4', '42'], ['5']],
  ['contains', '90 W', ['at 90 W', '190 W'], ['90  W']],
  ['not-contains', '’', ["it's"], ['it’s']],
  ['icontains', 'É(x)', ['é(X)'], ['e(x)']],
  ['not-contains', 'no', ['No'], ['know']],
  ['not-icontains', 'no', ['yes'], ['NO']],
  ['contains-all', ['a', 'b'], ['b a'], ['a']],
  ['contains-all', 'a, b', ['ba'], ['b']],
  ['icontains-all', ['a', 'b'], ['B A'], ['A']],
  ['not-contains-all', ['a', 'b'], ['a', 'c'], ['b\na']],
  ['contains-any', ['$1', 'a|b', 'x-y'], ['$1', 'a|b', 'x-y'], ['a', '1']],
  ['icontains-any', ['a', 'b'], ['B'], ['c']],
  ['not-contains-any', ['a', 'b'], ['c'], ['b']],
  ['starts-with', '(a', ['(ab'], [' (a', 'x\n(a']],
  ['not-starts-with', 'a', ['ba'], ['ab']],
  ['regex', '^\\d{2}\\-x$', ['12-x'], ['a\n12-x', '12-X']],
  ['not-regex', 'a.b', ['a\nb'], ['a-b']],
  ['is-json', undefined, ['[1]', '"a"'], ['{a}', '```json\n{}\n```', 'It is {"a":1}']],
  ['is-json', { required: ['a'] }, ['{"a":1}'], ['{"b":1}']],
  ['trajectory:tool-used', ['a', 'b'], [calls('b', 'c', 'a')], [calls('a')]],
  ['trajectory:tool-used', { name: 'a', min: 2, max: 2 }, [calls('a', 'a')], [calls('a'), calls('a', 'a', 'a')]],
  ['trajectory:tool-used', { name: 'a', max: 2 }, [calls('a'), calls('a', 'a')], [calls(), calls('a', 'a', 'a')]],
  ['not-trajectory:tool-used', ['a', 'b'], [calls('c')], [calls('b')]],
  [
    'trajectory:tool-args-match',
    { name: 'find', args: { id: '1', in: { tags: ['x'] } } },
    [calls(find({}), find({ id: '1', more: 2, in: { tags: ['x'], more: 3 } }))],
    [calls(find({ id: 1, in: { tags: ['x'] } })), calls(find({ id: '1', in: { tags: ['x', 'y'] } }))],
  ],
  ['trajectory:tool-sequence', ['a', 'b'], [calls('a', 'c', 'b')], [calls('b', 'a')]],
  ['trajectory:tool-sequence', { mode: 'exact', steps: ['a', 'b'] }, [calls('a', 'b')], [calls('a', 'c', 'b')]],
  ['trajectory:step-count', { type: 'tool', max: 1 }, [calls(), calls('a')], [calls('a', 'b')]],
];

test('each converted assertion passes and fails the replies that promptfoo does', async () => {
  const trials = MEANINGS.flatMap(([type, value, passing, failing]) =>
    [...passing, ...failing].map((reply) => ({
      type,
      value,
      reply,
      status: passing.includes(reply) ? 'pass' : 'fail',
    })),
  );
  const tests = trials.map(({ type, value, reply }) => {
    const steps = Array.isArray(reply) ? reply.map((step) => ({ kind: 'tool', ...step, output: 'ok' })) : [];
    return {
      vars: { query: 'q', reply: { output: Array.isArray(reply) ? 'done' : reply, steps } },
      assert: [{ type, value }],
    };
  });
  const { lost, write, json } = await converted(config({ tests }), '--target', 'js', '--name', 'echo');
  expect(lost).toEqual([]);
  write('evals/echo-agent.mjs', 'export default ({ inputs }) => inputs.reply;');
  const { results } = await json(['run']);
  expect(trials.filter(({ status }, index) => results[index].status !== status)).toEqual([]);
});

test('rubrics become assertions for the judge, and budgets become checks', async () => {
  const assert = [
    { type: 'llm-rubric', value: 'Mentions {{city}}' },
    { type: 'not-llm-rubric', value: 'Apologises' },
    { type: 'factuality', value: 'It is in France' },
    { type: 'trajectory:goal-success', value: { goal: 'Book a room' } },
    { type: 'assert-set', assert: [{ type: 'latency', threshold: 900 }, { $ref: '#/templates/cheap' }] },
  ];
  const templates = { cheap: { type: 'cost', threshold: 0.01 } };
  const { cases } = await converted(config({ templates, tests: [{ vars: { city: 'Lyon' }, assert }] }));
  expect(cases[0].outputs).toEqual({
    assertions: ['Mentions Lyon', 'Achieves this goal: Book a room'],
    forbidden: ['Apologises', 'Disagrees on the facts with this reference: It is in France'],
    checks: [{ max_latency_ms: 900 }, { max_cost_usd: 0.01 }],
  });
});

test('what would change its meaning is left out, listed and marked, and no code runs', async () => {
  const contains = { type: 'contains', value: 'a' };
  const left = [
    [{ assert: [{ type: 'javascript', value: 'file://trap.js' }] }, 'it is code'],
    [{ assert: [{ type: 'similar', value: 'a' }] }, 'no check means the same'],
    [{ assert: [{ type: 'constructor' }] }, 'no check means the same'],
    [{ assert: [{ ...contains, weight: 0 }] }, 'weight 0'],
    [{ assert: [{ ...contains, transform: 'output.a' }] }, 'transform'],
    [{ assert: [contains], options: { transform: 'output.a' } }, 'transform'],
    [{ assert: [contains], threshold: 0.5 }, 'weighted score of 0.5'],
    [{ assert: [{ type: 'assert-set', threshold: 0.5, assert: [contains] }] }, 'only a share'],
    [{ assert: [{ type: 'contains', value: '{{ query | upper }}' }] }, 'template code'],
    [{ assert: [{ type: 'contains', value: 'file://a.txt' }] }, 'in a file'],
    [{ assert: [{ type: 'regex', value: '(' }] }, 'not a valid regular expression'],
    [{ assert: [{ type: 'llm-rubric', value: 'Kind', threshold: 0.8 }] }, 'threshold'],
    [{ assert: [{ type: 'trajectory:tool-used', value: 'find_*' }] }, 'wildcards'],
    [{ assert: [{ type: 'trajectory:tool-args-match', value: { name: 'a', args: {}, mode: 'exact' } }] }, 'further'],
    [{ assert: [{ $ref: '#/tests/14/assert/0' }] }, 'leads nowhere'],
  ];
  const tests = [...left.map(([test]) => ({ vars: { query: 'q' }, ...test })), 'file://trap.js'];
  const trap = "require('fs').writeFileSync('ran', '')";
  const { cases, lost, text, path } = await converted({ ...config({ tests }), 'trap.js': trap });
  expect(lost).toEqual(['no code is run', ...left.map(([, why]) => why)].map((why) => expect.stringContaining(why)));
  expect(cases.map(({ outputs, metadata }) => [outputs, metadata.tags])).toEqual(
    left.map(() => [undefined, ['partly-converted']]),
  );
  expect(text.match(/# Not converted/g)).toHaveLength(left.length);
  expect(existsSync(path('ran'))).toBe(false);
});

test('the prompt, defaultTest, lists of values and test files all count', async () => {
  const { cases, target, lost } = await converted({
    ...config({
      prompts: ['file://prompt.txt'],
      providers: ['openai:chat:small'],
      defaultTest: { vars: { language: 'French' }, assert: [{ type: 'not-contains', value: '{{text}}' }] },
      tests: [{ description: 'Greets', vars: { text: 'Hi', language: ['Dutch', 'Thai'] } }, 'file://more/*.csv'],
    }),
    'prompt.txt': 'Say {{ text }} in {{language}}\r\n',
    'more/a.csv': 'text,__expected1,__expected2,__metadata:area\nBye,Note: adieu,"icontains-any: a, b",Small Talk\n',
  });
  expect(lost).toEqual([]);
  expect(target).toEqual({ chat: { model: 'small' } });
  expect(cases.map(({ id, inputs }) => [id, inputs.query])).toEqual([
    ['greets', 'Say Hi in Dutch'],
    ['greets-2', 'Say Hi in Thai'],
    ['say-bye-in-french', 'Say Bye in French'],
  ]);
  expect(cases[2].outputs.checks.map(Object.keys).flat()).toEqual(['not_contains', 'equals', 'matches']);
  expect(cases[2].metadata.tags).toEqual(['area-small-talk']);
});

test.each([
  ['tests: [', 'not valid YAML'],
  ['tests: &a [*a]', 'not valid YAML'],
  ['name: something else', 'neither a promptfoo config'],
  ['tests: file://gone.yaml', 'there is no file gone.yaml'],
])('%j is refused with its cause', async (text, cause) => {
  const { cli, path } = project({ 'p.yaml': text });
  expect(await cli(['init', '--from', 'p.yaml'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(cause),
  });
  expect(existsSync(path('evals'))).toBe(false);
});
