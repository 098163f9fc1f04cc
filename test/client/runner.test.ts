import { fork } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { RunnerProcess } from '../../client/runner/process';
import { Store } from '../../core/store/store';
import { isAlive } from '../support/processes';
import { project, REPOSITORY } from '../support/project';
import { callsIn, SHOP_AGENT, SHOP_TARGET, waitingProcesses } from '../support/shop-agent';

const RUNNER = join(REPOSITORY, 'dist/runner.mjs');
const PATIENCE = { timeout: 30_000 };
const LENT = { kind: 'editor', vendor: 'test', id: 'judge-1', name: 'Judge One' };

const caseOf = (id, query, outputs) => `- { id: ${id}, inputs: { query: ${query} }, outputs: ${outputs} }\n`;
const expecting = (id, query, text) => caseOf(id, query, `{ checks: [{ contains: ${text} }] }`);
const shopWith = (cases) =>
  project({ 'agent.mjs': SHOP_AGENT, 'casetrace.yaml': SHOP_TARGET, 'shop.cases.yaml': cases });
const jobFor = (shop, kind = 'run', selection = {}) => ({ kind, files: [shop.path('shop.cases.yaml')], selection });

function start(shop, job, { onMessage = () => {}, ...settings } = {}) {
  const runner = new RunnerProcess(RUNNER, { onMessage: (message) => onMessage(message, runner), onOutput() {} });
  onTestFinished(() => runner.cancel());
  runner.send({ type: 'start', job, root: shop.root, overlay: {}, ...settings });
  return runner;
}

async function resultsOf(shop, runner) {
  const ending = await runner.ended;
  expect(ending).toMatchObject({ type: 'done' });
  return ending.outcome.runs.flatMap((run) => new Store(shop.root).read(run).results);
}
const statuses = (results) => Object.fromEntries(results.map((result) => [result.case, result.status]));

test('unsaved text is what runs, in the suite and in casetrace.yaml', async () => {
  const shop = shopWith(expecting('saved', 'price', 'price'));
  const overlay = {
    [shop.path('shop.cases.yaml')]: expecting('unsaved', 'price', 'fast'),
    [shop.path('casetrace.yaml')]: `${SHOP_TARGET}run_matrix: [{ name: fast }]\n`,
  };
  expect(statuses(await resultsOf(shop, start(shop, jobFor(shop), { overlay })))).toEqual({ unsaved: 'pass' });
});

test('an invalid suite runs nothing, and says where and why', async () => {
  const shop = shopWith(`${expecting('good', 'price', 'price')}- id: bad\n  inputs: { query: x }\n  outptus: {}\n`);
  expect(await start(shop, jobFor(shop)).ended).toMatchObject({
    type: 'invalid',
    problems: [{ file: 'shop.cases.yaml', line: 4, column: 3, message: expect.stringContaining('outputs') }],
  });
  expect(callsIn(shop.root)).toEqual([]);
});

test("re-grading takes each case's latest trace from whichever run holds it, and calls no agent", async () => {
  const shop = shopWith(expecting('a', 'price', 'stock') + expecting('b', 'stock', 'stock'));
  for (const id of ['a', 'b']) await shop.cli(['run', '--case', id]);
  shop.write(
    'shop.cases.yaml',
    expecting('a', 'price', 'price') + expecting('b', 'stock', 'price') + expecting('c', 'x', 'x'),
  );
  const notices = [];
  const onMessage = ({ event }) => event.type === 'notice' && notices.push(event.message);
  const results = await resultsOf(shop, start(shop, jobFor(shop, 'regrade'), { onMessage }));
  expect(statuses(results)).toEqual({ a: 'pass', b: 'fail' });
  expect(notices).toEqual(['Left out 1 result with no stored trace, such as c.']);
  expect(callsIn(shop.root)).toEqual(['a', 'b']);
});

