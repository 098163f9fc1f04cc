import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { LIMITS } from '../../core/suite/limits';
import { findSuiteFiles } from '../../core/suite/find';
import { loadSuite } from '../../core/suite/load';
import { project } from '../support/project';

const CASE = '- { id: a, inputs: { query: Hi }, outputs: { assertions: [Greets] } }\n';

function load(text, files = {}, name = 'a.cases.yaml') {
  const { root, path } = project({ [name]: text, ...files });
  return loadSuite(path(name), { root });
}

test("the nearest casetrace.yaml gives defaults: checks add up, names merge, and the suite's other values win", () => {
  const { suite, diagnostics } = load(
    `repeats: 5
checks: [max_steps: 4]
traits: { tone: Is warm }
tools: { specs: {} }
cases:
  - id: a
    inputs: { query: Hi }
    outputs:
      checks: [contains: Hello]
      forbidden: [Swears]
      assertions: [Greets]
      evaluators: [relevance, clarity: { threshold: 1 }]
`,
    {
      'casetrace.yaml': 'timeout_ms: 1\n',
      'evals/casetrace.yaml': `target: { command: [agent] }
repeats: 3
pass_if: all
evaluators: [correctness, clarity]
checks: [no_tool_errors: true]
traits: { refusal: Declines, tone: Is kind }
tools: { search: {} }
`,
    },
    'evals/shop/a.cases.yaml',
  );
  const [config, file] = ['evals/casetrace.yaml', 'evals/shop/a.cases.yaml'];
  expect(diagnostics).toEqual([]);
  expect(suite).toMatchObject({ file, name: 'a', configFile: config, repeats: 5, passIf: 'all', timeoutMs: 120_000 });
  expect(suite.target).toEqual({ settings: { command: ['agent'] }, at: { file: config, line: 1 } });
  expect(suite.traits).toMatchObject({ refusal: 'Declines', tone: 'Is warm', spec_lookup: expect.any(String) });
  expect(suite.cases[0].grading).toMatchObject({
    tools: { search: {}, specs: {} },
    checks: [
      { key: 'no_tool_errors', at: { file: config, line: 5 } },
      { key: 'max_steps', at: { file, line: 2 } },
      { key: 'contains', options: 'Hello', at: { file, line: 9 } },
    ],
    assertions: [
      { text: 'Greets', forbidden: false, at: { line: 11 } },
      { text: 'Swears', forbidden: true, at: { line: 10 } },
    ],
    evaluators: [
      { key: 'correctness' },
      { key: 'clarity', options: { threshold: 1 } },
      { key: 'relevance', options: {} },
    ],
  });
});

test('text stays as typed, and data keeps its type', () => {
  const { suite } = load(`- id: 007
  inputs:
    query: \${env:HOME} {{ x }}
    data: { count: 3, zip: 02134, order: 12345678901234567890, list: [1, true, null], __proto__: 1 }
  outputs:
    assertions:
      - Bonus: says "hello", twice
      - If asked: says
          no
      - 42
    checks: [contains: 1.10, equals: true, not_contains: [null, 1e3], number: 1.10]
  metadata: { tags: [2024] }
`);
  const [{ id, inputs, grading, metadata }] = suite.cases;
  expect([id, inputs.query, metadata.tags]).toEqual(['007', '${env:HOME} {{ x }}', ['2024']]);
  expect(JSON.stringify(inputs.data)).toBe(
    '{"count":3,"zip":"02134","order":"12345678901234567890","list":[1,true,null],"__proto__":1}',
  );
  expect(grading.assertions.map(({ text }) => text)).toEqual(['Bonus: says "hello", twice', 'If asked: says no', '42']);
  expect(grading.checks.map(({ options }) => options)).toEqual(['1.10', 'true', ['null', '1e3'], 1.1]);
});

test('a phone number keeps its plus, and a sentence takes what an alias stands for', () => {
  const { suite } = load(`- id: a
  inputs: { phone: +15551234567, change: +5, sizes: [100,200], checks: [1001] }
  outputs:
    assertions:
      - &price names the price
      - If asked: *price
`);
  const [{ inputs, grading }] = suite.cases;
  expect(inputs).toEqual({ phone: '+15551234567', change: 5, sizes: [100, 200], checks: [1001] });
  expect(grading.assertions.map(({ text }) => text)).toEqual(['names the price', 'If asked: names the price']);
});

