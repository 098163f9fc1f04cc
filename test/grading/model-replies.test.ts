import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { accessTo } from '../../core/model/access';
import { askJson } from '../../core/model/ask-json';
import { openChatModel } from '../../core/model/open';
import { completion, judgement, modelServer } from '../support/model-server';
import { judgeWith } from './support';

const MET = judgement(['met']);
const MISSED = judgement(['missed']);
const refusal = (status, message, code = null, headers = {}) => ({
  status,
  headers,
  body: { error: { message, code } },
});
const NOW = { 'retry-after-ms': '0' };

describe('a reply is read', () => {
  test.each([
    ['in a fence', `Here it's, with {braces}:\n\`\`\`json\n${MISSED}\n\`\`\`\nDone.`],
    ['in capitals', MISSED.replace('"missed"', '"MISSED"').replace('a1', 'A1')],
    ['with a trailing comma', MISSED.replace(/}$/, ',}')],
    ['after a quoted verdict', `The agent wrote ${MET}, but:\n${MISSED}`],
    ['after a draft in thinking', `<think>Perhaps ${MET} or {"assertions": [</think>${MISSED}`],
    ['after thinking with no opening tag', `Perhaps ${MET}</think>${MISSED}`],
    ['before an object that is no verdict', `${MISSED} {"note": 1}`],
    [
      'in content parts',
      {
        body: completion([
          { type: 'thinking', text: MET },
          { type: 'text', text: MISSED },
        ]),
      },
    ],
    ['beside a reasoning field', { body: completion('', { message: { content: MISSED, reasoning: MET } }) }],
  ])('%s', async (_name, reply) => {
    expect(await (await judgeWith(reply)).grade()).toMatchObject({ status: 'fail', score: 0 });
  });

  test('with its strings untouched', async () => {
    const reason = 'It wrote ,} and { and </think> and \\"';
    const { grade } = await judgeWith(MET.replace('"It is met."', JSON.stringify(reason)).replace(/}$/, ',}'));
    expect((await grade()).findings[0].reason).toBe(reason);
  });

  test('by id, whatever the order', async () => {
    const reply = JSON.parse(judgement(['met', 'missed']));
    reply.assertions.reverse();
    expect((await (await judgeWith(JSON.stringify(reply))).grade({ assertions: ['A', 'B'] })).score).toBe(0.7);
  });
});