test('cancelling leaves no process, and the run can be resumed', async () => {
  const shop = shopWith(expecting('quick', 'price', 'price') + expecting('slow', 'wait', 'wait'));
  const runner = start(shop, jobFor(shop), { concurrency: 1 });
  const pids = await vi.waitFor(() => waitingProcesses(shop.root), PATIENCE);
  runner.cancel();
  await runner.ended;
  await expect.poll(() => pids.filter(isAlive), PATIENCE).toEqual([]);
  const { header, state } = new Store(shop.root).info('latest');
  expect(state).toBe('cancelled');

  shop.write('go', '');
  const resumed = await resultsOf(shop, start(shop, { kind: 'resume', run: header.id }));
  expect(statuses(resumed)).toEqual({ quick: 'pass', slow: 'pass' });
  expect(callsIn(shop.root)).toEqual(['quick', 'slow', 'slow']);
});

test('a runner whose editor has gone ends its agents and closes its run', async () => {
  const shop = shopWith(expecting('slow', 'wait', 'wait'));
  const child = fork(RUNNER, { execArgv: [] });
  child.send({ type: 'start', job: jobFor(shop), root: shop.root, overlay: {} });
  const pids = await vi.waitFor(() => waitingProcesses(shop.root), PATIENCE);
  child.disconnect();
  await expect.poll(() => pids.filter(isAlive), PATIENCE).toEqual([]);
  expect(new Store(shop.root).info('latest').state).toBe('cancelled');
});

test('a runner that is killed is a fault, not a finished run, and its agents end with it', async () => {
  const shop = shopWith(expecting('slow', 'wait', 'wait'));
  const runner = start(shop, jobFor(shop));
  const pids = await vi.waitFor(() => waitingProcesses(shop.root), PATIENCE);
  process.kill(pids[0], 'SIGKILL');
  expect(await runner.ended).toMatchObject({ type: 'fault', message: expect.stringContaining('The runner stopped') });
  await expect.poll(() => pids.filter(isAlive), PATIENCE).toEqual([]);
});

test('a stored run cannot lead to a suite outside the project', async () => {
  const [shop, other] = [shopWith(''), shopWith(expecting('a', 'price', 'price'))];
  const { run } = await shop.json(['run', other.path('shop.cases.yaml')]);
  const ending = await start(shop, { kind: 'regradeRun', run }).ended;
  expect(ending).toEqual({ type: 'fault', message: expect.stringContaining('outside this project') });
});

test('a job that does not fit the protocol is not attempted', async () => {
  const shop = shopWith(expecting('a', 'price', 'price'));
  expect(await start(shop, { ...jobFor(shop), selection: { results: 'a' } }).ended).toMatchObject({ type: 'fault' });
  expect(callsIn(shop.root)).toEqual([]);
});

test("a model of the editor's judges through the relay", async () => {
  const shop = shopWith(caseOf('a', 'price', '{ assertions: [Repeats the question] }'));
  const assertions = [{ id: 'a1', reason: 'It does.', quotes: ['price'], verdict: 'met' }];
  const text = JSON.stringify({ assertions, fabrication: false, alternative: false });
  const prompts = [];
  const onMessage = ({ type, id, messages }, runner) => {
    if (type !== 'chat') return;
    prompts.push(JSON.stringify(messages));
    runner.send({ type: 'chatReply', id, text });
  };
  expect(statuses(await resultsOf(shop, start(shop, jobFor(shop), { judge: LENT, onMessage })))).toEqual({ a: 'pass' });
  expect(prompts[0]).toContain('Repeats the question');
});

test("a refusal by the editor's model is an error for every case, and it is not asked again", async () => {
  const shop = shopWith(['a', 'b', 'c'].map((id) => caseOf(id, id, '{ assertions: [Is polite] }')).join(''));
  const asked = new Set();
  const onMessage = ({ type, id, messages }, runner) => {
    if (type !== 'chat') return;
    asked.add(JSON.stringify(messages));
    runner.send({ type: 'chatFault', id, message: 'Consent was refused.', lasting: true });
  };
  const results = await resultsOf(shop, start(shop, jobFor(shop), { judge: LENT, concurrency: 1, onMessage }));
  expect(statuses(results)).toEqual({ a: 'error', b: 'error', c: 'error' });
  expect(results[2].shown.verdicts[0].reason).toContain('Consent was refused.');
  expect(asked.size).toBe(1);
});
