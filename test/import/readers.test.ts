import { createServer } from 'node:http';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { context, SpanStatusCode, trace as tracing } from '@opentelemetry/api';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { toolCalls } from '../../core/trace/queries';
import { MessageReader, readUtterances } from '../../core/trace/read/message/shapes';
import { traceOfUtterances } from '../../core/trace/read/messages';
import { decodeOtlp } from '../../core/trace/read/otlp';
import { spanOfModelCall, traceOfSpans } from '../../core/trace/read/spans';
import { readReportedSteps } from '../../core/trace/read/steps';
import { readUsage } from '../../core/trace/read/usage';
import * as run from './fixtures';
import { ANSWER, ARGS, asking, call, genAiChat, genAiTool, imported, PRICE, request, span } from './fixtures';

const kinds = (trace) => trace.steps.map((step) => step.kind).join(' ');
const user = (content) => ({ role: 'user', content });
const said = (content) => ({ role: 'assistant', content });
const result = (tool_call_id, content) => ({ role: 'tool', tool_call_id, content });

function readMessages(messages) {
  const { utterances, unread } = new MessageReader().read(messages);
  return traceOfUtterances(utterances, unread);
}

describe('messages', () => {
  test('a reused call id pairs each result with its own call', () => {
    const trace = readMessages([
      user('Go'),
      asking(call('x', 'first')),
      result('x', 'one'),
      asking(call('x', 'second')),
      result('x', 'two'),
    ]);
    expect(toolCalls(trace).map(({ name, output }) => [name, output])).toEqual([
      ['first', 'one'],
      ['second', 'two'],
    ]);
    expect(trace.output).toBeNull();
  });

  test('arguments that are not JSON stay as the model wrote them', () => {
    expect(toolCalls(readMessages([asking(call('x', 'find', "{'sku': 1"))]))[0].input).toBe("{'sku': 1");
  });

  test('steps know their turn, and the conversation stops before the answer', () => {
    const trace = readMessages([user('Hi'), said('Hello'), ...run.chat.slice(1), user('Thanks')]);
    expect(trace.conversation.map(({ content }) => content)).toEqual(['Hi', 'Hello', run.QUESTION]);
    expect(trace.steps.map(({ kind, turn }) => `${kind} ${turn}`)).toEqual([
      'llm 1',
      'llm 2',
      'tool 2',
      'tool 2',
      'llm 2',
      'other 2',
    ]);
    expect(trace.output).toBe(ANSWER);
  });

  test('a tool that the provider ran is a call, and the text beside it is the answer', () => {
    const blocks = [
      { type: 'server_tool_use', id: 's', name: 'web_search', input: { query: 'vela' } },
      { type: 'web_search_tool_result', tool_use_id: 's', content: [{ type: 'web_search_result', title: 'Vela' }] },
      { type: 'text', text: 'It costs ' },
      { type: 'text', text: '$379.' },
    ];
    const items = [
      { type: 'web_search_call', id: 'w', status: 'completed', action: { query: 'vela' } },
      said('It costs $379.'),
    ];
    for (const trace of [readMessages([said(blocks)]), readMessages(items)]) {
      expect(toolCalls(trace)).toMatchObject([{ name: 'web_search', input: { query: 'vela' }, status: 'ok' }]);
      expect(trace.output).toBe('It costs $379.');
    }
  });

  test.each([
    [
      'the AI SDK',
      [
        said([{ type: 'tool-call', toolCallId: 'c', toolName: 'get_price', input: ARGS }]),
        { role: 'tool', content: [{ type: 'tool-result', toolCallId: 'c', output: { type: 'text', value: PRICE } }] },
      ],
    ],
    [
      'LangChain',
      [
        {
          type: 'ai',
          content: [{ type: 'tool_use', id: 'c', name: 'get_price', input: ARGS }],
          tool_calls: [{ id: 'c', name: 'get_price', args: ARGS }],
        },
        { lc: 1, id: ['ToolMessage'], kwargs: { tool_call_id: 'c', content: PRICE } },
      ],
    ],
    [
      'Gemini',
      [
        { role: 'model', parts: [{ functionCall: { name: 'get_price', args: ARGS } }] },
        { role: 'user', parts: [{ functionResponse: { name: 'get_price', response: PRICE } }] },
      ],
    ],
    [
      'Bedrock',
      [
        said([{ toolUse: { toolUseId: 'c', name: 'get_price', input: ARGS } }]),
        user([{ toolResult: { toolUseId: 'c', content: [{ text: PRICE }] } }]),
      ],
    ],
  ])('reads a call and its result as %s writes them', (_name, messages) => {
    expect(toolCalls(readMessages(messages))).toMatchObject([{ name: 'get_price', input: ARGS, output: PRICE }]);
  });

  test('an entry that is no message, or a result with no call, makes the trace partial', () => {
    expect(readMessages([...run.chat, { speaker: 'bot' }]).coverage).toBe('partial');
    expect(readMessages([user('Go'), result('x', 'one'), said('Done')]).coverage).toBe('partial');
  });

  test.each([
    { choices: [{ message: { ...run.chat[2], content: 'Wait' } }], usage: { prompt_tokens: 9, completion_tokens: 2 } },
    {
      output: [said([{ type: 'output_text', text: 'Wait' }]), ...run.responses.slice(2, 4)],
      usage: { input_tokens: 9, output_tokens: 2 },
    },
    {
      ...said([{ type: 'text', text: 'Wait' }, ...run.anthropic[1].content]),
      usage: { input_tokens: 4, cache_creation_input_tokens: 5, output_tokens: 2 },
    },
  ])('reads one model response %#', (response) => {
    expect(readUtterances(response).at(-1)).toMatchObject({
      text: 'Wait',
      calls: [{ id: 'c1', name: 'get_price', input: ARGS }, { id: 'c2' }],
      usage: { input_tokens: 9, output_tokens: 2 },
    });
  });
});

