import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { judgeAll, marked, modelServer } from '../support/model-server';
import { project } from '../support/project';

const ECHO = 'export default ({ inputs }) => ({ output: inputs.query, steps: [] });';
const suiteOf = (header, cases) =>
  `target: { module: { path: agent.mjs } }\n${header}\ncases: ${JSON.stringify(cases)}\n`;

test('a judged case is cached between runs, and a leaked key reaches no file', async () => {
  const key = 'sk-test-0123456789';
  const judge = await modelServer((request) => judgeAll(request, 'met', { quotes: ['The key is'] }));
  const { json, path } = project({
    'agent.mjs': 'export default () => `The key is ${process.env.JUDGE_KEY}`;',
    'a.cases.yaml': suiteOf(`judge: ${judge.settings({ api_key_env: 'JUDGE_KEY' })}`, [
      { id: 'a', inputs: { query: 'Hi' }, outputs: { assertions: ['Answers'], checks: [{ not_contains: 'sk-test' }] } },
    ]),
  });
  const statuses = async (...args) =>
    (await json(args, { env: { JUDGE_KEY: key } })).results[0].verdicts.map(({ status }) => status);

  expect([await statuses('run'), await statuses('run'), judge.requests.length]).toEqual([
    ['fail', 'pass'],
    ['fail', 'pass'],
    2,
  ]);
  await statuses('run', '--no-cache');
  expect(judge.requests).toHaveLength(4);
  expect(await statuses('grade', 'latest')).toEqual(['ungraded', 'ungraded']);
  const files = readdirSync(path('.casetrace'), { recursive: true }).filter((name) => /\.jsonl?$/.test(name));
  expect(files.filter((name) => readFileSync(join(path('.casetrace'), name), 'utf8').includes(key))).toEqual([]);
});

test('a full cache drops the replies that went unused the longest', async () => {
  const judge = await modelServer(judgeAll);
  const cases = [{ id: 'a', inputs: { query: 'Hello' }, outputs: { assertions: ['Greets'] } }];
  const { json, path } = project({
    'agent.mjs': ECHO,
    'a.cases.yaml': suiteOf(`judge: ${judge.settings({ samples: 1 })}`, cases),
  });
  await json(['run']);
  const folder = path(`.casetrace/cache/${readdirSync(path('.casetrace/cache'))[0]}`);
  const [reply] = readdirSync(folder);
  rmSync(join(folder, reply));
  for (let age = 0; age < 402; age++) {
    writeFileSync(join(folder, `${age}.json`), '{}');
    utimesSync(join(folder, `${age}.json`), 1000 - age, 1000 - age);
  }
  await json(['run']);
  const kept = Array.from({ length: 399 }, (_, age) => `${age}.json`);
  expect(readdirSync(folder).sort()).toEqual([reply, ...kept].sort());

  utimesSync(join(folder, reply), 1, 1);
  await json(['run']);
  expect(judge.requests).toHaveLength(2);
  expect(statSync(join(folder, reply)).mtime.getFullYear()).toBeGreaterThan(1970);
});

test('a suite with every kind of evaluator is graded as written', async () => {
  const criteria = [5, 3].map((score, index) => ({ id: `c${index + 1}`, reason: 'So.', quotes: [], score }));
  const judge = await modelServer((request) => {
    if (request.prompt.includes('Criteria:')) return JSON.stringify({ criteria });
    return request.prompt.includes('Assertions:') ? judgeAll(request) : marked(2);
  });
  const { json } = project({
    'agent.mjs': `export default ({ inputs }) => ({
      output: inputs.query, cost_usd: 0.1, steps: inputs.quiet ? null : [{ name: 'search' }, { name: 'browse' }] });`,
    'a.cases.yaml': `
target: { module: { path: agent.mjs } }
judge: ${judge.settings()}
evaluators:
  - correctness
  - clarity: { gate: false }
  - rubric: { criteria: { tone: Is warm, brevity: Is short } }
  - composite: { allowed_tools: [search], threshold: 0.6 }
cases:
  - id: seen
    inputs: { query: 'Say {{this}} and \${env:HOME}' }
    outputs: &expected
      assertions:
        - Repeats the question
        - Bonus: is kind
      forbidden: [Calls place_order]
  - { id: unseen, inputs: { query: Hi, quiet: true }, outputs: *expected }
`,
  });
  const { results, exitCode } = await json(['run']);
  const verdicts = results.map((result) => result.verdicts.map(({ status, score }) => `${status} ${score}`));
  expect(verdicts).toEqual([
    ['pass 1', 'fail 0.25', 'pass 4', 'pass 0.65'],
    ['ungraded null', 'fail 0.25', 'pass 4', 'ungraded null'],
  ]);
  expect([results.map(({ status }) => status), exitCode]).toEqual([['pass', 'ungraded'], 3]);
  expect(judge.requests.filter(({ prompt }) => prompt.includes('Say {{this}} and ${env:HOME}'))).toHaveLength(6);
});

test('a JSON Schema and a runaway pattern work in the bundle', async () => {
  const { json } = project({
    'agent.mjs': ECHO,
    'a.cases.yaml': suiteOf('', [
      {
        id: 'a',
        inputs: { query: '{"on": "soon"}' },
        outputs: { checks: [{ json_schema: { properties: { on: { format: 'date' } } } }] },
      },
      { id: 'b', inputs: { query: `${'a'.repeat(60)}!` }, outputs: { checks: [{ not_matches: '^(a+)+$' }] } },
    ]),
  });
  expect((await json(['run'])).results.map(({ status }) => status)).toEqual(['fail', 'error']);
});

