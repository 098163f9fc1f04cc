import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { Store } from '../../core/store/store';
import { project } from '../support/project';
import { calls, HOSTILE, projectWithRuns, verdict } from './stored-run';

const usage = { input_tokens: 90, output_tokens: 10 };
const steps = [
  { id: 1, kind: 'agent', name: 'shopper', status: 'ok', start_ms: 0, end_ms: 50.25 },
  { id: 2, parent: 1, kind: 'llm', name: 'small', model: 'small', status: 'ok', usage, start_ms: 0.125, end_ms: 20 },
  { id: 3, parent: 1, kind: 'tool', name: 'search', status: 'error', error: 'Down', input: { q: HOSTILE }, batch: 1 },
  {
    id: 4,
    parent: 1,
    kind: 'tool',
    name: 'specs',
    status: 'unknown',
    input: '{"looks":"like JSON"}',
    output: null,
    batch: 1,
  },
];
const traced = {
  verdicts: [verdict('called', 'fail', { evidence: [{ step: 3 }] })],
  trace: { steps, usage, coverage: 'complete', latency_ms: 51, started_at: '2026-03-01T10:00:00.999Z' },
  figures: { costUsd: 0.25, calls: { validated: 2, invalid: 1 } },
};
const RESULTS = [
  { case: 'a', config: 'fast', traits: ['refusal'], tags: ['smoke'], pass_if: 'any', attempts: [traced, {}] },
  { case: 'a', config: 'deep', attempts: [{ status: 'error', trace: { output: null, error: 'It crashed.' } }] },
];

function bodiesOf(root) {
  const store = new Store(root);
  const run = store.read('latest');
  return run.results.flatMap(({ attempts }) =>
    attempts.map((attempt) => {
      const { trace, verdicts } = store.body(run, attempt);
      return { case: attempt.case, config: attempt.config, trace: { ...trace, source: undefined }, verdicts };
    }),
  );
}

/** A collector that gives these replies in turn, and then accepts everything. */
async function collector(...replies) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await buffer(request) });
    const [status, headers, body] = replies.shift() ?? [200, { 'content-type': 'application/x-protobuf' }];
    response.writeHead(status, headers).end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

test('importing an export gives the same traces, verdicts and report', async () => {
  const source = projectWithRuns();
  source.store(RESULTS, { suite: { handoff_tools: ['specs'] } });
  const original = await source.json(['report', '--otlp', 'run.jsonl']);
  const target = project();
  expect(await target.cli(['import', source.path('run.jsonl')])).toMatchObject({ exitCode: 0 });
  expect(bodiesOf(target.root)).toEqual(bodiesOf(source.root));
  expect(await target.json(['report'])).toEqual({ ...original, run: expect.any(String), trend: expect.any(Array) });
});

test('other tools get a tree in the usual conventions, with tokens counted once and verdicts as events', async () => {
  const { store, cli, read } = projectWithRuns();
  store([{ attempts: [traced] }]);
  await cli(['report', '--otlp', 'run.jsonl']);
  const [{ resource, scopeSpans }] = JSON.parse(read('run.jsonl')).resourceSpans;
  const valuesOf = ({ attributes }) =>
    Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
  const [root, agent, model, tool] = scopeSpans[0].spans;
  expect(valuesOf(resource)).toEqual({ 'service.name': 'casetrace' });
  expect([root, agent, model].map((span) => span.parentSpanId)).toEqual([undefined, root.spanId, agent.spanId]);
  expect(model.startTimeUnixNano).toBe('1772359200999125000');
  expect([root, model].map((span) => valuesOf(span)['gen_ai.usage.input_tokens'])).toEqual([undefined, 90]);
  expect(valuesOf(tool)).toMatchObject({ 'gen_ai.operation.name': 'execute_tool', 'openinference.span.kind': 'TOOL' });
  expect(tool.status).toEqual({ code: 2, message: 'Down' });
  expect(valuesOf(root.events[0])).toMatchObject({
    'gen_ai.evaluation.name': 'called',
    'gen_ai.evaluation.score.label': 'fail',
  });
});

test('an endpoint gets protobuf with our headers alone, again after a 503', async () => {
  const { store, cli, root } = projectWithRuns();
  store(RESULTS);
  const { url, requests } = await collector([503, { 'retry-after': '0' }]);
  const env = { CASETRACE_OTLP_HEADERS: 'Authorization=Basic%20a2V5==', OTEL_EXPORTER_OTLP_HEADERS: 'x-other=secret' };
  expect(await cli(['report', '--otlp-endpoint', url], { env })).toMatchObject({ exitCode: 0 });
  expect(requests).toHaveLength(2);
  expect(requests[1]).toMatchObject({
    url: '/v1/traces',
    headers: { authorization: 'Basic a2V5==', 'content-type': 'application/x-protobuf' },
  });
  expect(requests[1].headers).not.toHaveProperty('x-other');

  const target = project({ 'sent.pb': requests[1].body });
  await target.cli(['import', 'sent.pb']);
  expect(bodiesOf(target.root)).toEqual(bodiesOf(root));
});

test('a large run goes in several requests', async () => {
  const { store, cli } = projectWithRuns();
  store(Array(4).fill({ attempts: [{ trace: { steps: calls(['read', 'x'.repeat(300_000)]) } }] }));
  const { url, requests } = await collector();
  await cli(['report', '--otlp-endpoint', url]);
  expect(requests).toHaveLength(2);
});

test.each([
  [[401], 'it answered 401'],
  [[307, { location: '/elsewhere' }], 'it answered 307'],
  [[200, { 'content-type': 'text/html' }, '<p>Sign in</p>'], 'a web page'],
  [[200, { 'content-type': 'application/json' }, '{"partialSuccess":{"rejectedSpans":"2"}}'], 'rejected 2 spans'],
])('the reply %j is a failure', async (reply, said) => {
  const { store, cli } = projectWithRuns();
  store(RESULTS);
  const { url, requests } = await collector(reply);
  const { exitCode, stderr } = await cli(['report', '--otlp-endpoint', `${url}/v1/traces?key=hunter2`]);
  expect([exitCode, requests.length]).toEqual([2, 1]);
  expect(stderr).toContain(said);
  expect(stderr).not.toContain('hunter2');
});

test('headers that cannot be read are refused without being shown', async () => {
  const { store, cli } = projectWithRuns();
  store(RESULTS);
  const { url, requests } = await collector();
  const { exitCode, stderr } = await cli(['report', '--otlp-endpoint', url], {
    env: { CASETRACE_OTLP_HEADERS: 'Authorization: hunter2' },
  });
  expect([exitCode, requests.length]).toEqual([2, 0]);
  expect(stderr).not.toContain('hunter2');
});