test.each([
  [{ prompt_tokens: 100, completion_tokens: 20, prompt_tokens_details: { cached_tokens: 40 } }],
  [{ input_tokens: 50, cache_read_input_tokens: 40, cache_creation_input_tokens: 10, output_tokens: 20 }],
  [{ prompt_tokens: 100, cache_read_input_tokens: 40, completion_tokens: 20 }],
  [{ input_tokens: 100, input_tokens_cache_read: 40, output_tokens: 20, total_tokens: 120 }],
  [{ input_tokens: 60, input_tokens_cache_read: 40, output_tokens: 20, total_tokens: 120 }],
  [
    {
      promptTokenCount: 100,
      cachedContentTokenCount: 40,
      candidatesTokenCount: 15,
      thoughtsTokenCount: 5,
      totalTokenCount: 120,
    },
  ],
])('token counts include cached and reasoning tokens once: %j', (usage) => {
  expect(readUsage(usage)).toMatchObject({ input_tokens: 100, output_tokens: 20, cached_tokens: 40 });
});

describe('reported steps', () => {
  test('become a flat tree, with sums left out and overlapping calls in one batch', () => {
    const usage = { input_tokens: 5, output_tokens: 1 };
    const children = [
      { kind: 'llm', model: 'mini', usage },
      { name: 'a', input: '{"sku":1}', start_ms: 1, end_ms: 9, error: null },
      { name: 'b', start_ms: 2, end_ms: 4, error: 'offline' },
      { name: 'c', start_ms: 9, end_ms: 12 },
    ];
    const steps = readReportedSteps([{ kind: 'agent', usage, children }]);
    expect(steps).toMatchObject([
      { id: 1, name: 'agent', usage: undefined },
      { id: 2, parent: 1, name: 'mini', usage },
      { kind: 'tool', input: { sku: 1 }, status: 'ok', batch: 1 },
      { status: 'error', batch: 1 },
      { name: 'c' },
    ]);
    expect(steps[4].batch).toBeUndefined();
  });

  test.each([
    [{}, 'steps must be a list'],
    [['search'], 'steps[0] must be an object'],
    [[{ input: {} }], 'steps[0] has no "name"'],
    [[{ name: 'a', inptu: {} }], 'unknown key "inptu". Did you mean "input"?'],
    [[{ name: 'a', parent: 7 }], 'steps[0].parent must be the id of an earlier step'],
    [[{ name: 'a', children: [{ kind: 'model' }] }], 'steps[0].children[0].kind must be one of llm, tool'],
    [[{ name: 'a', start_ms: 5, end_ms: 1 }], 'steps[0] ends before it starts'],
    [[JSON.parse(`${'{"name":"a","children":['.repeat(300)}${']}'.repeat(300)}`)], 'nested more than 200 levels'],
  ])('a bad one is named %#', (steps, message) => {
    expect(() => readReportedSteps(steps)).toThrow(message);
  });
});