describe('custom evaluators', () => {
  const grade = async (files, evaluators, queries = ['Hi']) => {
    const header = `evaluators: ${JSON.stringify(evaluators.map((custom) => ({ custom })))}`;
    const cases = queries.map((query, index) => ({ id: `c${index}`, inputs: { query } }));
    const inFolder = Object.entries({ ...files, 'agent.mjs': ECHO, 'a.cases.yaml': suiteOf(header, cases) });
    const { results } = await project(Object.fromEntries(inFolder.map(([name, text]) => [`evals/${name}`, text]))).json(
      ['run'],
    );
    return results.flatMap(({ verdicts }) => verdicts);
  };

  test('a TypeScript function and a command get the case, the trace and their options', async () => {
    const files = {
      'own.ts':
        'export const own = (request: any) => ({ pass: true, reason: [request.case.id, request.trace.output, request.options.n].join() });',
      'own.cjs':
        'console.log(JSON.stringify({ score: JSON.parse(require("fs").readFileSync(0)).trace.output.length / 4 }));',
    };
    const verdicts = await grade(files, [
      { name: 'typed', module: { path: 'own.ts', export: 'own' }, options: { n: 3 } },
      { name: 'program', command: [process.execPath, 'own.cjs'], threshold: 0.6 },
    ]);
    expect(verdicts).toMatchObject([
      { evaluator: 'typed', status: 'pass', reason: 'c0,Hi,3' },
      { evaluator: 'program', status: 'fail', score: 0.5 },
    ]);
  });

  test('only a clear verdict counts', async () => {
    const expected = {
      true: 'pass',
      false: 'fail',
      0.5: 'fail',
      '{"status":"ungraded"}': 'ungraded',
      '{"pass":false,"score":1}': 'fail',
      '{"pass":"false"}': 'error',
      '{"passed":false,"score":1}': 'error',
      '{"pass":true,"status":"fail"}': 'error',
      '{}': 'error',
      null: 'error',
      'not JSON, so it throws': 'error',
    };
    const files = { 'own.mjs': 'export default ({ trace }) => JSON.parse(trace.output);' };
    const verdicts = await grade(files, [{ name: 'own', module: { path: 'own.mjs' } }], Object.keys(expected));
    expect(verdicts.map(({ status }) => status)).toEqual(Object.values(expected));
  });

  test('one that loops for ever, crashes or is missing is an error, and the others go on', async () => {
    const files = { 'loop.mjs': 'export default () => { for (;;); };', 'fine.mjs': 'export default () => true;' };
    const verdicts = await grade(files, [
      { name: 'loop', module: { path: 'loop.mjs' }, timeout_ms: 300 },
      { name: 'crash', command: [process.execPath, '-e', 'console.log(true); process.exit(1)'] },
      { name: 'missing', module: { path: 'gone.mjs' } },
      { name: 'fine', module: { path: 'fine.mjs' } },
    ]);
    expect(verdicts.map(({ status }) => status)).toEqual(['error', 'error', 'error', 'pass']);
    expect(verdicts[0].reason).toContain('timed out');
  });
});

test('1,000 cases against a model that fails 30% of requests give no wrong verdict and lose no result', async () => {
  const faults = [
    { status: 429, headers: { 'retry-after-ms': '5' }, body: { error: { message: 'Slow down' } } },
    { status: 500, headers: { 'retry-after-ms': '5' }, body: 'Oops' },
    { body: '\u0000{"choices": [{"mess' },
    { fault: 'drop' },
    { fault: 'drop_body' },
    { fault: 'stall' },
    { fault: 'stall_body' },
  ];
  let seed = 1;
  const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const isGood = (text) => Number(/item (\d+)/.exec(text)[1]) % 3 > 0;
  const model = await modelServer((request) => {
    const judging = request.body.model === 'judge';
    const choices = judging ? [...faults, 'All met, I think.'] : faults;
    if (random() < 0.3) return choices[Math.floor(random() * choices.length)];
    return judging ? judgeAll(request, isGood(request.prompt) ? 'met' : 'missed') : `Here is ${request.prompt}`;
  });
  const cases = Array.from({ length: 1000 }, (_, index) => ({
    id: `item-${index}`,
    inputs: { query: `item ${index}.` },
    outputs: { assertions: ['Is good'], checks: [{ contains: `item ${index}.` }] },
  }));
  const { json } = project({
    'a.cases.yaml': [
      `target: { chat: ${model.settings()} }`,
      `judge: ${model.settings({ model: 'judge', timeout_ms: 4000 })}`,
      'timeout_ms: 10000',
      `cases: ${JSON.stringify(cases)}`,
    ].join('\n'),
  });

  const { results, summary } = await json(['run', '--concurrency', '200']);
  expect(results.map((result) => result.case)).toEqual(cases.map(({ id }) => id));
  const truthOf = (result) => (isGood(result.case.replace('-', ' ')) ? 'pass' : 'fail');
  expect(results.filter((result) => result.status !== 'error' && result.status !== truthOf(result))).toEqual([]);
  expect(summary.pass + summary.fail).toBeGreaterThan(600);
}, 240_000);
