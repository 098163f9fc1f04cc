import { gzipSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { hasFailed, questionOf, toolCalls } from '../../core/trace/queries';
import { traceSchema } from '../../core/trace/trace';
import * as run from './fixtures';
import { ANSWER, ARGS, FAULT, imported, lines, otlp, PRICE, QUESTION } from './fixtures';

const base64 = (hex) => Buffer.from(hex, 'hex').toString('base64');
const snakeCased = (value) =>
  JSON.stringify(value).replace(/(?<!\\)"(\w+)":/g, (key) =>
    key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
  );
const without = (keys, record) => Object.fromEntries(Object.entries(record).filter(([key]) => !keys.includes(key)));
const usage = { prompt_tokens: 250, completion_tokens: 30 };
const posts = run.langSmith.map((each) => without(['outputs', 'end_time', 'error'], each));
const patches = run.langSmith.map(({ id, outputs, end_time, error }) => ({ id, outputs, end_time, error }));
const unlinked = run.langSmith.map((each) => without(['trace_id', 'parent_run_id'], each));
const integerIds = JSON.stringify({ spans: run.genAi.map(run.consoleSpan) }).replace(/"(0x[\da-f]+)"/g, (_all, id) =>
  BigInt(id),
);

const FILES = [
  ['a Chat Completions record', 'openai-chat', { messages: run.chat, usage }],
  [
    'a request and its response',
    'openai-chat',
    { request: { messages: run.chat.slice(0, 5) }, response: { choices: [{ message: run.chat[5] }], usage } },
  ],
  ['messages kept as JSON text', 'openai-chat', { messages: JSON.stringify(run.chat), usage }],
  ['Responses items', 'openai-responses', { input: run.responses, usage }],
  ['Anthropic messages', 'anthropic', { system: 'You sell monitors.', messages: run.anthropic, usage }],
  ['a Claude Code session', 'anthropic', lines(run.claudeCode)],
  ['GenAI spans', 'otlp', otlp(run.genAi)],
  ['OpenInference spans', 'otlp', otlp(run.openInference)],
  ['OpenLLMetry spans', 'otlp', otlp(run.openLlmetry)],
  ['AI SDK spans', 'otlp', otlp(run.aiSdk)],
  ['OTLP with a span on each line', 'otlp', lines(run.genAi.toReversed().map((span) => otlp([span])))],
  ['gzipped OTLP', 'otlp', gzipSync(JSON.stringify(otlp(run.genAi)))],
  [
    "Tempo's batches",
    'otlp',
    otlp(run.genAi, { resources: 'batches', scopes: 'instrumentationLibrarySpans', encode: base64 }),
  ],
  ['Jaeger', 'jaeger', run.jaeger(run.genAi)],
  [
    "the Python console exporter's output",
    'otel-sdk',
    run.genAi.map((span) => JSON.stringify(run.consoleSpan(span), null, 4)).join('\n'),
  ],
  ['a span dump with integer ids', 'otel-sdk', integerIds],
  ['flat LangSmith runs', 'langsmith', lines(run.langSmith)],
  ['nested LangSmith runs', 'langsmith', { ...unlinked[0], child_runs: unlinked.slice(1) }],
  [
    'LangSmith runs that name no trace',
    'langsmith',
    run.langSmith.map((each) => without(['trace_id'], each)).reverse(),
  ],
  ['a LangSmith batch', 'langsmith', { post: posts, patch: patches }],
  ['LangSmith patches before their posts', 'langsmith', lines([...patches, ...posts])],
  ["Langfuse's API", 'langfuse', run.langfuse],
  ["Langfuse's Python SDK", 'langfuse', snakeCased({ data: [run.langfuse] })],
  ['Langfuse observations alone', 'langfuse', lines(run.langfuse.observations)],
  ['the OpenAI Agents SDK', 'openai-agents', lines(run.agentsSdk)],
  ['an Inspect JSON log', 'inspect', { version: 2, eval: {}, samples: [run.inspectSample] }],
  [
    'an Inspect .eval log',
    'inspect',
    zipSync({ 'header.json': strToU8('{}'), 'samples/stock_epoch_1.json': strToU8(JSON.stringify(run.inspectSample)) }),
  ],
  ['ATIF', 'atif', run.atif],
];

test.each(FILES)('reads the same run from %s', async (_name, format, content) => {
  const { traces, trace, problems, exitCode } = await imported({ 'trace.dat': content });
  expect({ exitCode, problems }).toEqual({ exitCode: 0, problems: [] });
  expect(traces).toMatchObject([
    { format, tool_calls: ['get_price', 'get_stock'], input_tokens: 250, output_tokens: 30 },
  ]);
  expect(traceSchema.parse(trace)).toMatchObject({ output: ANSWER, coverage: 'complete' });
  expect(questionOf(trace)).toBe(QUESTION);
  expect(trace.steps.filter((step) => step.kind === 'llm')).toHaveLength(2);
  const [price, stock] = toolCalls(trace);
  expect([price.input, price.output, hasFailed(price)]).toEqual([ARGS, PRICE, false]);
  expect([stock.input, stock.output, hasFailed(stock)]).toEqual([ARGS, FAULT, true]);
  expect(price.batch).toBeDefined();
  expect(stock.batch).toBe(price.batch);
});

test('keeps a 128-bit trace id that is written as a number', async () => {
  expect((await imported({ 'spans.json': integerIds })).traces[0].id).toBe(run.TRACE_ID);
});

test('reads a time with no zone as UTC', async () => {
  const { trace } = await imported({ 'runs.json': run.langSmith }, { env: { TZ: 'Asia/Tokyo' } });
  expect(trace.started_at).toBe(run.iso(0));
});

test('reads an Inspect log that is compressed with Zstandard', async () => {
  const sample = Buffer.from(JSON.stringify(run.inspectSample));
  // One frame with a window of 128 KB and one last, raw block.
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, 0, 0, 0]);
  header.writeUIntLE((sample.length << 3) | 1, 6, 3);
  const zip = Buffer.from(zipSync({ 'samples/1.json': Buffer.concat([header, sample]) }, { level: 0 }));
  const directory = zip.lastIndexOf('PK\x01\x02');
  zip.writeUInt16LE(93, directory + 10);
  zip.writeUInt32LE(sample.length, directory + 24);
  expect((await imported({ 'log.eval': zip })).trace.output).toBe(ANSWER);
});

