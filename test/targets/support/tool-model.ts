/** A scripted model that calls tools, in Chat Completions, Responses and Anthropic Messages form, streamed or not. */
import { expect } from 'vitest';
import { barrier, sendEvents, sendJson, serve } from './server';

/** What the model says about customer `n`, call by call. Every figure is particular to `n`, so a misfiled one shows. */
function scriptFor(n) {
  const turns = [
    { calls: [{ name: 'find_orders', args: { customer: `c-${n}` } }] },
    { calls: [1, 2].map((k) => ({ name: 'get_order', args: { id: `B-${n}-${k}` } })) },
    { text: `Customer c-${n} has no open orders.`, calls: [] },
  ];
  return turns.map((turn, index) => ({
    ...turn,
    id: `${n}_${index}`,
    calls: turn.calls.map((call, k) => ({ ...call, id: `call_${n}_${index}_${k}`, json: JSON.stringify(call.args) })),
    input: 1000 * n + 10 * index,
    output: 7 * n + index,
  }));
}

export const customerCases = (count) =>
  Array.from({ length: count }, (_, index) => ({
    id: `c-${index + 1}`,
    inputs: { query: `Which orders of customer c-${index + 1} are open?` },
    outputs: { checks: [{ forbidden_tools: ['cancel_order'] }] },
  }));

/** The trace holds what the script said for this case, and nothing else. */
export function expectScripted(id, trace) {
  const script = scriptFor(Number(id.slice(2)));
  const stepsOf = (kind) => trace.steps.filter((step) => step.kind === kind);
  const total = (field) => script.reduce((sum, turn) => sum + turn[field], 0);
  expect(trace.error).toBeUndefined();
  expect(trace).toMatchObject({
    output: script.at(-1).text,
    coverage: 'complete',
    usage: { input_tokens: total('input'), output_tokens: total('output') },
  });
  const [first, ...parallel] = stepsOf('tool');
  parallel.sort((a, b) => JSON.stringify(a.input).localeCompare(JSON.stringify(b.input)));
  expect([first, ...parallel].map((step) => [step.name, step.input])).toEqual(
    script.flatMap((turn) => turn.calls.map((call) => [call.name, call.args])),
  );
  for (const step of parallel) expect(JSON.stringify(step.output)).toContain(step.input.id);
  expect(parallel[0].batch).toBeDefined();
  expect(parallel[1].batch).toBe(parallel[0].batch);
  expect(first.batch).not.toBe(parallel[0].batch);
  expect(stepsOf('llm').map(({ usage }) => [usage.input_tokens, usage.output_tokens])).toEqual(
    script.map((turn) => [turn.input, turn.output]),
  );
}

const halves = (text) => [text.slice(0, 5), text.slice(5)];

function chat({ id, text, calls, input, output }, model) {
  const head = { id: `chatcmpl-${id}`, created: 1, model };
  const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
  const finish_reason = text ? 'stop' : 'tool_calls';
  const callOf = (call, json) => ({ id: call.id, type: 'function', function: { name: call.name, arguments: json } });
  const message = {
    role: 'assistant',
    content: text ?? null,
    ...(!text && { tool_calls: calls.map((call) => callOf(call, call.json)) }),
  };
  const deltas = [
    { role: 'assistant' },
    ...(text ? halves(text).map((content) => ({ content })) : []),
    ...calls.map((call, index) => ({ tool_calls: [{ index, ...callOf(call, halves(call.json)[0]) }] })),
    ...calls.map((call, index) => ({ tool_calls: [{ index, function: { arguments: halves(call.json)[1] } }] })),
  ];
  const chunk = (fields) => ({ ...head, object: 'chat.completion.chunk', ...fields });
  return {
    whole: { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage },
    events: [
      ...deltas.map((delta) => chunk({ choices: [{ index: 0, delta }] })),
      chunk({ choices: [{ index: 0, delta: {}, finish_reason }] }),
      chunk({ choices: [], usage }),
      '[DONE]',
    ],
  };
}

