import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ROOT_CONTEXT, trace as tracing } from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { describe, expect, onTestFinished, test } from 'vitest';
import { project, REPOSITORY } from '../support/project';
import { casesFor, commandSource, NODE_AGENT, runSuite } from './support/run';
import { barrier, freePort, sendJson, serve } from './support/server';

const NEVER = [{ forbidden_tools: ['refund'] }];
const idsUpTo = (count) => Array.from({ length: count }, (_, n) => `c${n}`);
const toolsOf = (trace) => trace.steps.filter(({ kind }) => kind === 'tool').map(({ name }) => name);

describe('an agent that Casetrace starts', () => {
  /** The real SDK and exporter, set up from the environment alone. */
  const sdk = (exporter = 'proto') => `
    import { createRequire } from 'node:module';
    const require = createRequire(${JSON.stringify(join(REPOSITORY, 'package.json'))});
    const api = require('@opentelemetry/api');
    const { BasicTracerProvider, BatchSpanProcessor } = require('@opentelemetry/sdk-trace-base');
    const { OTLPTraceExporter } = require('@opentelemetry/exporter-trace-otlp-${exporter}');
    const provider = new BasicTracerProvider({ spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())] });
    const tracer = provider.getTracer('agent');
    function work(tool) {
      const root = tracer.startSpan('agent');
      const attributes = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': tool };
      tracer.startSpan(tool, { attributes }, api.trace.setSpan(api.ROOT_CONTEXT, root)).end();
      return root;
    }`;
  const runCommand = (source, options = {}) =>
    runSuite(
      { target: { ...NODE_AGENT, capture: 'otlp' }, checks: NEVER, cases: casesFor('a', 'b') },
      { files: { 'agent.mjs': commandSource(source) }, ...options },
    );

  test.each([
    ['proto', 'none'],
    ['proto', 'gzip'],
    ['http', 'gzip'],
  ])('is recorded through the %s exporter, compression %s, whatever it inherits', async (exporter, compression) => {
    const elsewhere = await serve((_request, response) => sendJson(response, {}));
    const env = {
      OTEL_EXPORTER_OTLP_COMPRESSION: compression,
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: elsewhere.url,
      OTEL_TRACES_SAMPLER: 'always_off',
    };
    const { all } = await runCommand(
      `${sdk(exporter)} work(request.case).end(); await provider.shutdown(); console.log('ok');`,
      { env },
    );
    expect(all.map(({ trace, status }) => [toolsOf(trace), status])).toEqual([
      [['a'], 'pass'],
      [['b'], 'pass'],
    ]);
    expect(elsewhere.requests).toEqual([]);
  });

  test.each([
    ['exits before it flushes', "work('search').end(); console.log('ok'); process.exit();", 'unknown'],
    ['never sends its root span', "work('search'); await provider.forceFlush(); console.log('ok');", 'partial'],
  ])('cannot pass a "never" check where it %s', async (_what, body, coverage) => {
    const { trace, status } = await runCommand(`${sdk()} ${body}`);
    expect(trace).toMatchObject({ coverage, coverage_note: expect.stringContaining('forceFlush') });
    expect(status).toBe('ungraded');
  });

  test('is told which exports were refused, and its trace is then partial', async () => {
    const bomb = gzipSync(Buffer.alloc(65 * 2 ** 20)).toString('base64');
    const { trace } = await runCommand(`${sdk()}
      work('search').end();
      await provider.shutdown();
      const post = async (signal, body, headers) => (await fetch(process.env.OTEL_EXPORTER_OTLP_ENDPOINT + '/v1/' + signal,
        { method: 'POST', body, headers: { 'content-type': 'application/json', ...headers } })).status;
      console.log(await post('metrics', '{}'), await post('traces', '{}'), await post('traces', '{"resourceSp'),
        await post('traces', Buffer.from('${bomb}', 'base64'), { 'content-encoding': 'gzip' }));`);
    expect(trace).toMatchObject({ output: '200 200 400 413', coverage: 'partial' });
  });

  test.each([
    ['registers its provider', 'api.trace.setGlobalTracerProvider(provider);'],
    ['keeps its provider to itself', ''],
  ])('has each span filed with its own case by a reused worker that %s', async (_what, setup) => {
    const { all } = await runSuite(
      {
        target: { module: { path: 'agent.mjs' }, capture: 'otlp', otlp_wait_ms: 20_000 },
        cases: casesFor(...idsUpTo(8)),
      },
      {
        files: {
          'agent.mjs': `${sdk()} ${setup} export default (request) => (work(request.case).end(), String(process.pid));`,
        },
        concurrency: 2,
      },
    );
    expect(all.map(({ trace }) => toolsOf(trace))).toEqual(idsUpTo(8).map((id) => [id]));
    expect(new Set(all.map(({ trace }) => trace.output)).size).toBeLessThanOrEqual(2);
  });

  test('has work that it begins after returning filed with the case that caused it', async () => {
    const agent = `${sdk()} api.trace.setGlobalTracerProvider(provider);
      export default ({ case: id }) => (work(id).end(), setTimeout(() => work('late-' + id).end(), 400), 'ok');`;
    const { all } = await runSuite(
      { target: { module: { path: 'agent.mjs' }, capture: 'otlp' }, cases: casesFor('a', 'b') },
      { files: { 'agent.mjs': agent }, concurrency: 1 },
    );
    expect(all.map(({ trace }) => toolsOf(trace))).toEqual([
      ['a', 'late-a'],
      ['b', 'late-b'],
    ]);
  });
});