test('what an alias stands for stays as typed', () => {
  const { suite } = load(`x-texts: &texts [1.10, 007]
x-data: &data { zip: 02134, sizes: [100,200], row: [A1,100] }
x-block: &block |
  Sorry
cases:
  - { id: a, inputs: { <<: *data }, outputs: { checks: [contains: *texts, not_contains: *block] } }
`);
  expect(suite.cases[0].inputs).toEqual({ zip: '02134', sizes: [100, 200], row: ['A1', 100] });
  expect(suite.cases[0].grading.checks.map(({ options }) => options)).toEqual([['1.10', '007'], 'Sorry']);
});

test('a text or a pattern that is written as a block is found in the middle of a line', async () => {
  const { json } = project({
    'agent.mjs': `export default () => ({ output: 'Sorry, no', steps: [{ kind: 'tool', name: 'mail', input: { body: 'Hi\\n' } }] })`,
    'a.cases.yaml': `target: { module: { path: agent.mjs } }
cases:
  - id: a
    inputs: { query: Hi }
    outputs:
      checks:
        - not_contains: |
            Sorry
        - not_matches: >
            S\\w+
        - called:
            tool: mail
            args:
              body: |
                Hi
`,
  });
  expect((await json(['run'])).results[0].verdicts.map(({ status }) => status)).toEqual(['fail', 'fail', 'pass']);
});

test.each(['', ' #\tA tab leaves this case to the slower reader'])(
  'a comment line between a dash and its text does not join the next item to it%s',
  (comment) => {
    const { suite } = load(`- id: a${comment}
  inputs: { query: Hi }
  outputs:
    checks:
      - not_contains:
          -
          #old
            Sorry
          - Error
`);
    expect(suite.cases[0].grading.checks[0].options).toEqual(['Sorry', 'Error']);
  },
);

test('defaults in a casetrace.yml are not passed over in silence', () => {
  const codesWith = (files) => load(CASE, files, 'evals/a.cases.yaml').diagnostics.map(({ code }) => code);
  expect(codesWith({ 'casetrace.yml': 'repeats: 2' })).toEqual(['misnamed-defaults']);
  expect(codesWith({ 'casetrace.yml': 'repeats: 2', 'evals/casetrace.yaml': '' })).toEqual([]);
});

describe('a file as people save it', () => {
  const clean =
    'name: shop\ncases:\n  - id: a\n    inputs:\n      query: |\n        Hi\n        there\n    outputs:\n      assertions:\n        - Greets\n';
  const meaning = (text) =>
    load(text).suite?.cases.map(({ id, inputs, grading }) => [id, inputs, grading.assertions.map((each) => each.text)]);

  test.each([
    ['a BOM', `\uFEFF${clean}`],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['lone CRs', clean.replaceAll('\n', '\r')],
    ['no last line break', clean.trimEnd()],
    ['document markers', `%YAML 1.2\n---\n${clean}...\n`],
    ['a wider indentation', clean.replace(/^ {6}/gm, '        ')],
    ['empty headings', `judge:\n${clean}      checks:\n    metadata:\n`],
    [
      'anchors and merge keys',
      `x-base: &base { outputs: { assertions: [Greets] }, id: b }\n${clean.split('    outputs')[0]}    <<: *base\n`,
    ],
    ['JSON', JSON.stringify(parse(clean), null, '\t')],
  ])('gives the same with %s', (_name, text) => {
    expect(meaning(text)).toEqual([['a', { query: 'Hi\nthere\n' }, ['Greets']]]);
  });

  test.each([
    ['tabs', clean.replaceAll('  ', '\t')],
    ['no-break spaces', clean.replaceAll('  ', '\u00A0\u00A0')],
    ['UTF-8', Buffer.from(`\uFEFF${clean}`, 'utf16le')],
    ['merge conflict', clean.replace('    outputs', '<<<<<<< HEAD\n    outputs')],
  ])('is refused with a message about %s', (cause, text) => {
    const { suite, diagnostics } = load(text);
    expect(suite).toBeUndefined();
    expect(diagnostics.map(({ message }) => message).join()).toContain(cause);
  });
});

test.each([
  ['size', `# ${'x'.repeat(LIMITS.fileSize)}\n`],
  ['cases', '- a\n'.repeat(5_000_000)],
  ['tokens', `name: [${'a,'.repeat(10_000_000)}]`],
  ['flow nesting', `name: ${'['.repeat(1_000_000)}`],
  ['block nesting', `${'- '.repeat(100_000)}a`],
  [
    'nesting through aliases',
    `x-0: &a0 a\n${Array.from({ length: 200 }, (_, n) => `x-${n + 1}: &a${n + 1} [*a${n}]\n`).join('')}`,
  ],
  [
    'one alias',
    `x-0: &a0 lol\n${Array.from({ length: 30 }, (_, n) => `x-${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]\n`).join('')}`,
  ],
  [
    'all aliases',
    `x-a: &a ${'x'.repeat(900_000)}\ncases:\n${Array.from({ length: 40 }, (_, n) => `- { id: c${n}, inputs: { query: *a } }\n`).join('')}`,
  ],
])('a file past the limit of %s is refused, in little memory', async (_name, text) => {
  const { diagnostics, exitCode } = await project({ 'a.cases.yaml': text }).json(['validate'], {
    env: { NODE_OPTIONS: '--max-old-space-size=200' },
  });
  expect(exitCode).toBe(2);
  expect(diagnostics.find(({ severity }) => severity === 'error').code).toBe('over-limit');
});