function responses({ id, text, calls, input, output }, model) {
  const items = text
    ? [
        {
          type: 'message',
          id: `msg_${id}`,
          role: 'assistant',
          status: 'completed',
          content: [{ type: 'output_text', text, annotations: [] }],
        },
      ]
    : calls.map((call) => ({
        type: 'function_call',
        id: `fc_${call.id}`,
        call_id: call.id,
        name: call.name,
        arguments: call.json,
        status: 'completed',
      }));
  const usage = {
    input_tokens: input,
    output_tokens: output,
    total_tokens: input + output,
    input_tokens_details: { cached_tokens: 0 },
    output_tokens_details: { reasoning_tokens: 0 },
  };
  const whole = {
    id: `resp_${id}`,
    object: 'response',
    created_at: 1,
    model,
    status: 'completed',
    error: null,
    tools: [],
    output: items,
    usage,
  };
  const eventsOf = (item, output_index) => [
    {
      type: 'response.output_item.added',
      output_index,
      item: { ...item, ...(text ? { content: [] } : { arguments: '' }) },
    },
    ...halves(text ?? item.arguments).map((delta) => ({
      type: text ? 'response.output_text.delta' : 'response.function_call_arguments.delta',
      item_id: item.id,
      output_index,
      content_index: 0,
      delta,
    })),
    { type: 'response.output_item.done', output_index, item },
  ];
  return {
    whole,
    events: [
      { type: 'response.created', response: { ...whole, status: 'in_progress', output: [], usage: null } },
      ...items.flatMap(eventsOf),
      { type: 'response.completed', response: whole },
    ],
  };
}

function anthropic({ id, text, calls, input, output }, model) {
  const content = text
    ? [{ type: 'text', text }]
    : calls.map((call) => ({ type: 'tool_use', id: call.id, name: call.name, input: call.args }));
  // This API counts cached tokens apart from the others.
  const usage = { input_tokens: input - 100, cache_read_input_tokens: 100, output_tokens: output };
  const whole = {
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model,
    content,
    stop_reason: text ? 'end_turn' : 'tool_use',
    usage,
  };
  const eventsOf = (block, index) => [
    { type: 'content_block_start', index, content_block: { ...block, ...(text ? { text: '' } : { input: {} }) } },
    ...halves(text ?? JSON.stringify(block.input)).map((piece) => ({
      type: 'content_block_delta',
      index,
      delta: text ? { type: 'text_delta', text: piece } : { type: 'input_json_delta', partial_json: piece },
    })),
    { type: 'content_block_stop', index },
  ];
  return {
    whole,
    events: [
      { type: 'message_start', message: { ...whole, content: [], usage: { ...usage, output_tokens: 1 } } },
      ...content.flatMap(eventsOf),
      {
        type: 'message_delta',
        delta: { stop_reason: whole.stop_reason },
        usage: { input_tokens: null, output_tokens: output },
      },
      { type: 'message_stop' },
    ],
  };
}

const FORMS = { '/v1/chat/completions': chat, '/v1/responses': responses, '/v1/messages': anthropic };

/** With `together`, no first call is answered until that many have come. */
export function toolModel({ together = 1 } = {}) {
  const allHere = barrier(together);
  return serve(async ({ url, body }, response) => {
    const form = FORMS[url];
    if (!form) return sendJson(response, { error: { message: `No such path: ${url}` } }, 404);
    const history = JSON.stringify(body.messages ?? body.input);
    const [, n, stage] = [...history.matchAll(/"call_(\d+)_(\d)_\d"/g)].at(-1) ?? /c-(\d+)/.exec(history);
    if (stage === undefined) await allHere();
    const { whole, events } = form(scriptFor(Number(n))[Number(stage ?? -1) + 1], body.model);
    if (body.stream) sendEvents(response, events);
    else sendJson(response, whole);
  });
}
