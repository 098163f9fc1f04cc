import { project } from '../support/project';

/** One small run, written in each format: a question, two parallel calls of which one fails, and an answer. */
export const QUESTION = 'Is the Vela 27C in stock, and what does it cost?';
export const ANSWER = 'It costs $379. I could not check the stock.';
export const PRICE = '{"usd":379}';
export const FAULT = 'Error: the warehouse is offline';
export const ARGS = { sku: 'VELA-27C' };
const args = JSON.stringify(ARGS);

export const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
export const call = (id, name, input = args) => ({ id, type: 'function', function: { name, arguments: input } });
export const asking = (...tool_calls) => ({ role: 'assistant', content: null, tool_calls });

export const chat = [
  { role: 'system', content: 'You sell monitors.' },
  { role: 'user', content: QUESTION },
  asking(call('c1', 'get_price'), call('c2', 'get_stock')),
  { role: 'tool', tool_call_id: 'c2', content: FAULT },
  { role: 'tool', tool_call_id: 'c1', content: PRICE },
  { role: 'assistant', content: ANSWER },
];

export const responses = [
  { role: 'user', content: [{ type: 'input_text', text: QUESTION }] },
  { type: 'reasoning', summary: [{ type: 'summary_text', text: 'Look up both.' }] },
  { type: 'function_call', id: 'fc1', call_id: 'c1', name: 'get_price', arguments: args, status: 'completed' },
  { type: 'function_call', id: 'fc2', call_id: 'c2', name: 'get_stock', arguments: args, status: 'completed' },
  { type: 'function_call_output', call_id: 'c1', output: PRICE },
  { type: 'function_call_output', call_id: 'c2', output: FAULT },
  { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: ANSWER }] },
];

const use = (id, name) => ({ type: 'tool_use', id, name, input: ARGS });
const used = [
  { type: 'tool_result', tool_use_id: 'c1', content: [{ type: 'text', text: PRICE }] },
  { type: 'tool_result', tool_use_id: 'c2', content: FAULT, is_error: true },
];
export const anthropic = [
  { role: 'user', content: QUESTION },
  { role: 'assistant', content: [use('c1', 'get_price'), use('c2', 'get_stock')] },
  { role: 'user', content: used },
  { role: 'assistant', content: [{ type: 'text', text: ANSWER }] },
];

const logged = (type, message) => ({ type, sessionId: 's1', message: { role: type, ...message } });
const firstReply = { id: 'm1', usage: { input_tokens: 60, cache_read_input_tokens: 40, output_tokens: 20 } };
export const claudeCode = [
  { type: 'summary', summary: 'Monitors' },
  logged('user', { content: QUESTION }),
  logged('assistant', { ...firstReply, content: [use('c1', 'get_price')] }),
  logged('user', { content: [used[0]] }),
  logged('assistant', { ...firstReply, content: [use('c2', 'get_stock')] }),
  logged('user', { content: [used[1]] }),
  logged('assistant', { id: 'm2', content: ANSWER, usage: { input_tokens: 150, output_tokens: 10 } }),
];

const BEGAN = Date.UTC(2026, 4, 1);
export const iso = (ms) => new Date(BEGAN + ms).toISOString();
export const TRACE_ID = '5b8efff798038103d269b633813fc60c';

/** A span as the readers give it. `id` and `parent` are small numbers, and times count from the start. */
export function span(id, parent, name, [start, end], attributes = {}, rest = {}) {
  const hex = (number) => `a${String(number).padStart(15, '0')}`;
  const times = { start: BEGAN + start, end: BEGAN + end };
  const parentId = parent ? hex(parent) : undefined;
  return { traceId: TRACE_ID, id: hex(id), parentId, name, ...times, attributes, events: [], ...rest };
}

const TOKENS = { first: [100, 20], second: [150, 10], all: [250, 30] };
const skeleton = ({ root, first, price, stock, second }) => [
  span(1, 0, 'shop', [0, 100], root),
  span(2, 1, 'chat', [1, 30], first),
  span(4, 1, 'get_price', [31, 50], price),
  span(3, 1, 'get_stock', [31, 40], stock, { error: 'the warehouse is offline' }),
  span(5, 1, 'chat', [51, 99], second),
];