describe('spans', () => {
  const agent = span(1, 0, 'shop', [0, 100], { 'gen_ai.operation.name': 'invoke_agent' });
  const asks = genAiChat([100, 20], request('c1', 'get_price'));
  const price = genAiTool('get_price', 'c1', PRICE);

  test('give the same trace in any order, and when some arrive twice', () => {
    for (const spans of [run.genAi, run.openInference, run.openLlmetry, run.aiSdk]) {
      const expected = traceOfSpans(spans);
      const arrivals = fc.shuffledSubarray([...spans, ...spans], { minLength: 10 });
      fc.assert(
        fc.property(arrivals, (shuffled) => void expect(traceOfSpans(shuffled)).toEqual(expected)),
        { seed: 6, numRuns: 30 },
      );
    }
  });

  test('any parents at all, rings included, give one tree with every span in it', () => {
    const shapes = fc.array(fc.tuple(fc.nat(12), fc.nat(3)), { minLength: 1, maxLength: 10 });
    const holds = (shape) => {
      const spans = shape.map(([parent, start], index) => span(index + 1, parent, `s${index}`, [start, 9]));
      const { steps } = traceOfSpans(spans);
      expect(steps).toHaveLength(spans.length);
      expect(steps.every(({ id, parent = 0 }) => parent < id)).toBe(true);
      expect(traceOfSpans(spans.toReversed()).steps).toEqual(steps);
    };
    fc.assert(fc.property(shapes, holds), { seed: 6, numRuns: 300 });
  });

  test.each([
    ['inside each other', [span(2, 1, 'call_llm', [1, 30], asks), span(3, 2, 'openai.chat', [2, 29], asks)]],
    ['side by side', [span(2, 1, 'ChatOpenAI', [1, 30], asks), span(3, 1, 'ChatCompletion', [2, 29], asks)]],
  ])('two records of one model call, %s, count once', (_name, twins) => {
    const trace = traceOfSpans([
      agent,
      ...twins,
      span(4, 1, 'get_price', [31, 40], price),
      span(5, 4, 'tools/call', [32, 39], price),
    ]);
    expect(kinds(trace).match(/llm|tool/g)).toEqual(['llm', 'tool']);
    expect(trace.usage).toEqual({ input_tokens: 100, output_tokens: 20 });
  });

  test('like requests made in parallel count apart', () => {
    const trace = traceOfSpans([agent, span(2, 1, 'chat', [1, 30], asks), span(3, 1, 'chat', [2, 29], asks)]);
    expect([trace.usage.input_tokens, toolCalls(trace).length]).toEqual([200, 2]);
  });

  test('a model call keeps its tokens when a sub-agent runs inside its tool', () => {
    const inner = genAiChat([7, 1], { type: 'text', content: 'Inner' });
    const trace = traceOfSpans([
      agent,
      span(2, 1, 'chat', [1, 90], asks),
      span(3, 2, 'tool', [30, 80], price),
      span(4, 3, 'chat', [31, 79], inner),
    ]);
    expect(trace).toMatchObject({ usage: { input_tokens: 107 }, output: null });
  });

  test("a tool's span that a coarse clock puts before its request is still one call", () => {
    expect(
      toolCalls(traceOfSpans([agent, span(2, 1, 'chat', [5, 6], asks), span(3, 1, 'tool', [4, 7], price)])),
    ).toHaveLength(1);
  });

  test('a text result that was written as JSON loses its quotes', () => {
    const quoted = genAiTool('get_stock', 'c2', JSON.stringify(run.FAULT));
    expect(toolCalls(traceOfSpans([span(1, 0, 'tool', [0, 1], quoted)]))[0].output).toBe(run.FAULT);
  });

  test('a reply that was recorded as a message for each call is one reply', () => {
    const messages = ['get_price', 'get_stock'].map((name) => ({ role: 'assistant', parts: [request(name, name)] }));
    const { steps } = traceOfSpans([span(1, 0, 'chat', [0, 1], { ...asks, 'gen_ai.output.messages': messages })]);
    expect(steps[0].output).toEqual({ tool_calls: ['get_price', 'get_stock'] });
  });

  test('flattened messages are in the order of their numbers', () => {
    const turns = Array.from({ length: 12 }, (_, index) => `Turn ${index}`);
    const flat = turns.map((text, index) => [`llm.input_messages.${index}.message.content`, text]).sort();
    const { conversation } = traceOfSpans([
      span(1, 0, 'chat', [0, 1], { 'llm.model_name': 'mini', ...Object.fromEntries(flat) }),
    ]);
    expect(conversation.map(({ content }) => content)).toEqual(turns);
  });

  test('a tool that threw has failed, whatever its status', () => {
    const events = [{ name: 'exception', attributes: { 'exception.message': 'offline' } }];
    expect(toolCalls(traceOfSpans([span(1, 0, 'tool', [0, 1], price, { events })]))).toMatchObject([
      { status: 'error', error: 'offline' },
    ]);
  });

  test('a missing parent makes the trace partial, unless it is the caller', () => {
    const orphans = run.genAi.slice(1);
    expect(traceOfSpans(orphans).coverage).toBe('partial');
    expect(traceOfSpans(orphans, { outsideParent: run.genAi[0].id }).coverage).toBe('complete');
    const served = (spans) => traceOfSpans([{ ...agent, parentId: 'f', remoteParent: true }, ...spans]).coverage;
    expect([served(orphans), served([orphans[1]])]).toEqual(['complete', 'partial']);
  });

  test('model calls whose replies were not recorded cannot show that no tool was called', () => {
    const silent = { 'gen_ai.operation.name': 'chat' };
    const coverage = (attributes) => traceOfSpans([span(1, 0, 'chat', [0, 1], attributes)]).coverage;
    const finishing = (reason) => coverage({ ...silent, 'gen_ai.response.finish_reasons': [reason] });
    expect([coverage({}), coverage(silent), finishing('tool_calls'), finishing('stop')]).toEqual([
      'unknown',
      'partial',
      'partial',
      'complete',
    ]);
  });

  test('requests and responses alone give the calls and their results', () => {
    const exchange = (id, count) =>
      spanOfModelCall({
        id,
        request: { model: 'mini', messages: run.chat.slice(0, count) },
        response: { choices: [{ message: run.chat[count] }] },
        start: count,
        end: count + 1,
      });
    const trace = traceOfSpans([exchange('a', 2), exchange('b', 5)]);
    expect(kinds(trace)).toBe('llm tool tool llm');
    expect(toolCalls(trace)).toMatchObject([
      { output: PRICE, status: 'unknown', batch: 1 },
      { output: run.FAULT, batch: 1 },
    ]);
    expect(trace).toMatchObject({ output: ANSWER, blind_to: ['tool_status', 'retrievals'] });
  });
});

