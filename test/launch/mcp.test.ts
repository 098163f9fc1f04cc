import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, cleanEnvironment, project } from '../support/project';

async function connect({ root }) {
  const client = new Client({ name: 'test', version: '0' });
  const env = cleanEnvironment({ NO_COLOR: '', FORCE_COLOR: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: root, env }));
  onTestFinished(() => client.close());
  const call = async (name, input = {}, options = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input }, undefined, options);
    return `${isError ? 'REFUSED ' : ''}${content[0].text}`;
  };
  return { client, call };
}

const suiteOf = (cases, settings = {}) => JSON.stringify({ target: { module: { path: 'a.mjs' } }, ...settings, cases });
const caseOf = (id) => ({ id, inputs: { query: 'q' }, outputs: { checks: [{ contains: 'right' }] } });

test('an assistant can find a bug, fix it and prove the fix', async () => {
  const folder = project();
  await folder.cli(['init']);
  const sound = folder.read('evals/starter-agent.mjs');
  folder.write('evals/starter-agent.mjs', `console.log('noise');\n${sound.replace('ORDERS[id]', 'ORDERS.id')}`);
  const { client, call } = await connect(folder);
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual(['validate', 'run_cases', 'list_failures', 'read_trace', 'compare_runs', 'list_runs']);
  expect(await call('validate')).toBe('Valid: 1 suite, 3 cases.');

  const broken = await call('run_cases');
  expect(broken).toMatch(/2 passed, 1 failed.*\n✗ order-status .*\n {2}✗ contains: .*starter\.cases\.yaml:\d+$/);
  expect(await call('list_failures')).toBe(broken);
  const trace = await call('read_trace', { case: 'order-status' });
  expect(trace).toContain('answer: "There is no order 1001."');
  expect(trace).toMatch(/1 {2}tool find_order *\n +in {2}\{"id":"1001"\}\n +out null/);

  folder.write('evals/starter-agent.mjs', sound);
  expect(await call('run_cases', { cases: ['order-status'] })).toContain('1 result: 1 passed');
  const base = /^Run (\S+)/.exec(broken)[1];
  expect(await call('compare_runs', { base })).toMatch(/0 regressed and 1 fixed[^]*Fixed, 1 .*\n {2}order-status/);
  expect((await call('list_runs')).split('\n')[1]).toContain(base);
});

test('replies stay small for many failures and huge traces, and the rest can be paged to', async () => {
  const agent = `export default () => ({ output: 'x'.repeat(50_000), steps: Array.from({ length: 300 }, (_, n) =>
    ({ kind: 'tool', name: 'tool' + n, input: { n }, output: 'y'.repeat(n ? 300 : 30_000) + 'END' })) });`;
  const cases = Array.from({ length: 25 }, (_, n) => caseOf(`c${n}`));
  const { call } = await connect(project({ 'a.mjs': agent, 's.cases.yaml': suiteOf(cases) }));
  const run = await call('run_cases');
  expect(run.length).toBeLessThan(8000);
  expect(run).toContain('5 more: call list_failures with offset 20');
  expect(await call('list_failures', { offset: 20 })).toContain('c24');
  const trace = await call('read_trace', { case: 'c0' });
  expect(trace.length).toBeLessThan(16_000);
  expect(trace).toContain('Page 1 of 8.');
  expect(await call('read_trace', { case: 'c0', page: 8 })).toContain('tool299');
  expect(await call('read_trace', { case: 'c0', step: 1, page: 3 })).toContain('yEND');
});

