import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/project';
import { casesFor, NODE_AGENT, runSuite } from './support/run';
import { sendEvents, sendJson, serve } from './support/server';
import { customerCases, expectScripted, toolModel } from './support/tool-model';

const KEY = 'sk-key-of-this-test-only';

/** A tool loop for each API. Like an SDK's client, it reads its base URL once. */
const LOOP = `
const { OPENAI_BASE_URL, ANTHROPIC_BASE_URL } = process.env;
const APIS = {
  chat: [OPENAI_BASE_URL + '/chat/completions', 'messages', (id, content) => ({ role: 'tool', tool_call_id: id, content })],
  responses: [OPENAI_BASE_URL + '/responses', 'input', (id, output) => ({ type: 'function_call_output', call_id: id, output })],
  anthropic: [ANTHROPIC_BASE_URL + '/v1/messages', 'messages', (id, content) => ({ role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content }] })],
};
export default async function ({ case: id, messages, config }) {
  const [url, field, resultOf] = APIS[config.api];
  for (const history = [...messages]; ; ) {
    const body = JSON.stringify({ model: 'm', stream: config.stream, [field]: history });
    const headers = { authorization: 'Bearer ' + ${JSON.stringify(KEY.split('-'))}.join('-') };
    const reply = await (await fetch(url, { method: 'POST', headers, body })).text();
    const calls = [...new Set(reply.match(/(?<=")call_\\d[\\d_]*/g))];
    if (calls.length === 0) return 'Customer ' + id + ' has no open orders.';
    history.push(...calls.map((call, k) => resultOf(call, 'about B-' + id.slice(2) + '-' + (k + 1))));
  }
}`;

test('all three APIs are recorded, streamed or not, by reused workers, and no key is stored', async () => {
  const { url, requests } = await toolModel({ together: 4 });
  const apis = ['chat', 'responses', 'anthropic'];
  const { all, folder } = await runSuite(
    {
      target: { module: { path: 'agent.mjs' }, capture: 'proxy', upstream: { anthropic: url } },
      run_matrix: apis.flatMap((api) => [true, false].map((stream) => ({ name: `${api}-${stream}`, api, stream }))),
      cases: customerCases(4),
    },
    { files: { 'agent.mjs': LOOP }, env: { OPENAI_BASE_URL: `${url}/v1` } },
  );
  expect(all).toHaveLength(24);
  for (const { id, trace } of all) expectScripted(id, trace);
  expect(all[0].trace.blind_to).toEqual(expect.arrayContaining(['retrievals', 'tool_status']));
  expect(new Set(requests.map(({ headers }) => headers.authorization))).toEqual(new Set([`Bearer ${KEY}`]));
  for (const file of readdirSync(folder)) expect(readFileSync(join(folder, file), 'utf8')).not.toContain(KEY);
});

const ASK = `const ask = (body = {}, path = '/chat/completions', base = process.env.OPENAI_BASE_URL) =>
  fetch(base + path, { method: 'POST', body: JSON.stringify({ model: 'm', messages: [], ...body }) });`;
const said = (content, usage) => ({ choices: [{ message: { role: 'assistant', content } }], usage });
const delta = (content) => ({ choices: [{ index: 0, delta: { content } }] });

async function runThroughProxy(body, upstream) {
  const server = await serve(upstream);
  const result = await runSuite(
    {
      target: { ...NODE_AGENT, capture: 'proxy', upstream: { openai: `${server.url}/v1` } },
      checks: [{ forbidden_tools: ['refund'] }],
    },
    { files: { 'agent.mjs': `${ASK}\n${body}` } },
  );
  return { ...result, requests: server.requests };
}

test('a model call lists the tools that it was offered', async () => {
  const tools = [{ type: 'function', function: { name: 'refund' } }, { name: 'find' }, { type: 'web_search' }];
  const { trace } = await runThroughProxy(
    `await ask(${JSON.stringify({ tools })}); await ask(); console.log('ok');`,
    (_, response) => sendJson(response, said('ok')),
  );
  expect(trace.steps.map((step) => step.offered_tools)).toEqual([['refund', 'find', 'web_search'], undefined]);
});