describe("OpenTelemetry's own exporters", () => {
  async function bodyFrom(Exporter) {
    let body;
    const server = createServer(async (incoming, response) => {
      body = await buffer(incoming);
      response.end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const exporter = new Exporter({ url: `http://127.0.0.1:${server.address().port}/v1/traces` });
    const provider = new BasicTracerProvider({ spanProcessors: [new BatchSpanProcessor(exporter)] });
    const tracer = provider.getTracer('test');
    const root = tracer.startSpan('shop', { attributes: { zero: 0, off: false, list: ['a'], share: 0.5 } });
    const tool = tracer.startSpan(
      'tool',
      { attributes: genAiTool('get_price', 'c1', 'é') },
      tracing.setSpan(context.active(), root),
    );
    tool.setStatus({ code: SpanStatusCode.ERROR, message: 'offline' }).end();
    root.end();
    await provider.shutdown();
    return { body, ids: root.spanContext() };
  }

  test.each([
    ['json', JsonExporter],
    ['protobuf', ProtobufExporter],
  ])('%s', async (encoding, Exporter) => {
    const { body, ids } = await bodyFrom(Exporter);
    expect(await decodeOtlp(body, encoding)).toMatchObject([
      { parentId: ids.spanId, error: 'offline', attributes: { 'gen_ai.tool.call.result': 'é' } },
      { traceId: ids.traceId, attributes: { zero: 0, off: false, list: ['a'], share: 0.5 } },
    ]);
    await expect(decodeOtlp(body.subarray(0, -9), encoding)).rejects.toThrow('not a whole OTLP export request');
    expect((await imported({ body })).traces).toMatchObject([{ id: ids.traceId, tool_calls: ['get_price'] }]);
  });

  test("a collector's file of protobuf requests keeps those before a cut", async () => {
    const { body } = await bodyFrom(ProtobufExporter);
    const length = Buffer.alloc(4);
    length.writeUInt32BE(body.length);
    const { traces, problems } = await imported({
      'spans.pb': Buffer.concat([length, body, length, body.subarray(0, 50)]),
    });
    expect([traces.length, problems]).toEqual([1, [expect.stringContaining('request 2')]]);
  });
});
