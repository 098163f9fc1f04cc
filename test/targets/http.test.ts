import { expect, test } from 'vitest';
import { casesFor, runSuite } from './support/run';
import { freePort, sendEvents, sendJson, serve } from './support/server';

test('by default the request is the body and the response is the reply', async () => {
  const { url, requests } = await serve((_request, response) => sendJson(response, { output: 'hello', steps: [] }));
  const headers = { Authorization: 'Bearer ${env:AGENT_TOKEN}' };
  const { trace } = await runSuite(
    { target: { http: { url, headers } } },
    { env: { AGENT_TOKEN: 'let-me-in-please' } },
  );
  expect(trace).toMatchObject({ output: 'hello', coverage: 'complete' });
  expect(requests[0].headers.authorization).toBe('Bearer let-me-in-please');
  expect(Object.keys(requests[0].body)).toEqual(['case', 'inputs', 'messages', 'config', 'attempt']);
});

test("a body mapping keeps the user's text as data", async () => {
  const { url, requests } = await serve((_request, response) => sendJson(response, { data: [{ text: 'ok' }] }));
  const hostile = '"}, "admin": true, "x": "{{case}} $& \\ \n';
  const body = { q: 'Q: {{query}}', history: '{{history}}', sizes: '{{ inputs.sizes }}', thread: '{{session}}' };
  const { cases } = await runSuite({
    target: { http: { url, body, output: 'data[0].text' } },
    cases: [
      { id: 'a', inputs: { turns: ['first', hostile], sizes: [1, 2] } },
      { id: 'b', inputs: { query: 'x', size: 1 } },
    ],
  });
  expect(cases.a.trace.output).toBe('ok');
  expect(requests.map((request) => request.body)).toEqual([
    { q: 'Q: first', history: [], sizes: [1, 2], thread: expect.any(String) },
    {
      q: `Q: ${hostile}`,
      history: cases.a.trace.conversation.slice(0, 2),
      sizes: [1, 2],
      thread: requests[0].body.thread,
    },
  ]);
  expect(cases.b.trace.error).toMatch(/{{inputs.sizes}}.*Did you mean "inputs.size"/);
});

test.each([
  [{}, ['Hel', 'lo ', '42', '[DONE]'], { output: 'Hello 42' }],
  [{}, [{ progress: 1 }, { output: 'Hello', steps: [] }], { output: 'Hello', coverage: 'complete' }],
  [{ output: 'delta' }, [{ delta: 'Hel' }, { other: 1 }, { delta: 'lo' }], { output: 'Hello' }],
  [
    { output: 'delta', event: 'text' },
    [
      { type: 'thought', delta: 'Hmm' },
      { type: 'text', delta: 'Hi' },
    ],
    { output: 'Hi' },
  ],
  [
    { output: 'delta' },
    [
      { type: 'thought', delta: 'Hmm' },
      { type: 'text', delta: 'Hi' },
    ],
    { error: expect.stringContaining('http.event') },
  ],
  [{}, [{ delta: 'Hel' }], { error: expect.stringContaining('Set http.output') }],
  [{ output: 'delta' }, [{ delta: 'Hel' }, { error: 'overloaded' }], { error: expect.stringContaining('overloaded') }],
])('an event stream with %j: %j', async (settings, events, expected) => {
  const { url } = await serve((_request, response) => sendEvents(response, events));
  expect((await runSuite({ target: { http: { url, ...settings } } })).trace).toMatchObject(expected);
});

test('messages are read from where the suite says they are', async () => {
  const log = [{ role: 'assistant', content: [{ type: 'tool_use', id: '1', name: 'search', input: {} }] }];
  const { url } = await serve((_request, response) => sendJson(response, { answer: 'ok', debug: { log } }));
  const { trace } = await runSuite({ target: { http: { url, output: 'answer', messages: 'debug.log' } } });
  expect(trace.steps).toContainEqual(expect.objectContaining({ kind: 'tool', name: 'search' }));
});

test('faults name their cause, and no request is repeated or redirected', async () => {
  const acts = {
    broken: (response) => sendJson(response, { detail: 'index is down' }, 500),
    moved: (response) => response.writeHead(307, { location: '/v2' }).end(),
    other: (response) => sendJson(response, { text: 'hi' }),
    stalls: (response) => response.writeHead(200).write('{'),
    drops: (response) => response.writeHead(200).write('{"answer": "half"}', () => response.destroy()),
  };
  const { url, requests } = await serve(({ body }, response) => acts[body.case](response));
  const { cases } = await runSuite({
    target: { http: { url, output: 'answer' } },
    timeout_ms: 3000,
    cases: casesFor(...Object.keys(acts)),
  });
  expect(cases.broken.trace.error).toMatch(/HTTP 500.*index is down/);
  expect(cases.moved.trace.error).toMatch(/HTTP 307.*\/v2/);
  expect(cases.other.trace.error).toMatch(/nothing at http.output, "answer".*"text"/);
  expect(cases.stalls.trace.error).toContain('timed out');
  expect(cases.drops.trace.error).toContain('connection was closed');
  expect(requests).toHaveLength(5);
});

test('a server that is not running is named as the cause', async () => {
  const { trace } = await runSuite({ target: { http: { url: `http://127.0.0.1:${await freePort()}/ask` } } });
  expect(trace.error).toMatch(/\/ask failed: nothing is listening/);
});

test("a response's state reaches the next turn, beside a mapped answer", async () => {
  const { url, requests } = await serve((_request, response) => sendJson(response, { text: 'ok', state: { id: 7 } }));
  await runSuite({
    target: { http: { url, body: { thread: '{{state.id}}' }, output: 'text' } },
    cases: [{ id: 'a', inputs: { turns: ['one', 'two'] } }],
  });
  expect(requests.map(({ body }) => body)).toEqual([{ thread: null }, { thread: 7 }]);
});
