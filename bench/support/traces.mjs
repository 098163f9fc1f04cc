import { closeSync, openSync, writeSync } from 'node:fs';
import { questions, toolResult } from './inputs.mjs';

const RESULT_BYTES = 900;

const answerTo = (item) => `Harbour House in ${item.city} fits, for ${item.nights} nights.`;

function callsOf(item, count, resultBytes) {
  return Array.from({ length: count }, (_, index) => ({
    id: `call_${index}`,
    name: index % 2 ? 'get_hotel' : 'search_hotels',
    input: JSON.stringify({ city: item.city, page: index }),
    output: toolResult(item, resultBytes),
  }));
}

/** One line in OpenAI Chat form. */
function conversation(item, calls) {
  const exchange = ({ id, name, input, output }) => [
    { role: 'assistant', content: null, tool_calls: [{ id, type: 'function', function: { name, arguments: input } }] },
    { role: 'tool', tool_call_id: id, content: output },
  ];
  const [question, answer] = [
    { role: 'user', content: item.query },
    { role: 'assistant', content: answerTo(item) },
  ];
  return [{ messages: [question, ...calls.flatMap(exchange), answer] }];
}

/** OTLP with the GenAI attributes. Each call and the root end in a batch of their own, so a trace spans several lines. */
function spans(item, calls, number) {
  const hex = (value, digits) => value.toString(16).padStart(digits, '0');
  const nanos = (ms) => `${Date.UTC(2026, 0, 1) + number * 60_000 + ms}000000`;
  const span = (id, operation, start, end, attributes) => ({
    traceId: hex(number + 1, 32),
    spanId: hex(id, 16),
    parentSpanId: id === 1 ? undefined : hex(1, 16),
    name: operation,
    kind: 1,
    startTimeUnixNano: nanos(start),
    endTimeUnixNano: nanos(end),
    attributes: Object.entries({ 'operation.name': operation, ...attributes }).map(([key, value]) => ({
      key: `gen_ai.${key}`,
      value: typeof value === 'number' ? { intValue: `${value}` } : { stringValue: value },
    })),
  });
  const message = (role, part) => ({ role, parts: [part] });
  const question = message('user', { type: 'text', content: item.query });
  const history = [question];
  // Each model call repeats the conversation so far, as instrumentations record it.
  const modelCall = (turn, reply) =>
    span(2 * turn + 2, 'chat', 1000 * turn, 1000 * turn + 800, {
      'request.model': 'agent',
      'input.messages': JSON.stringify(history),
      'output.messages': JSON.stringify([reply]),
      'usage.input_tokens': 200 * (turn + 1),
      'usage.output_tokens': 25,
    });
  const batches = calls.map(({ id, name, input, output }, turn) => {
    const reply = message('assistant', { type: 'tool_call', id, name, arguments: JSON.parse(input) });
    const asked = modelCall(turn, reply);
    history.push(reply, message('tool', { type: 'tool_call_response', id, response: output }));
    const tool = { 'tool.name': name, 'tool.call.id': id, 'tool.call.arguments': input, 'tool.call.result': output };
    return [asked, span(2 * turn + 3, 'execute_tool', 1000 * turn + 800, 1000 * turn + 990, tool)];
  });
  const last = modelCall(calls.length, message('assistant', { type: 'text', content: answerTo(item) }));
  const root = span(1, 'invoke_agent', 0, 1000 * (calls.length + 1), { 'agent.name': 'trips' });
  return [...batches, [last, root]].map((batch) => ({ resourceSpans: [{ scopeSpans: [{ spans: batch }] }] }));
}

const shape = (name, toRecords, calls, resultBytes) => ({
  name,
  calls,
  records: (item, number) => toRecords(item, callsOf(item, calls(item), resultBytes), number),
});

export const SHAPES = {
  chat: shape('Conversations of about 9 KB', conversation, ({ nights }) => nights, RESULT_BYTES),
  spans: shape('OTLP spans', spans, ({ nights }) => nights, RESULT_BYTES),
  small: shape('Conversations of about 1 KB', conversation, () => 1, 600),
};

/** Writes JSON Lines until the file holds `bytes`, and says how many traces and calls that took. */
export function writeTraces(file, bytes, { calls, records }) {
  const items = questions(1000);
  const descriptor = openSync(file, 'w');
  const written = { bytes: 0, traces: 0, calls: 0 };
  while (written.bytes < bytes) {
    const item = items[written.traces % items.length];
    written.calls += calls(item);
    for (const record of records(item, written.traces++)) {
      written.bytes += writeSync(descriptor, `${JSON.stringify(record)}\n`);
    }
  }
  closeSync(descriptor);
  return written;
}