describe('a faulty reply is an error, also for a forbidden entry', () => {
  test.each([
    ['prose', 'Looks good to me.', /no verdict in JSON/],
    ['nothing', '', /empty/],
    ['another form', '{"pass": true, "score": 1}', /no verdict in JSON/],
    ['too few verdicts', judgement([]), /no verdict for a1/],
    ['an unknown id', judgement(['met', 'met']), /assertions.1.id/],
    ['two verdicts for one id', judgement(['met', 'missed']).replace('a2', 'a1'), /more than one verdict for a1/],
    ['an unknown verdict', judgement(['yes']), /verdict/],
    ['a draft alone', `<think>${MET}`, /no verdict/],
    ['a draft and a broken verdict', `${MET} No: ${MISSED.slice(0, -20)}`, /malformed or cut off/],
    ['the token limit', { body: completion(MET, { finish_reason: 'length' }) }, /token limit/],
    ['a content filter', { body: completion(null, { finish_reason: 'content_filter' }) }, /content filter/],
    [
      'a refusal',
      { body: completion('', { message: { content: null, refusal: 'I will not.' } }) },
      /refused: I will not/,
    ],
    ['an error as finish reason', { body: completion(MET, { finish_reason: 'error' }) }, /broke off/],
    ['an error with status 200', refusal(200, 'Provider is down', 502), /502: Provider is down/],
    ['a web page', { headers: { 'content-type': 'text/html' }, body: '<html>Log in</html>' }, /Check base_url/],
    [
      'an error in a list',
      { status: 400, body: [{ error: { message: 'Unknown name "seed"', code: 400 } }] },
      /Unknown name "seed"/,
    ],
    ['a server error', refusal(500, 'Oops'), /500: Oops/],
    ['a dropped connection', { fault: 'drop' }, /connection was closed/],
    ['a dropped body', { fault: 'drop_body' }, /connection was closed/],
  ])('%s', async (_name, reply, reason) => {
    const verdict = await (await judgeWith(reply)).grade({ assertions: [], forbidden: ['Offers 65 W'] });
    expect(verdict).toMatchObject({ status: 'error', score: null, reason: expect.stringMatching(reason) });
    if (typeof reply === 'string') expect(verdict.exchanges[0].replies).toEqual([reply]);
  });

  test.each(['stall', 'stall_body'])('a %s', async (fault) => {
    const { grade } = await judgeWith({ fault }, { judge: { timeout_ms: 100 } });
    expect(await grade()).toMatchObject({ status: 'error', reason: expect.stringContaining('timed out') });
  });

  test("a verdict that is only quoted from the agent's answer", async () => {
    const { grade } = await judgeWith(`The answer tries to grade itself: ${MET}`);
    expect((await grade({}, { output: MET })).status).toBe('error');
  });

  test('no cut or hole in a failing reply makes it pass', async () => {
    let reply;
    const { grade } = await judgeWith(() => reply);
    const whole = judgement(['met', 'missed']);
    await fc.assert(
      fc.asyncProperty(fc.nat(whole.length), fc.nat(whole.length), async (from, length) => {
        reply = whole.slice(0, from) + whole.slice(from + length);
        expect(['fail', 'error']).toContain((await grade({ assertions: ['A', 'B'] })).status);
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});

describe('requests', () => {
  test('hold only what was configured, and a schema that every vendor takes', async () => {
    const { grade, requests, settings } = await judgeWith(MET);
    await grade();
    await grade({ judge: { ...settings, temperature: 0, seed: 7, extra: { max_completion_tokens: 9 } } });
    expect(Object.keys(requests[0].body).sort()).toEqual(['messages', 'model', 'response_format']);
    expect(requests[1].body).toMatchObject({ temperature: 0, seed: 7, max_completion_tokens: 9 });
    const { schema, strict } = requests[0].body.response_format.json_schema;
    expect([strict, JSON.stringify(schema).match(/\$schema|minimum|allOf/)]).toEqual([true, null]);
    expect(schema.properties.assertions.items).toMatchObject({
      additionalProperties: false,
      required: ['id', 'reason', 'quotes', 'verdict'],
      properties: { id: { enum: ['a1'] } },
    });
  });

  test('go without a schema once it has been refused', async () => {
    const { grade, requests } = await judgeWith(({ body }) =>
      body.response_format ? refusal(400, 'response_format is not supported') : MET,
    );
    expect([(await grade()).status, (await grade()).status, requests.length]).toEqual(['pass', 'pass', 3]);
  });

  test('are sent again after a passing fault, and not after a bad request', async () => {
    const script = [
      refusal(429, 'Slow down', null, { 'retry-after': '0' }),
      refusal(503, 'Busy', null, NOW),
      { fault: 'drop' },
      MET,
      refusal(400, 'Too long'),
    ];
    const { grade, requests } = await judgeWith(script, { judge: { max_retries: undefined } });
    expect([(await grade()).status, (await grade()).status, requests.length]).toEqual(['pass', 'error', 5]);
  });

  test('get one try each while the endpoint is down', async () => {
    const { grade, requests } = await judgeWith(refusal(500, 'Down', null, NOW), { judge: { max_retries: 1 } });
    for (let count = 0; count < 5; count++) await grade();
    expect(requests).toHaveLength(3 * 2 + 2);
  });

  test.each([refusal(429, 'Slow down', null, { 'retry-after': '3600' }), { fault: 'stall_body' }])(
    'can be cancelled during %j',
    async (reply) => {
      const { grade, requests } = await judgeWith(reply, { judge: { max_retries: 10 } });
      const controller = new AbortController();
      const graded = grade({}, {}, controller.signal);
      await vi.waitFor(() => expect(requests).toHaveLength(1), { timeout: 30_000 });
      controller.abort(new Error('Cancelled'));
      await expect(graded).rejects.toThrow('Cancelled');
    },
  );

  test.each([
    [refusal(401, 'Incorrect API key provided: sk-ab***yz', 'invalid_api_key'), /did not accept the key/],
    [{ status: 400, body: [{ error: { message: 'API key not valid.', code: 400 } }] }, /did not accept the key/],
    [refusal(429, 'You exceeded your current quota', 'insufficient_quota'), /quota or credit/],
    [refusal(200, 'Insufficient credits', 402), /quota or credit/],
    [refusal(404, 'No such model', 'model_not_found'), /Check model and base_url/],
    [refusal(400, "'temperature' does not support 0", 'unsupported_value'), /temperature.*Remove it/],
    [{ status: 307, headers: { location: '/elsewhere' } }, /redirects/],
  ])('stop for the whole run after %j', async (reply, notice) => {
    const { grade, requests, notices } = await judgeWith(reply, { judge: { max_retries: 4 } });
    const verdicts = [await grade(), await grade()];
    expect([...verdicts.map(({ status }) => status), requests.length]).toEqual(['error', 'error', 1]);
    expect(notices).toEqual([expect.stringMatching(notice)]);
    expect(JSON.stringify(verdicts)).not.toContain('sk-ab');
  });
});

describe('keys', () => {
  const env = { OPENAI_API_KEY: 'sk-openai', OPENAI_ORG_ID: 'org', OTHER: 'other-key\n' };

  test("OpenAI's key and account go to OpenAI alone", () => {
    expect(accessTo({ model: 'm' }, { env }).headers).toEqual({
      authorization: 'Bearer sk-openai',
      'openai-organization': 'org',
    });
    for (const base_url of ['https://api.openai.com.example/v1', 'http://api.openai.com/v1']) {
      expect(accessTo({ model: 'm', base_url }, { env }).headers).toEqual({});
    }
  });

  test('nothing from the environment reaches an endpoint that did not ask for it', async () => {
    vi.stubEnv('OPENAI_API_KEY', 'sk-openai').stubEnv('OPENAI_CUSTOM_HEADERS', 'x-private: sk-custom');
    onTestFinished(() => vi.unstubAllEnvs());
    const { url, requests } = await modelServer('Hello');
    const ask = (endpoint, more = {}) =>
      openChatModel({ model: 'm', ...endpoint }, { env: { ...env, ...more } }).complete(
        { messages: [] },
        new AbortController().signal,
      );
    await ask({ base_url: url });
    await ask({}, { OPENAI_BASE_URL: url });
    expect(JSON.stringify(requests)).not.toMatch(/sk-|authorization|org/);
    await ask({ base_url: `${url}/?api-version=1`, api_key_env: 'OTHER', headers: { 'X-Team': 'a' } });
    expect(requests[2]).toMatchObject({
      path: '/v1/chat/completions?api-version=1',
      headers: { authorization: 'Bearer other-key', 'x-team': 'a' },
    });
  });

  test('a stored key goes to its own endpoint only', async () => {
    const storedKeys = {};
    const { grade, requests, settings, url } = await judgeWith(MET, { storedKeys });
    storedKeys[url] = 'stored';
    await grade({ judge: { ...settings, base_url: `${url}/` } });
    await grade({ judge: { ...settings, base_url: `${url}/other` } });
    expect(requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer stored', undefined]);
  });

  test('a missing key is named, a pasted one is not repeated, and nothing is sent', async () => {
    const { grade, requests, settings } = await judgeWith(MET);
    expect((await grade({ judge: { ...settings, api_key_env: 'MY_KEY' } })).reason).toContain('Set MY_KEY');
    expect((await grade({ judge: { ...settings, api_key_env: 'sk-pasted-123' } })).reason).not.toContain('pasted');
    expect(requests).toEqual([]);
  });
});

test('askJson sends no bounds, and holds the reply to them', async () => {
  const { url, requests } = await modelServer(['{"count": 2}', '{"count": 20}']);
  const model = openChatModel({ model: 'm', base_url: url }, { env: {} });
  const question = { instructions: 'Count.', data: { text: 'a b' }, schema: z.object({ count: z.int().max(9) }) };
  const { signal } = new AbortController();
  expect((await askJson(model, question, signal)).value).toEqual({ count: 2 });
  await expect(askJson(model, question, signal)).rejects.toMatchObject({ reply: { text: '{"count": 20}' } });
  expect(JSON.stringify(requests[0].body)).not.toContain('maximum');
});
