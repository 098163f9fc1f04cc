import { expect, test } from 'vitest';
import { completion, modelServer } from '../support/model-server';
import { runSuite } from './support/run';
import { sendJson, serve } from './support/server';

const echoModel = () =>
  serve(({ body }, response) =>
    sendJson(response, {
      choices: [
        {
          message: { role: 'assistant', content: `${body.model} heard ${body.messages.length}` },
          finish_reason: 'stop',
        },
      ],
      usage: { prompt_tokens: 10, completion_tokens: 2 },
    }),
  );

test('a conversation with a bare model has a complete trajectory', async () => {
  const { url } = await echoModel();
  const { trace, status } = await runSuite({
    target: { chat: { model: 'small', base_url: url, system: 'Be brief.' } },
    cases: [
      { id: 'a', inputs: { turns: ['one', 'two'] }, outputs: { checks: [{ max_tool_calls: 0 }, { max_tokens: 24 }] } },
    ],
  });
  expect(status).toBe('pass');
  expect(trace.conversation.map(({ content }) => content)).toEqual(['Be brief.', 'one', 'small heard 2', 'two']);
  expect(trace).toMatchObject({ output: 'small heard 4', usage: { input_tokens: 20, output_tokens: 4 } });
  expect(trace.steps).toMatchObject([1, 2].map((turn) => ({ kind: 'llm', model: 'small', turn })));
});

test("a matrix entry's settings reach the model, and the key stays with its endpoint", async () => {
  const [home, away] = await Promise.all([echoModel(), echoModel()]);
  await runSuite(
    {
      target: { chat: { model: 'small', base_url: home.url, api_key_env: 'HOME_KEY' } },
      run_matrix: [
        { name: 'tuned', model: 'large', temperature: 0.5, reasoning_effort: 'low', note: 'ours' },
        { name: 'away', base_url: away.url },
      ],
    },
    { env: { HOME_KEY: 'key-for-home-only' } },
  );
  expect(home.requests).toHaveLength(1);
  expect(home.requests[0].body).toEqual({
    model: 'large',
    temperature: 0.5,
    reasoning_effort: 'low',
    messages: expect.any(Array),
  });
  expect(home.requests[0].headers.authorization).toContain('key-for-home-only');
  expect(JSON.stringify(away.requests[0].headers)).not.toContain('key-for-home-only');
});

test('a model that stalls times out', async () => {
  const { url } = await serve(() => {});
  const { trace } = await runSuite({ target: { chat: { model: 'small', base_url: url } }, timeout_ms: 300 });
  expect(trace.error).toContain('timed out');
});

test("a model's refusal is its answer, and the wait after a rate limit is not its latency", async () => {
  const refusal = completion(null, { message: { content: null, refusal: 'I will not.' } });
  const refusing = await modelServer({ body: refusal });
  expect((await runSuite({ target: { chat: { model: 'm', base_url: refusing.url } } })).trace.output).toBe(
    'I will not.',
  );

  const arrivals = [];
  const busy = await modelServer(() =>
    arrivals.push(performance.now()) > 1 ? 'Hello' : { status: 429, headers: { 'retry-after': '2' } },
  );
  const { trace } = await runSuite({ target: { chat: { model: 'm', base_url: busy.url } } });
  expect(trace.latency_ms).toBeLessThan(arrivals[1] - arrivals[0]);
});