describe('an HTTP agent', () => {
  /** A server whose spans leave in batches, after its answers. */
  async function tracedServer({ continues = true, endsRoot = true, together = 1 } = {}) {
    const otlp_port = await freePort();
    const exporter = new OTLPTraceExporter({ url: `http://127.0.0.1:${otlp_port}/v1/traces`, timeoutMillis: 5000 });
    const provider = new BasicTracerProvider({
      spanProcessors: [new BatchSpanProcessor(exporter, { scheduledDelayMillis: 400 })],
    });
    onTestFinished(() => provider.shutdown());
    const tracer = provider.getTracer('server');
    const allHere = barrier(together);
    const { url } = await serve(async ({ headers, body }, response) => {
      const [, traceId, spanId, flags] = headers.traceparent.split('-');
      const caller = tracing.setSpanContext(ROOT_CONTEXT, {
        traceId,
        spanId,
        traceFlags: Number(flags),
        isRemote: true,
      });
      const root = tracer.startSpan(
        'POST',
        { attributes: { 'http.request.method': 'POST' } },
        continues ? caller : ROOT_CONTEXT,
      );
      await allHere();
      const attributes = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': body.case };
      tracer.startSpan('tool', { attributes }, tracing.setSpan(ROOT_CONTEXT, root)).end();
      sendJson(response, 'ok');
      if (endsRoot) root.end();
    });
    return { http: { url }, capture: 'otlp', otlp_port };
  }

  test('has its spans matched by trace id, at 16 at once', async () => {
    const target = await tracedServer({ together: 16 });
    const { all, exitCode } = await runSuite(
      { target, checks: NEVER, cases: casesFor(...idsUpTo(16)) },
      { concurrency: 16 },
    );
    expect(all.map(({ trace }) => toolsOf(trace))).toEqual(idsUpTo(16).map((id) => [id]));
    expect(exitCode).toBe(0);
  });

  test.each([
    [{ continues: false }, 'unknown', /2 spans arrived, but none.*traceparent/],
    [{ endsRoot: false }, 'partial', /had not arrived/],
  ])('with %j is never guessed at', async (options, coverage, note) => {
    const target = { ...(await tracedServer(options)), otlp_wait_ms: 3000 };
    const { trace, status } = await runSuite({ target, checks: NEVER });
    expect(trace).toMatchObject({ coverage, coverage_note: expect.stringMatching(note) });
    expect(status).toBe('ungraded');
  });

  test('is not called where the port is taken', async () => {
    const { url, port, requests } = await serve(() => {});
    const suite = { target: { http: { url }, capture: 'otlp', otlp_port: port }, cases: casesFor('a') };
    const { exitCode, stderr } = await project({ 'a.cases.yaml': JSON.stringify(suite) }).cli(['run']);
    expect([exitCode, requests]).toEqual([2, []]);
    expect(stderr).toMatch(/in use.*otlp_port/);
  });
});

test('the wait for what a function leaves behind does not count against its time limit', async () => {
  const agent = `export default async ({ case: id }) => {
    setTimeout(() => {}, 60_000);
    if (id === 'slow') await new Promise((done) => setTimeout(done, 1000));
    return 'ok';
  };`;
  const target = { module: { path: 'agent.mjs' }, capture: 'otlp', otlp_wait_ms: 0 };
  const { cases } = await runSuite(
    { target, timeout_ms: 900, cases: casesFor('quick', 'slow') },
    { files: { 'agent.mjs': agent } },
  );
  expect(cases.quick.trace.output).toBe('ok');
  expect(cases.slow.trace.error).toContain('timed out after 900 ms');
});