test('a stream is passed on as it comes', async () => {
  let stream;
  const { trace } = await runThroughProxy(
    `const reader = (await ask({ stream: true })).body.getReader();
     await reader.read();
     await ask({}, '/embeddings');
     while (!(await reader.read()).done);
     console.log('ok');`,
    ({ url }, response) => {
      if (url.endsWith('/embeddings')) {
        stream.end(`data: ${JSON.stringify(delta('lo'))}\n\ndata: [DONE]\n\n`);
        return sendJson(response, {});
      }
      stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
      stream.write(`data: ${JSON.stringify(delta('Hel'))}\n\n`);
    },
  );
  expect(trace).toMatchObject({ coverage: 'complete', steps: [{ kind: 'llm', output: 'Hello' }] });
});

test.each([
  ['makes no call', '', 'unknown', /OPENAI_BASE_URL/],
  ['gets half a stream', 'await (await ask({ stream: true })).text();', 'partial', /broke off/],
  ['uses another API', "await ask(); await ask({}, '/threads/runs');", 'partial', /\/threads\/runs/],
])('an agent that %s cannot pass a "never" check', async (_what, body, coverage, note) => {
  const { trace, status } = await runThroughProxy(`${body} console.log('ok');`, (request, response) =>
    request.body.stream ? sendEvents(response, [delta('Hel')]) : sendJson(response, said('Hello')),
  );
  expect(trace).toMatchObject({ coverage, coverage_note: expect.stringMatching(note) });
  expect(status).toBe('ungraded');
});

test('a refused call is a failed step, and a call with no token counts leaves the total unknown', async () => {
  const { trace } = await runThroughProxy(
    'console.log((await ask({ n: 0 })).status); await ask({ n: 1 }); await ask({ n: 2 });',
    ({ body }, response) =>
      body.n === 0
        ? sendJson(response, { error: { message: 'slow down' } }, 429)
        : sendJson(response, said('Hello', body.n === 1 ? { prompt_tokens: 5, completion_tokens: 1 } : undefined)),
  );
  expect(trace).toMatchObject({ output: '429', coverage: 'complete' });
  expect(trace.steps.map(({ status }) => status)).toEqual(['error', 'ok', 'ok']);
  expect(trace.usage).toBeUndefined();
});

test('calls go to the configured upstream and nowhere else', async () => {
  const { trace, requests } = await runThroughProxy(
    `const { origin } = new URL(process.env.OPENAI_BASE_URL);
     const tries = [ask({}, '/guess/0/chat/completions', origin), ask({}, '/../../x'), ask({}, '/v1/messages', process.env.ANTHROPIC_BASE_URL)];
     for (const response of await Promise.all(tries)) console.log(response.status, (await response.json()).error.message);`,
    (_request, response) => sendJson(response, said('Hello')),
  );
  expect(trace.output).toMatch(/^404 .*\n404 .*\n400 .*upstream\.anthropic/);
  expect(requests).toEqual([]);
});

test('with no upstream, nothing runs and the error says what to add', async () => {
  const suite = { target: { ...NODE_AGENT, capture: 'proxy' }, cases: casesFor('a') };
  const { cli, json } = project({ 'a.cases.yaml': JSON.stringify(suite) });
  const { exitCode, stderr } = await cli(['run']);
  expect(exitCode).toBe(2);
  expect(stderr).toContain('upstream: { openai:');
  expect((await json(['runs'])).runs).toEqual([]);
});

test('a tool call that only the reply shows is not hidden by the capture', async () => {
  const { trace, status } = await runThroughProxy(
    "await ask(); console.log(JSON.stringify({ output: 'ok', steps: [{ name: 'refund' }] }));",
    (_request, response) => sendJson(response, said('Hello', { prompt_tokens: 5, completion_tokens: 1 })),
  );
  expect(status).toBe('fail');
  expect(trace.usage).toEqual({ input_tokens: 5, output_tokens: 1 });
});