const tokens = (inputKey, outputKey, [input, output]) => ({ [inputKey]: input, [outputKey]: output });
const genAiUsage = (counts) => tokens('gen_ai.usage.input_tokens', 'gen_ai.usage.output_tokens', counts);
const parts = (role, ...list) => JSON.stringify([{ role, parts: list }]);
export const genAiChat = (counts, ...reply) => ({
  'gen_ai.operation.name': 'chat',
  'gen_ai.request.model': 'mini',
  'gen_ai.input.messages': parts('user', { type: 'text', content: QUESTION }),
  'gen_ai.output.messages': parts('assistant', ...reply),
  ...genAiUsage(counts),
});
export const genAiTool = (name, id, result) => ({
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.name': name,
  'gen_ai.tool.call.id': id,
  'gen_ai.tool.call.arguments': args,
  'gen_ai.tool.call.result': result,
});
export const request = (id, name) => ({ type: 'tool_call', id, name, arguments: ARGS });

export const genAi = skeleton({
  root: { 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.conversation.id': 's1', ...genAiUsage(TOKENS.all) },
  first: genAiChat(TOKENS.first, request('c1', 'get_price'), request('c2', 'get_stock')),
  price: genAiTool('get_price', 'c1', PRICE),
  stock: genAiTool('get_stock', 'c2', FAULT),
  second: genAiChat(TOKENS.second, { type: 'text', content: ANSWER }),
});

const flatCalls = (prefix, infix) =>
  Object.fromEntries(
    ['get_price', 'get_stock'].flatMap((name, index) => [
      [`${prefix}.${index}.${infix}name`, name],
      [`${prefix}.${index}.${infix}arguments`, args],
    ]),
  );
const inferenceLlm = (counts) => ({
  'openinference.span.kind': 'LLM',
  'llm.output_messages.0.message.role': 'assistant',
  ...tokens('llm.token_count.prompt', 'llm.token_count.completion', counts),
});
export const openInference = skeleton({
  root: { 'openinference.span.kind': 'CHAIN', 'input.value': JSON.stringify({ question: QUESTION }) },
  first: {
    ...inferenceLlm(TOKENS.first),
    ...flatCalls('llm.output_messages.0.message.tool_calls', 'tool_call.function.'),
  },
  price: { 'openinference.span.kind': 'TOOL', 'input.value': 'VELA-27C', 'output.value': PRICE },
  stock: { 'openinference.span.kind': 'TOOL', 'input.value': "{'sku': 'VELA-27C'}", 'output.value': FAULT },
  second: { ...inferenceLlm(TOKENS.second), 'llm.output_messages.0.message.contents.0.message_content.text': ANSWER },
});

const llmetryLlm = (counts) => ({
  'llm.request.type': 'chat',
  'gen_ai.prompt.0.role': 'user',
  'gen_ai.prompt.0.content': QUESTION,
  'gen_ai.completion.0.role': 'assistant',
  ...tokens('gen_ai.usage.prompt_tokens', 'gen_ai.usage.completion_tokens', counts),
});
const llmetryTool = (output) => ({
  'traceloop.span.kind': 'tool',
  'traceloop.entity.input': JSON.stringify({ args: [], kwargs: ARGS }),
  'traceloop.entity.output': output,
});
export const openLlmetry = skeleton({
  root: { 'traceloop.span.kind': 'workflow' },
  first: { ...llmetryLlm(TOKENS.first), ...flatCalls('gen_ai.completion.0.tool_calls', '') },
  price: llmetryTool(PRICE),
  stock: llmetryTool(FAULT),
  second: { ...llmetryLlm(TOKENS.second), 'gen_ai.completion.0.content': ANSWER },
});

const aiUsage = (operation, counts) => ({
  'ai.operationId': operation,
  ...tokens('ai.usage.inputTokens', 'ai.usage.outputTokens', counts),
});
const aiTool = (name, id, result) => ({
  'ai.operationId': 'ai.toolCall',
  'ai.toolCall.name': name,
  'ai.toolCall.id': id,
  'ai.toolCall.args': args,
  'ai.toolCall.result': result,
});
const aiCall = (toolCallId, toolName) => ({ toolCallId, toolName, input: ARGS });
export const aiSdk = skeleton({
  root: { ...aiUsage('ai.generateText', TOKENS.all), 'ai.prompt': JSON.stringify({ prompt: QUESTION }) },
  first: {
    ...aiUsage('ai.generateText.doGenerate', TOKENS.first),
    'ai.response.toolCalls': JSON.stringify([aiCall('c1', 'get_price'), aiCall('c2', 'get_stock')]),
  },
  price: aiTool('get_price', 'c1', PRICE),
  stock: aiTool('get_stock', 'c2', FAULT),
  second: { ...aiUsage('ai.generateText.doGenerate', TOKENS.second), 'ai.response.text': ANSWER },
});

const nanoseconds = (ms) => `${ms}000000`;
export function otlp(spans, { resources = 'resourceSpans', scopes = 'scopeSpans', encode = (id) => id } = {}) {
  const encoded = spans.map(({ traceId, id, parentId, name, start, end, attributes, error }) => ({
    traceId: encode(traceId),
    spanId: encode(id),
    parentSpanId: parentId ? encode(parentId) : '',
    name,
    startTimeUnixNano: nanoseconds(start),
    endTimeUnixNano: nanoseconds(end),
    status: error ? { code: 2, message: error } : {},
    attributes: Object.entries(attributes).map(([key, value]) => ({
      key,
      value: typeof value === 'number' ? { intValue: String(value) } : { stringValue: value },
    })),
  }));
  return { [resources]: [{ [scopes]: [{ spans: encoded }] }] };
}

export function jaeger(spans) {
  const encoded = spans.map(({ traceId: traceID, id, parentId, name, start, end, attributes, error }) => ({
    traceID,
    spanID: id,
    operationName: name,
    references: parentId ? [{ refType: 'CHILD_OF', traceID, spanID: parentId }] : [],
    startTime: start * 1000,
    duration: (end - start) * 1000,
    tags: Object.entries({ ...attributes, ...(error && { error: true }) }).map(([key, value]) => ({ key, value })),
  }));
  return { data: [{ traceID: TRACE_ID, spans: encoded }] };
}

export const consoleSpan = ({ traceId, id, parentId, name, start, end, attributes, error }) => ({
  name,
  context: { trace_id: `0x${traceId}`, span_id: `0x${id}` },
  parent_id: parentId ? `0x${parentId}` : null,
  start_time: new Date(start).toISOString(),
  end_time: new Date(end).toISOString(),
  status: error ? { status_code: 'ERROR', description: error } : { status_code: 'UNSET' },
  attributes,
});

const completion = (message, [prompt_tokens, completion_tokens]) => ({
  model: 'mini',
  choices: [{ message }],
  usage: { prompt_tokens, completion_tokens },
});
/** The run as products with their own records see it. */
const STAGES = [
  { id: 'r1', kind: 'root', name: 'shop', at: [0, 100], input: { question: QUESTION }, output: { answer: ANSWER } },
  {
    id: 'r2',
    kind: 'llm',
    name: 'chat',
    at: [1, 30],
    input: { messages: chat.slice(0, 2) },
    output: completion(chat[2], TOKENS.first),
  },
  { id: 'r4', kind: 'tool', name: 'get_price', at: [31, 50], input: ARGS, output: PRICE },
  { id: 'r3', kind: 'tool', name: 'get_stock', at: [31, 40], input: ARGS, output: FAULT, error: 'offline' },
  {
    id: 'r5',
    kind: 'llm',
    name: 'chat',
    at: [51, 99],
    input: { messages: chat.slice(0, 5) },
    output: completion(chat[5], TOKENS.second),
  },
].map((stage) => ({
  ...stage,
  parent: stage.kind === 'root' ? null : 'r1',
  start: iso(stage.at[0]),
  end: iso(stage.at[1]),
}));

export const langSmith = STAGES.map(({ id, kind, name, parent, start, end, input, output, error }) => ({
  id,
  trace_id: 'r1',
  parent_run_id: parent,
  run_type: kind === 'root' ? 'chain' : kind,
  name,
  start_time: start.slice(0, -1),
  end_time: end.slice(0, -1),
  inputs: input,
  outputs: kind === 'tool' ? { output } : output,
  error,
}));

export const langfuse = {
  id: 't1',
  timestamp: iso(0),
  sessionId: 's1',
  userId: 'u7',
  observations: STAGES.map(({ id, kind, name, parent, start, end, input, output, error }) => ({
    id,
    traceId: 't1',
    parentObservationId: parent,
    type: { root: 'SPAN', llm: 'GENERATION', tool: 'TOOL' }[kind],
    name,
    startTime: start,
    endTime: end,
    input: JSON.stringify(input),
    output,
    level: error ? 'ERROR' : 'DEFAULT',
    usageDetails: output.usage && {
      input: output.usage.prompt_tokens - 40,
      input_cached_tokens: 40,
      output: output.usage.completion_tokens - 5,
      output_reasoning: 5,
      total: output.usage.prompt_tokens + output.usage.completion_tokens,
    },
  })),
};

export const agentsSdk = [
  { object: 'trace', id: 'trace_1', workflow_name: 'shop', group_id: 's1' },
  ...STAGES.map(({ id, kind, name, parent, start, end, input, output, error }) => ({
    object: 'trace.span',
    id,
    trace_id: 'trace_1',
    parent_id: parent,
    started_at: start,
    ended_at: end,
    error: error ? { message: error } : null,
    span_data: {
      root: { type: 'agent', name },
      llm: { type: 'generation', input: input.messages, output: [output.choices?.[0].message], usage: output.usage },
      tool: { type: 'function', name, input: args, output },
    }[kind],
  })),
];

const inspectCalls = ['get_price', 'get_stock'].map((name, index) => ({
  id: `c${index + 1}`,
  function: name,
  arguments: ARGS,
}));
const modelEvent = (span_id, [start, end], message, [input_tokens, output_tokens]) => ({
  event: 'model',
  span_id,
  timestamp: iso(start),
  completed: iso(end),
  input: [],
  input_refs: [[0, 1]],
  output: { model: 'mini', choices: [{ message }], usage: { input_tokens, output_tokens } },
});
const toolEvent = (index, rest) => ({
  event: 'tool',
  span_id: 'solve',
  timestamp: iso(31),
  completed: iso(50),
  ...inspectCalls[index],
  ...rest,
});
export const inspectSample = {
  id: 'stock',
  epoch: 1,
  input: QUESTION,
  target: '$379',
  messages: [chat[1], { role: 'assistant', content: '', tool_calls: inspectCalls }, ...chat.slice(3)],
  message_pool: [chat[1]],
  output: { choices: [{ message: chat[5] }] },
  scores: { includes: { value: 'C' } },
  attachments: { abc: PRICE },
  events: [
    { event: 'span_begin', id: 'solve', type: 'solver', name: 'generate', timestamp: iso(0) },
    modelEvent('solve', [1, 30], { role: 'assistant', content: '', tool_calls: inspectCalls }, TOKENS.first),
    toolEvent(0, { result: 'attachment://abc' }),
    toolEvent(1, { result: FAULT, error: { message: 'offline' } }),
    modelEvent('solve', [51, 99], chat[5], TOKENS.second),
    { event: 'span_end', id: 'solve', timestamp: iso(100) },
    { event: 'span_begin', id: 'score', type: 'scorer', name: 'includes', timestamp: iso(101) },
    modelEvent('score', [102, 200], { role: 'assistant', content: 'GRADE: C' }, [900, 90]),
    { event: 'span_end', id: 'score', timestamp: iso(201) },
  ],
};

export const atif = {
  schema_version: 'ATIF-v1.6',
  session_id: 's1',
  agent: { name: 'shop', model_name: 'mini' },
  steps: [
    { step_id: 1, source: 'user', message: QUESTION },
    {
      step_id: 2,
      source: 'agent',
      message: '',
      tool_calls: inspectCalls.map(({ id, function: name }) => ({
        tool_call_id: id,
        function_name: name,
        arguments: ARGS,
      })),
      observation: { results: [{ content: PRICE }, { content: FAULT }] },
      metrics: { prompt_tokens: 100, cached_tokens: 40, completion_tokens: 20 },
    },
    { step_id: 3, source: 'agent', message: ANSWER, metrics: { prompt_tokens: 150, completion_tokens: 10 } },
  ],
};

export const record = (id) => JSON.stringify({ id, messages: chat });
export const ids = ({ traces }) => traces.map(({ id }) => id);
export const inTrace = (number, spans) =>
  spans.map((span) => ({ ...span, traceId: `f${String(number).padStart(31, '0')}` }));

/** Imports files through the CLI, and gives its answer with each stored body in the order of storing. */
export async function imported(files, { args = [], env = {} } = {}) {
  const folder = project();
  for (const [name, content] of Object.entries(files)) {
    folder.write(
      name,
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content, null, 2),
    );
  }
  const answer = await folder.json(['import', ...Object.keys(files), ...args], { env });
  const stored = answer.run ? folder.read(`.casetrace/runs/${answer.run}/bodies.jsonl`).trim().split('\n') : [];
  const bodies = stored.map((line) => JSON.parse(line));
  return { ...answer, folder, bodies, trace: bodies[0]?.trace };
}
