import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive } from '../support/processes';
import { casesFor, runSuite } from './support/run';

const runModule = (source, suite = {}, options = {}) =>
  runSuite({ target: { module: { path: 'agent.mjs' } }, ...suite }, { files: { 'agent.mjs': source }, ...options });

test('a worker is reused, prints to the log of its own case, and ends with the run', async () => {
  const { all } = await runModule(
    `setInterval(() => {}, 1000);
     export default async ({ inputs }) => { console.log('{"output": "' + inputs.query + '"}'); return String(process.pid); };`,
    { cases: casesFor('a', 'b', 'c') },
    { concurrency: 1 },
  );
  expect(all.map(({ log }) => JSON.parse(log).output)).toEqual(['a', 'b', 'c']);
  expect(new Set(all.map(({ trace }) => trace.output)).size).toBe(1);
  expect(isAlive(Number(all[0].trace.output))).toBe(false);
});

test('loading counts neither as latency nor against the timeout', async () => {
  const { trace } = await runModule(`await new Promise((done) => setTimeout(done, 2500)); export default () => 'ok';`, {
    timeout_ms: 2000,
  });
  expect(trace.output).toBe('ok');
  expect(trace.latency_ms).toBeLessThan(2000);
});

test('each fault costs one case, and a worker that dies or loops is replaced', async () => {
  const { cases } = await runModule(
    `const acts = {
       throws() { throw new TypeError('bad sku'); },
       exits() { console.error('giving up'); process.exit(4); },
       loops() { for (;;); },
       odd() { throw Object.assign(new Error('odd', { cause: null }), { stack: 7 }); },
       plain() { throw { status: 429, error: { message: 'Slow down' } }; },
       nothing() {},
       forgets: () => ({ output: undefined, steps: [] }),
       unawaited: () => ({ output: Promise.resolve('x') }),
       async *streams() {},
       huge: () => 'x'.repeat(33 * 2 ** 20),
       fine: () => ({ price: 4 }),
     };
     export default (request) => acts[request.case]();`,
    {
      timeout_ms: 3000,
      cases: casesFor(
        'throws',
        'odd',
        'plain',
        'exits',
        'loops',
        'nothing',
        'forgets',
        'unawaited',
        'streams',
        'huge',
        'fine',
      ),
    },
    { concurrency: 1 },
  );
  expect(cases.throws.trace.error).toMatch(/threw TypeError: bad sku\n.*agent\.mjs:2/);
  expect(cases.odd.trace.error).toBe('The agent threw Error: odd');
  expect(cases.plain.trace.error).toMatch(/429.*Slow down/);
  expect(cases.exits.trace.error).toMatch(/exited with code 4.\ngiving up/);
  expect(cases.loops.trace.error).toContain('timed out');
  expect(cases.nothing.trace.error).toContain('returned nothing');
  expect(cases.forgets.trace.error).toContain('output is undefined');
  expect(cases.unawaited.trace.error).toContain('Promise');
  expect(cases.streams.trace.error).toContain('stream');
  expect(cases.huge.trace.error).toContain('32 MiB');
  expect(cases.fine.trace.output).toBe('{"price":4}');
});

test('all turns of a case go to one worker', async () => {
  const turns = ['a', 'b', 'c'];
  const { all } = await runModule(
    `let heard = [];
     export default async ({ messages }) => {
       heard = [...(messages.length > 1 ? heard : []), messages.at(-1).content];
       await new Promise((done) => setTimeout(done, 30));
       return heard.join(' ');
     };`,
    { cases: [0, 1, 2, 3, 4, 5].map((n) => ({ id: `c${n}`, inputs: { turns: turns.map((turn) => turn + n) } })) },
  );
  expect(all.map(({ trace }) => trace.output)).toEqual(all.map((_result, n) => `a${n} b${n} c${n}`));
});

test('TypeScript runs as it is written, with its own ways of importing', async () => {
  const files = {
    'src/agent.ts': `import type { Missing } from './types'; import { Size } from './size'; import { twice } from './math.js';
      export const answer = (request: { case: string }): string => twice(request.case) + Size.Large;`,
    'src/size/index.ts': 'export enum Size { Small, Large }',
    'src/math.ts': 'export const twice = <T extends string>(text: T) => text + text;',
  };
  const { trace, log } = await runSuite({ target: { module: { path: 'src/agent.ts', export: 'answer' } } }, { files });
  expect(trace.output).toBe('hihi1');
  expect(log ?? '').toBe('');
});