describe('verdicts', () => {
  const statuses = ({ verdicts }) =>
    verdicts.map(({ evaluator, status, gate }) => `${evaluator} ${status}${gate === false ? ' (shown)' : ''}`);

  test('task, trial and reward become case, attempt and verdict', async () => {
    const rollout = (task_id, trial, reward) => ({ task_id, trial, reward, traj: run.chat });
    const { traces, folder } = await imported({
      'tau.json': [rollout(0, 1, 1), rollout(7, 0, 0), rollout(0, 0, 1), rollout(7, 1, 1)],
    });
    expect(traces.map((each) => `${each.case}#${each.attempt}`)).toEqual(['0#2', '7#1', '0#1', '7#2']);
    expect((await folder.json(['report', 'latest'])).pass_hat_k).toEqual({ 1: 0.75, 2: 0.5 });
  });

  test('a reward on an unknown scale, or none, decides nothing', async () => {
    const text = [7, 'NaN', 0.5]
      .map((reward) => `{"reward": ${reward}, "input": "Is NaN a number?", "output": "No"}\n`)
      .join('');
    const { bodies } = await imported({ 'rollouts.jsonl': text });
    expect(bodies.map(statuses)).toEqual([['reward ungraded'], [], ['reward fail']]);
    expect(questionOf(bodies[1].trace)).toBe('Is NaN a number?');
  });

  test("Inspect's first score decides, and a broken sample is an error", async () => {
    const samples = [
      { ...run.inspectSample, scores: { includes: { value: 'C' }, toxicity: { value: 0 } } },
      { ...run.inspectSample, epoch: 2, scores: { includes: { value: 'P' } } },
      { ...run.inspectSample, epoch: 3, scores: {}, error: { message: 'The sandbox died' } },
      { ...run.inspectSample, epoch: 4, scores: { graded: { value: 'I', reason: 'grader_failed' } } },
    ];
    const { bodies } = await imported({ 'log.json': { samples } });
    expect(bodies.map(statuses)).toEqual([
      ['includes pass', 'toxicity fail (shown)'],
      ['includes fail'],
      ['target error'],
      ['graded error'],
    ]);
  });

  test("promptfoo's own result decides, and its assertions are shown once", async () => {
    const slow = { pass: false, score: 0, reason: 'Too slow', assertion: { type: 'latency' } };
    const result = {
      prompt: { raw: QUESTION },
      vars: {},
      provider: { id: 'echo' },
      promptIdx: 0,
      response: { output: ANSWER },
    };
    const results = [
      {
        ...result,
        testIdx: 0,
        success: true,
        score: 0.8,
        gradingResult: { componentResults: [{ pass: true, componentResults: [slow] }, slow] },
      },
      {
        ...result,
        testIdx: 1,
        success: false,
        failureReason: 1,
        error: 'Too slow',
        gradingResult: { componentResults: [slow] },
      },
      { ...result, testIdx: 2, success: false, failureReason: 2, error: 'HTTP 500', response: null },
      { ...result, testIdx: 3, success: true, gradingResult: { pass: true, reason: 'No assertions' } },
    ];
    const { bodies, traces } = await imported({ 'results.json': { results: { version: 3, results } } });
    expect(bodies.map(statuses)).toEqual([
      ['promptfoo pass', 'assert-set pass (shown)'],
      ['promptfoo fail', 'latency fail (shown)'],
      ['target error'],
      [],
    ]);
    expect(traces[0]).toMatchObject({ case: 'test-1', config: 'echo', coverage: 'unknown' });
  });
});

