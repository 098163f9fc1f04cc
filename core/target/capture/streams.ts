/** Each API's stream of events, folded into the response that it would have sent unstreamed. */
import { objectOf, objectsOf } from '../../trace/read/values';
import { asText, tryParseJson, type Json, type JsonObject } from '../../util/json';
import { END_OF_STREAM, type ServerEvent } from '../events';

export interface Folded {
  response: JsonObject;
  /** Whether the stream reached its last event. */
  whole: boolean;
}

function append(target: JsonObject, key: string, piece: Json | undefined): void {
  if (typeof piece === 'string' && piece) target[key] = asText(target[key]) + piece;
}

export function foldChat(events: ServerEvent[]): Folded {
  const message: JsonObject = { role: 'assistant' };
  const response: JsonObject = { choices: [{ message }] };
  const calls: { id?: Json; index?: Json; function: JsonObject }[] = [];
  let whole = false;
  for (const { text, value } of events) {
    const chunk = objectOf(value);
    for (const key of ['model', 'usage']) if (chunk[key]) response[key] = chunk[key];
    const choice = objectsOf(chunk.choices).find(({ index }) => !index);
    const delta = objectOf(choice?.delta);
    whole ||= text === END_OF_STREAM || Boolean(choice?.finish_reason);
    for (const key of ['content', 'refusal', 'reasoning_content']) append(message, key, delta[key]);
    for (const { id, index, function: piece } of objectsOf(delta.tool_calls)) {
      // Some servers give every call the same index, or none, and only a new id starts a new call.
      let call = calls.findLast((known) => known.index === index && (!id || !known.id || known.id === id));
      if (!call) calls.push((call = { id, index, function: {} }));
      call.id ||= id;
      call.function.name ||= objectOf(piece).name ?? '';
      append(call.function, 'arguments', objectOf(piece).arguments);
    }
  }
  if (calls.length > 0)
    message.tool_calls = calls.map((call) => ({ id: call.id ?? null, type: 'function', function: call.function }));
  return { response, whole };
}

export function foldResponses(events: ServerEvent[]): Folded {
  const last = events.findLast(
    ({ name }) => name === 'response.completed' || name === 'response.incomplete' || name === 'response.failed',
  );
  const response = objectOf(objectOf(last?.value).response);
  const items = events
    .filter(({ name }) => name === 'response.output_item.done')
    .map(({ value }) => objectOf(objectOf(value).item));
  const output = objectsOf(response.output);
  return { response: { ...response, output: output.length > 0 ? output : items }, whole: last !== undefined };
}

export function foldAnthropic(events: ServerEvent[]): Folded {
  const blocks = new Map<Json | undefined, JsonObject>();
  const usage: JsonObject = {};
  let message: JsonObject = {};
  for (const { name, value } of events) {
    const event = objectOf(value);
    if (name === 'message_start') message = objectOf(event.message);
    if (name === 'content_block_start') blocks.set(event.index, { ...objectOf(event.content_block) });
    const block = blocks.get(event.index);
    if (name === 'content_block_delta' && block) {
      for (const key of ['text', 'thinking', 'partial_json']) append(block, key, objectOf(event.delta)[key]);
    }
    // Counts are cumulative, and a later event gives null for those that have not changed.
    const counts = objectOf(objectOf(event.message).usage ?? event.usage);
    for (const [key, count] of Object.entries(counts)) if (count !== null) usage[key] = count;
  }
  const content = [...blocks.values()].map(({ partial_json: json, ...block }) =>
    typeof json === 'string' ? { ...block, input: tryParseJson(json) ?? json } : block,
  );
  return { response: { ...message, content, usage }, whole: events.some(({ name }) => name === 'message_stop') };
}