test.each([
  ['localhost:8000/chat', false],
  ['ftp://localhost/chat', false],
  ['http://localhost:port/chat', false],
  ['$AGENT_URL', false],
  ['${AGENT_URL}', false],
  ['localhost:${env:PORT}/chat', false],
  ['', false],
  ['HTTP://localhost:8000/chat', true],
  ['${env:AGENT_URL}/chat', true],
  ['http://localhost:${env:PORT}/chat', true],
  ['http${env:S}://localhost', true],
])('the URL "%s" is valid: %s', (url, isValid) => {
  const settings = [
    `target: { http: { url: "${url}" } }`,
    `target: { chat: { model: m, base_url: "${url}" } }`,
    `target: { command: [agent], capture: proxy, upstream: { openai: "${url}" } }`,
    `judge: { model: m, base_url: "${url}" }`,
  ];
  for (const line of settings) {
    const found = load(`${line}\ncases:\n${CASE}`).diagnostics.map(({ code, column }) => [code, column]);
    expect(found).toEqual(isValid ? [] : [['invalid-value', line.indexOf('"') + 1]]);
  }
});

test('unsaved text stands in for a suite and for its defaults', () => {
  const { root, path } = project({ 'a.cases.yaml': 'broken: [', 'casetrace.yaml': 'repeats: 2' });
  const overlay = { [path('a.cases.yaml')]: CASE, [path('casetrace.yaml')]: 'repeats: 4' };
  expect(loadSuite(path('a.cases.yaml'), { root, overlay }).suite).toMatchObject({ repeats: 4, cases: [{ id: 'a' }] });
});

test('suites are found under a folder, but not in node_modules or what git ignores', async () => {
  const names = [
    'a.cases.yaml',
    'x [1]/b.cases.yml',
    'node_modules/c.cases.yaml',
    'x [1]/out/d.cases.yaml',
    'e.yaml',
    '._a.cases.yaml',
  ];
  const { root, path } = project({ ...Object.fromEntries(names.map((name) => [name, CASE])), '.gitignore': 'out/\n' });
  expect(await findSuiteFiles([], root)).toEqual([path(names[0]), path(names[1])]);
  expect(await findSuiteFiles([], path('x [1]'))).toEqual([path(names[1])]);
  expect(await findSuiteFiles(['x [1]', names[3], names[1]], root)).toEqual([path(names[1]), path(names[3])]);
});

describe('casetrace validate', () => {
  test('names the file, line and column, and reports shared defaults once', async () => {
    const { cli } = project({ 'a.cases.yaml': CASE, 'b.cases.yaml': CASE, 'casetrace.yaml': '\nrepeat: 2\n' });
    const { stdout, exitCode } = await cli(['validate']);
    expect(stdout.split('\n').filter((line) => !line.includes('hint'))).toEqual([
      'casetrace.yaml:2:1: error: Unknown key "repeat". Did you mean "repeats"? [unknown-key]',
      '2 files: 1 error, 0 warnings.',
    ]);
    expect(exitCode).toBe(2);
  });

  test('fails on a warning only with --strict', async () => {
    const { cli } = project({ 'a.cases.yaml': '- { id: a, inputs: { query: Hi } }\n' });
    expect((await cli(['validate'])).exitCode).toBe(0);
    expect((await cli(['validate', '--strict'])).exitCode).toBe(2);
  });

  test('fails where there is nothing to validate', async () => {
    const { cli } = project();
    expect(await cli(['validate'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('casetrace init') });
    expect(await cli(['validate', 'a.cases.yaml'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('no such file'),
    });
  });
});

test('casetrace schema prints a JSON Schema that tells valid suites from invalid ones', async () => {
  const fits = new Ajv({ strictTypes: false }).compile(JSON.parse((await project().cli(['schema'])).stdout));
  const valid = [CASE, `x-a: 1\nevaluators: [clarity]\nchecks: [called: { tool: a }]\ncases:\n${CASE}`];
  const invalid = ['repeat: 1', 'checks: [{ contains: a, equals: b }]', '- id: a'];
  expect([...valid, ...invalid].map((text) => fits(parse(text)))).toEqual([true, true, false, false, false]);
});