describe('feedback and metadata', () => {
  test('Langfuse: a thumb is feedback, and other scores decide nothing', async () => {
    const score = (name, value, rest) => ({ id: name, name, value, dataType: 'NUMERIC', source: 'API', ...rest });
    const scores = [
      score('user-feedback', 0, { comment: 'Wrong price' }),
      score('user_frustration', 1),
      score('rating', 5, { source: 'EVAL' }),
    ];
    const { trace, bodies, summary } = await imported({ 'trace.json': { ...run.langfuse, scores } });
    expect(trace.feedback).toEqual({ rating: 'down', comment: 'Wrong price' });
    expect(trace.source.metadata).toMatchObject({ session_id: 's1', user_id: 'u7' });
    expect(bodies[0].verdicts.map(({ evaluator, gate }) => [evaluator, gate])).toEqual([
      ['user_frustration', false],
      ['rating', false],
    ]);
    expect(summary.ungraded).toBe(1);
  });

  test('LangSmith: feedback statistics and the thread', async () => {
    const [root, ...rest] = run.langSmith;
    const extra = { metadata: { thread_id: 's1', LANGSMITH_ENDPOINT: 'inside' } };
    const { trace } = await imported({
      'runs.json': [{ ...root, extra, feedback_stats: { user_score: { n: 1, avg: 1 } } }, ...rest],
    });
    expect(trace.feedback).toEqual({ rating: 'up' });
    expect(trace.source.metadata).toEqual({ name: 'shop', thread_id: 's1', session_id: 's1' });
  });

  test('plain records', async () => {
    const fields = [
      { feedback: 'down' },
      { feedback: { score: 1, comment: 'Good' } },
      { thumbs_down: true },
      { rating: 5 },
      { rating: 1 },
      { thumbnail: 'a.png' },
    ];
    const { bodies } = await imported({
      'log.jsonl': lines(fields.map((each) => ({ input: 'Hi', output: 'Hello', ...each }))),
    });
    expect(bodies.map(({ trace }) => trace.feedback)).toEqual([
      { rating: 'down' },
      { rating: 'up', comment: 'Good' },
      { rating: 'down' },
      { rating: 'up' },
      undefined,
      undefined,
    ]);
    expect(bodies[4].trace.source.metadata).toEqual({ rating: 1 });
  });
});