test('a bad call says what to change, and the server goes on', async () => {
  const suite = suiteOf([caseOf('first')], { run_matrix: [{ name: 'a' }, { name: 'b' }] });
  const folder = project({ 'a.mjs': "export default () => 'right';", 's.cases.yaml': suite });
  const { call } = await connect(folder);
  expect(await call('list_failures')).toMatch(/^REFUSED There are no runs/);
  expect(await call('run_cases', { cases: ['frist'] })).toMatch(/^REFUSED .*Did you mean "first"/);
  expect(await call('run_cases', { case: 'first' })).toMatch(/^REFUSED .*Unrecognized key/s);
  expect(await call('run_cases')).toContain('2 passed');
  expect(await call('read_trace', { case: 'first' })).toMatch(/^REFUSED .*Pick one with config: a, b/);
  expect(await call('read_trace', { case: 'first', config: 'b' })).toContain('answer: "right"');
  expect(await call('compare_runs', { base: 'latest' })).toMatch(/^REFUSED Name a second run/);
  expect(await call('compare_runs', { base: 'latest', base_config: 'a' })).toMatch(/^REFUSED .*and new_config/);
  expect(await call('compare_runs', { base: 'latest', base_config: 'a', new_config: 'b' })).not.toMatch(/^REFUSED/);
  folder.write('.casetrace/runs/20200101-000000000-abcd/run.json', '{');
  expect(await call('list_runs')).toMatch(/^\d.*2 passed.*\n.*20200101-000000000-abcd/);
  folder.write('bad.cases.yaml', 'casse: []');
  expect(await call('validate')).toMatch(/^Invalid\.[^]*bad\.cases\.yaml:1:1 error: .*"cases"/);
  expect(await call('run_cases')).toMatch(/^REFUSED Nothing was run/);
});

test.each(['cancels the call', 'goes away'])('when the client %s, the run is closed as cancelled', async (how) => {
  const agent = `export default (request) =>
    request.case === 'quick' ? 'right' : new Promise(() => setInterval(() => {}, 1000));`;
  const folder = project({ 'a.mjs': agent, 's.cases.yaml': suiteOf([caseOf('quick'), caseOf('hangs')]) });
  const { client, call } = await connect(folder);
  const controller = new AbortController();
  const progress = [];
  const options = { signal: controller.signal, onprogress: (each) => progress.push(each) };
  const ended = call('run_cases', {}, options).catch(() => {});
  await expect.poll(() => progress, { timeout: 30_000 }).toEqual([{ progress: 1, total: 2 }]);
  if (how === 'goes away') await client.close();
  else controller.abort();
  await ended;
  await expect.poll(async () => (await folder.json(['show'])).state, { timeout: 30_000 }).toBe('cancelled');
});

test('casetrace.yaml may be named among the paths, as on the command line', async () => {
  const folder = project({
    'a.mjs': 'export default () => "right";',
    's.cases.yaml': suiteOf([caseOf('one')]),
    'casetrace.yaml': 'repeats: 1\n',
  });
  const { call } = await connect(folder);
  const paths = ['casetrace.yaml', 's.cases.yaml'];
  expect(await call('validate', { paths })).toBe('Valid: 1 suite, 1 case.');
  expect(await call('run_cases', { paths })).toContain('1 result: 1 passed');
  folder.write('casetrace.yaml', 'repeats: many\n');
  expect(await call('validate', { paths: ['casetrace.yaml'] })).toMatch(/^Invalid\.\ncasetrace\.yaml:1:/);
});

test('read_trace, review and draft tell apart two suites with one id in the same way', async () => {
  const asking = (query, path) => suiteOf([{ ...caseOf('same'), inputs: { query } }], { target: { module: { path } } });
  const folder = project({
    'a.mjs': 'export default ({ inputs }) => inputs.query;',
    's.cases.yaml': asking('Outer', 'a.mjs'),
    'in/s.cases.yaml': asking('Inner', '../a.mjs'),
    'in/t.cases.yaml': asking('Other', '../a.mjs'),
  });
  const { call } = await connect(folder);
  await call('run_cases');
  const review = (...flags) => folder.json(['review', '--case', 'same', ...flags]);
  const draft = (...flags) => folder.json(['draft', 's.cases.yaml', '--from', 'latest', '--dry-run', ...flags]);

  expect(await call('read_trace', { case: 'same' })).toMatch(/^REFUSED .*3 results. Pick one with suite: .*in\/t/);
  expect((await review()).error).toContain('Pick one with --suite: ');
  expect((await draft()).error).toContain('Pick one with --from-suite: ');
  expect(await call('read_trace', { case: 'same', suite: 's.cases.yaml' })).toContain('answer: "Outer"');
  expect((await review('--suite', 't.cases.yaml')).suite).toBe('in/t.cases.yaml');
  expect((await draft('--from-suite', 'in/s.cases.yaml')).cases[0].inputs).toEqual({ query: 'Inner' });
});
