import { existsSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { isAlive } from '../support/processes';
import { project } from '../support/project';
import { casesFor, commandSource, NODE_AGENT, runSuite } from './support/run';

const runAgent = (body, suite = {}, options = {}) =>
  runSuite({ target: NODE_AGENT, ...suite }, { files: { 'agent.mjs': commandSource(body) }, ...options });
const replying = (reply) => `console.log(JSON.stringify(${reply}));`;

test('the request holds the inputs as typed, and nothing of what is expected', async () => {
  const inputs = { query: '{{x}} ${env:HOME} é😀', sizes: [1, 2] };
  const { trace } = await runAgent(replying('request'), {
    run_matrix: [{ name: 'fast', depth: 2 }],
    cases: [{ id: 'a', inputs, outputs: { checks: [{ contains: 'x' }] }, metadata: { goal: 'g' } }],
  });
  const messages = [{ role: 'user', content: inputs.query }];
  expect(JSON.parse(trace.output)).toEqual({
    case: 'a',
    inputs,
    messages,
    config: { name: 'fast', depth: 2 },
    attempt: 1,
  });
  expect(trace).toMatchObject({ conversation: messages, coverage: 'unknown', latency_ms: expect.any(Number) });
});

test('arguments reach the program as they are, and stdin may go unread', async () => {
  const args = ['two words', '$HOME', '; echo "x"', '*', ''];
  const { trace } = await runSuite(
    {
      target: { command: [...NODE_AGENT.command, ...args] },
      cases: [{ id: 'a', inputs: { query: 'x'.repeat(500_000) } }],
    },
    { files: { 'agent.mjs': replying('process.argv.slice(2)') } },
  );
  expect(JSON.parse(trace.output)).toEqual(args);
});

test("the agent gets the target's variables, and not the editor's way of running Node", async () => {
  const { trace } = await runAgent(
    replying('[process.env.MODE, process.env.ELECTRON_RUN_AS_NODE]'),
    { target: { ...NODE_AGENT, env: { MODE: 'test' } } },
    { env: { ELECTRON_RUN_AS_NODE: '1' } },
  );
  expect(trace.output).toBe('["test",null]');
});

test('a fault names its cause, and the other cases go on', async () => {
  const { cases } = await runAgent(
    `if (request.case === 'crash') throw new Error('no such index');
     if (request.case === 'flood') for (;;) await new Promise((done) => process.stdout.write('x'.repeat(1e6), done));
     if (request.case === 'latin1') process.stdout.write(Buffer.from('café', 'latin1'));
     if (request.case === 'deep') console.log('{"output":' + '['.repeat(1e5) + ']'.repeat(1e5) + '}');
     else if (request.case === 'chatty') console.error('a line of the log\\n'.repeat(200_000) + 'the end');
     if (request.case !== 'deep') console.log('fine');`,
    { cases: casesFor('crash', 'flood', 'latin1', 'deep', 'chatty') },
  );
  expect(cases.crash.trace.error).toMatch(/exited with code 1[^]*no such index/);
  expect(cases.flood.trace.error).toContain('32 MiB');
  expect(cases.latin1.trace.error).toContain('not UTF-8');
  expect(cases.deep.trace.error).toContain('levels deep');
  expect(cases.chatty.trace.output).toBe('fine');
  expect(cases.chatty.log).toMatch(/^…\na line of the log\n[^]*the end\n$/);
  expect(cases.chatty.log.length).toBeLessThan(300_000);
});

test('a command written as one string is not split, and the error says so', async () => {
  const { trace, status } = await runSuite({ target: { command: ['node agent.mjs'] } });
  expect(status).toBe('error');
  expect(trace.error).toMatch(/"node agent.mjs" was not found.*never split/);
});

describe('what a reply says about the trajectory', () => {
  const call = (id, name) => ({
    role: 'assistant',
    content: null,
    tool_calls: [{ id, type: 'function', function: { name, arguments: '{"a":1}' } }],
  });
  const result = (id) => ({ role: 'tool', tool_call_id: id, content: 'found' });
  const toolsOf = (trace) => trace.steps.filter(({ kind }) => kind === 'tool');

  test('messages, steps and totals are read, and what is malformed is an error', async () => {
    const replies = {
      empty: { steps: [] },
      nulls: { steps: null, messages: null, usage: null, cost_usd: null },
      messages: {
        messages: [call('1', 'search'), result('1')],
        usage: { prompt_tokens: 9, completion_tokens: 2 },
        cost_usd: 0.5,
      },
      steps: { steps: [3, 4].map((input_tokens) => ({ kind: 'llm', name: 'm', usage: { input_tokens } })) },
      badSteps: { steps: 'search' },
      badMessages: { messages: [{ speaker: 'bot', did: 'search' }] },
      badCost: { cost_usd: 'cheap' },
    };
    const { cases } = await runAgent(replying(`{ output: 'ok', ...${JSON.stringify(replies)}[request.case] }`), {
      cases: casesFor(...Object.keys(replies)),
    });
    expect(cases.empty.trace).toMatchObject({ coverage: 'complete', steps: [] });
    expect(cases.nulls.trace).toMatchObject({ coverage: 'unknown', output: 'ok' });
    expect(cases.messages.trace).toMatchObject({ usage: { input_tokens: 9, output_tokens: 2 }, cost_usd: 0.5 });
    expect(toolsOf(cases.messages.trace)).toMatchObject([{ name: 'search', input: { a: 1 }, output: 'found' }]);
    expect(cases.steps.trace.usage).toEqual({ input_tokens: 7 });
    expect(cases.badSteps.trace.error).toContain('steps');
    expect(cases.badMessages.trace.error).toContain('messages');
    expect(cases.badCost.trace.error).toContain('cost_usd');
  });

  test('turns make one trace, and a history that the agent repeats is counted once', async () => {
    const { trace } = await runAgent(
      `const messages = request.messages.flatMap((said, n) =>
         said.role === 'user' ? [said, ...${JSON.stringify([call('1', 'search'), result('1')])}] : [said]);
       ${replying("{ output: 'heard ' + request.messages.length, messages, usage: { input_tokens: 5 } }")}`,
      { cases: [{ id: 'a', inputs: { turns: ['yes', 'yes', 'more'] } }] },
    );
    expect(trace.conversation.map(({ content }) => content)).toEqual(['yes', 'heard 1', 'yes', 'heard 3', 'more']);
    expect(trace).toMatchObject({ output: 'heard 5', coverage: 'complete', usage: { input_tokens: 15 } });
    expect(toolsOf(trace).map(({ turn }) => turn)).toEqual([1, 2, 3]);
    expect(trace.steps.map(({ id }) => id)).toEqual(trace.steps.map((_step, index) => index + 1));
  });

  test('a turn that reports nothing makes the whole partial, and one that fails ends it', async () => {
    const { cases } = await runAgent(
      `const said = request.messages.at(-1).content;
       if (said === 'crash') process.exit(3);
       ${replying("said === 'quiet' ? { output: 'x' } : { output: 'x', steps: [], usage: { input_tokens: 1 } }")}`,
      { cases: ['quiet', 'crash'].map((id) => ({ id, inputs: { turns: ['one', id, 'three'] } })) },
    );
    expect(cases.quiet.trace).toMatchObject({ coverage: 'partial', coverage_note: expect.stringMatching(/^Turn 2/) });
    expect(cases.quiet.trace.usage).toBeUndefined();
    expect(cases.crash.trace).toMatchObject({ output: null, error: 'Turn 2 of 3: The agent exited with code 3.' });
  });
});

describe.skipIf(process.platform === 'win32')('nothing is left running', () => {
  /** Starts a child that ignores SIGTERM, holds the pipes, and ends by itself within a minute whatever happens. */
  const parent = (then, detached = false) => `
    import { spawn } from 'node:child_process';
    import { once } from 'node:events';
    import { renameSync, writeFileSync } from 'node:fs';
    process.on('SIGTERM', () => {});
    const stubborn = "process.on('SIGTERM', () => {}); setTimeout(() => {}, 60000); process.send('ready')";
    const child = spawn(process.execPath, ['-e', stubborn], { detached: ${detached}, stdio: [0, 1, 2, 'ipc'] });
    await once(child, 'message');
    writeFileSync('draft', JSON.stringify([process.pid, child.pid]));
    renameSync('draft', 'pids');
    ${then}`;
  const expectGone = (home) =>
    vi.waitFor(() => expect(JSON.parse(home.read('pids')).filter(isAlive)).toEqual([]), 10_000);

  test('after a timeout, even a child in a group of its own', async () => {
    const files = { 'agent.mjs': parent("console.error('still thinking');", true) };
    const { trace, home } = await runSuite({ target: NODE_AGENT, timeout_ms: 5000 }, { files });
    expect(trace.error).toMatch(/timed out after 5.0 s[^]*still thinking/);
    await expectGone(home);
  });

  test('after an answer, though a child holds the pipes', async () => {
    const files = { 'agent.mjs': parent("console.log('done'); process.exit();") };
    const { trace, home } = await runSuite({ target: NODE_AGENT }, { files });
    expect(trace.output).toBe('done');
    await expectGone(home);
  });

  test.each(['SIGINT', 'SIGKILL'])('after the runner gets %s', async (signal) => {
    const home = project({
      'a.cases.yaml': JSON.stringify({ target: NODE_AGENT, cases: casesFor('a') }),
      'agent.mjs': parent(''),
    });
    const runner = home.cli(['run']);
    await vi.waitFor(() => expect(existsSync(home.path('pids'))).toBe(true), 30_000);
    expect(JSON.parse(home.read('pids')).filter(isAlive)).toHaveLength(2);
    runner.kill(signal);
    await runner;
    await expectGone(home);
  });
});