test("a record's cost is that of its steps, where it gives none", async () => {
  const steps = [0.25, 0.5].map((cost_usd) => ({ kind: 'llm', cost_usd }));
  expect((await imported({ 'trace.json': { input: QUESTION, output: ANSWER, steps } })).trace.cost_usd).toBe(0.75);
});

describe('no call is lost to the way it is wrapped', () => {
  const [toolName, args, result] = ['look', { sku: 'A' }, { price: 3 }];
  const invocation = { state: 'result', toolCallId: 'c', toolName, args, result };
  test.each([
    ['a UI part', [{ role: 'assistant', parts: [{ type: 'tool-invocation', toolInvocation: invocation }] }]],
    ['a UI part with no id', [{ role: 'assistant', parts: [{ type: 'tool-invocation', toolName, args, result }] }]],
    ['a list on a UI message', [{ role: 'assistant', content: '', toolInvocations: [invocation] }]],
    [
      'a block that is not in a list',
      [
        { role: 'assistant', content: { type: 'tool_use', id: 'c', name: toolName, input: args } },
        { role: 'user', content: { type: 'tool_result', tool_use_id: 'c', content: result } },
      ],
    ],
    [
      'Bedrock',
      [
        { role: 'assistant', content: [{ toolUse: { toolUseId: 'c', name: toolName, input: args } }] },
        { role: 'user', content: [{ toolResult: { toolUseId: 'c', content: [{ json: result }] } }] },
      ],
    ],
    [
      'Gemini',
      [
        { role: 'model', parts: [{ functionCall: { name: toolName, args } }] },
        { role: 'function', parts: [{ functionResponse: { name: toolName, response: result } }] },
      ],
    ],
  ])('%s', async (_name, messages) => {
    const { trace } = await imported({ 'trace.json': [run.chat[1], ...messages, run.chat[5]] });
    expect(toolCalls(trace).map(({ name, input, output }) => [name, input, output])).toEqual([
      [toolName, args, result],
    ]);
  });

  test("a Python decorator's keywords", async () => {
    const steps = [{ name: toolName, input: { args: [], kwargs: args } }];
    const { trace } = await imported({ 'trace.json': { input: QUESTION, output: ANSWER, steps } });
    expect(toolCalls(trace)[0].input).toEqual(args);
  });
});

test("an ATIF sub-agent's steps lie under the call that started it, and its reply is not the answer", async () => {
  const calling = (id, function_name, result) => ({
    source: 'agent',
    message: '',
    tool_calls: [{ tool_call_id: id, function_name, arguments: {} }],
    observation: { results: [{ source_call_id: id, content: 'ok', ...result }] },
    metrics: { prompt_tokens: 10, completion_tokens: 1 },
  });
  const child = {
    trajectory_id: 'child',
    steps: [
      { source: 'user', message: 'Look it up.' },
      { ...calling('c0', 'earlier'), is_copied_context: true },
      { ...calling('c1', 'search'), llm_call_count: 0 },
      { source: 'agent', message: 'Found.' },
    ],
  };
  const steps = [
    { source: 'user', message: QUESTION },
    calling('c1', 'delegate', { subagent_trajectory_ref: [{ trajectory_id: 'child' }] }),
    { source: 'agent', message: ANSWER },
  ];
  const { trace } = await imported({ 'trace.json': { ...run.atif, steps, subagent_trajectories: [child] } });
  const [delegate, search] = toolCalls(trace);
  expect([delegate, search]).toMatchObject([
    { name: 'delegate', output: 'ok' },
    { name: 'search', output: 'ok', parent: delegate.id },
  ]);
  expect(trace).toMatchObject({ output: ANSWER, coverage: 'complete', usage: { input_tokens: 20 } });
  expect(trace.steps.filter(({ kind }) => kind === 'llm')).toHaveLength(3);
  expect(trace.conversation).toEqual([{ role: 'user', content: QUESTION }]);
  expect((await imported({ 'trace.json': { ...run.atif, steps } })).trace.coverage).toBe('partial');
});