test.each([
  [undefined, 'module.exports = () => "ok";'],
  ['answer', 'module.exports = { answer: () => "ok" };'],
  [undefined, 'exports.__esModule = true; exports.default = () => "ok";'],
])('CommonJS: export %s of %s', async (name, source) => {
  const { trace } = await runSuite(
    { target: { module: { path: 'agent.cjs', export: name } } },
    { files: { 'agent.cjs': source } },
  );
  expect(trace.output).toBe('ok');
});

test.each([
  ['export const answer = () => 1;', /no default function. Set export to one of: answer/],
  ['import "not-installed";', /could not be loaded.*not-installed/],
  ['console.error("no key"); process.exit(1);', /exited with code 1.\nno key/],
])('a module that cannot load fails every case with the cause: %s', async (source, cause) => {
  const { all } = await runModule(source, { cases: casesFor('a', 'b', 'c') });
  expect(all.map(({ trace }) => trace.error)).toEqual(Array(3).fill(expect.stringMatching(cause)));
});

test('a URL that is spoilt by its own password does not give the password away', async () => {
  const { trace, log } = await runSuite(
    { target: { module: { path: 'agent.mjs' } } },
    {
      files: {
        'agent.mjs': 'const url = process.env.DATABASE_URL; export default () => (console.log(url), new URL(url));',
      },
      env: { DATABASE_URL: 'postgres://app:s3cr#etPassw0rd@db.invalid:5432/x' },
    },
  );
  expect(trace.error).toMatch(/Invalid URL \(code: \w+\)\n/);
  expect(log).toContain('app:[redacted]@');
});

test("an SDK's error is told by its message, its cause and the user's own frames", async () => {
  const sdk = `class ApiError extends Error {}
    export function ask() {
      const cause = Object.assign(new Error('no route'), { code: 'EHOSTDOWN' });
      throw Object.assign(new ApiError('Connection error.', { cause }), { status: 429, headers: { cookie: 'crumbs' } });
    }`;
  const { trace } = await runSuite(
    { target: { module: { path: 'agent.mjs' } } },
    {
      files: {
        'node_modules/sdk.mjs': sdk,
        'agent.mjs': "import { ask } from './node_modules/sdk.mjs';\nexport default () => ask();",
      },
    },
  );
  expect(trace.error.split('\n')).toEqual([
    'The agent threw ApiError: Connection error. (status: 429)',
    'Caused by Error: no route (code: EHOSTDOWN)',
    expect.stringMatching(/^ +at .*agent\.mjs:2/),
  ]);
});

const KEEPS_STATE = `const seen = []; export default ({ case: id }) => (seen.push(id), seen.join());`;

test('with isolate, no attempt meets the state of another', async () => {
  const { all } = await runModule(
    KEEPS_STATE,
    {
      target: { module: { path: 'agent.mjs' }, isolate: true },
      cases: casesFor('a', 'b', 'c'),
    },
    { concurrency: 1 },
  );
  expect(all.map(({ trace, served_before }) => [trace.output, served_before])).toEqual([
    ['a', undefined],
    ['b', undefined],
    ['c', undefined],
  ]);
});

test('a failure in a reused worker names the cases that it had served', async () => {
  const { home } = await runModule(
    KEEPS_STATE,
    { checks: [{ not_contains: 'b,c' }], cases: casesFor('a', 'b', 'c') },
    { concurrency: 1 },
  );
  expect((await home.cli(['show', '--case', 'c'])).stdout).toContain('Its worker had just served a, b.');
  expect((await home.cli(['show', '--case', 'b'])).stdout).not.toContain('isolate');
});

test("a reply's state comes back with the next turn of its own attempt, and is not stored", async () => {
  const turns = ['one', 'two', 'three'];
  const { all, folder } = await runModule(
    `export default ({ messages, state = { heard: [] } }) =>
       ({ output: state.heard.join(), state: { heard: [...state.heard, messages.at(-1).content] } });`,
    { cases: ['a', 'b'].map((id) => ({ id, inputs: { turns } })) },
  );
  expect(all.map(({ trace }) => trace.output)).toEqual(['one,two', 'one,two']);
  expect(readFileSync(join(folder, 'bodies.jsonl'), 'utf8')).not.toContain('heard');
});
