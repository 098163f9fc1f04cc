import { asText, isObject, tryParseJson, type Json, type JsonObject } from '../../../util/json';
import { firstOf, idOf, listOf, objectOf, textOf, type Maybe } from '../values';
import type { Call, CallResult, Utterance } from './utterance';

const CALL_ID = ['call_id', 'callId', 'tool_call_id', 'toolCallId', 'tool_use_id', 'toolUseId', 'source_call_id', 'id'];
const TOOL_NAME = ['name', 'toolName', 'tool_name', 'function_name', 'tool.name', 'function', 'tool'];
const ARGUMENTS = ['arguments', 'args', 'input', 'tool.args', 'action', 'operation', 'queries', 'code'];
const RESULT = ['output', 'result', 'response', 'content', 'results', 'outputs'];

const TEXT_PART = /^(?:(?:input_|output_|summary_|reasoning_)?text|refusal)$/;
const THOUGHT_PART = /^(?:thinking|reasoning|redacted_thinking)$/;
const CALL_PART = /(?:tool_use|[_-]call)$/;
const RESULT_PART = /(?:tool[_-](?:result|return|error)|_call_(?:output|result|response))$/;
const UI_TOOL_PART = /^tool(?:$|-(?!approval))/;
const MEDIA_PART = /image|audio|video|file|document|blob|uri/;

/** Gemini and Bedrock name a part by its one key, where the others give it a type. */
const KEYED_PARTS = Object.entries({
  toolUse: 'tool_use',
  toolResult: 'tool_result',
  functionCall: 'function_call',
  function_call: 'function_call',
  functionResponse: 'function_call_output',
  function_response: 'function_call_output',
});

export function isCallType(type: string): boolean {
  return CALL_PART.test(type);
}

export function isResultType(type: string): boolean {
  return RESULT_PART.test(type);
}

/** Whether a content block is a call or a result. */
export function isToolPart(part: JsonObject): boolean {
  const type = asText(part.type);
  return isCallType(type) || isResultType(type) || KEYED_PARTS.some(([key]) => isObject(part[key]));
}

export function isThoughtType(type: string): boolean {
  return THOUGHT_PART.test(type);
}

function readArguments(value: Maybe): Maybe {
  if (typeof value !== 'string') return value ?? undefined;
  return value.trim() === '' ? {} : (tryParseJson(value) ?? value);
}

export function readCall(part: JsonObject, type = ''): Call {
  const inner = [part.function, part.custom].find(isObject) ?? part;
  // A tool that the provider hosts is named by its type alone, as in web_search_call.
  const name = textOf(firstOf(inner, TOOL_NAME)) ?? (type.replace(/_call$/, '') || 'unnamed tool');
  return { id: idOf(firstOf(part, CALL_ID)), name, input: readArguments(firstOf(inner, ARGUMENTS)) };
}

/** A result's content. Blocks that are all text become that text. */
export function readOutput(content: Maybe): Maybe {
  if (typeof content !== 'object' || content === null) return content ?? undefined;
  const blocks = Array.isArray(content) ? content : [content];
  // Bedrock wraps a value as { json }.
  const [only] = blocks;
  if (Array.isArray(content) && blocks.length === 1 && isObject(only) && Object.keys(only).join() === 'json')
    return only.json;
  const texts = blocks.map((block) => {
    if (!isObject(block)) return undefined;
    const isText = typeof block.type === 'string' ? TEXT_PART.test(block.type) : Object.keys(block).length === 1;
    return isText && typeof block.text === 'string' ? block.text : undefined;
  });
  return texts.length > 0 && !texts.includes(undefined) ? texts.join('\n') : content;
}

export function readResult(part: JsonObject, type = ''): CallResult {
  const content = firstOf(part, RESULT);
  // The AI SDK wraps an output as { type: 'json' | 'text' | 'error-json' | 'error-text', value }.
  const wrapper = type === 'tool-result' ? textOf(objectOf(content).type) : undefined;
  const error = textOf(part.error) ?? textOf(objectOf(part.error).message) ?? textOf(part.errorText);
  const flag = part.is_error ?? part.isError;
  const failed =
    flag === true ||
    error !== undefined ||
    part.status === 'error' ||
    part.status === 'failed' ||
    type === 'tool-error' ||
    wrapper?.startsWith('error') === true ||
    textOf(objectOf(content).type)?.endsWith('_tool_result_error') === true;
  const canTell = flag === false || part.status === 'success' || /tool[_-]result$/.test(type);
  return {
    id: idOf(firstOf(part, CALL_ID) ?? listOf(part.tool_call_ids)[0]),
    name: textOf(firstOf(part, TOOL_NAME)),
    output: readOutput(wrapper === undefined ? content : (objectOf(content).value ?? content)),
    failed: failed || (canTell ? false : undefined),
    error,
  };
}

function addCall(said: Utterance, part: JsonObject, type: string): void {
  const call = readCall(part, type);
  said.calls.push(call);
  // A hosted tool's item holds its outcome as well. The agent answers the other kinds in a later item.
  const hosted = type === 'hosted_tool_call' || type === 'tool_use' || (part.call_id ?? part.callId) == null;
  const ran =
    firstOf(part, RESULT) !== undefined || part.error != null || /^(?:completed|failed)$/.test(asText(part.status));
  if (hosted && ran && type !== 'function_call') {
    const result = readResult(part);
    said.results.push({ ...result, failed: result.failed ?? false });
  }
}

/** An AI SDK UI message has one part for a call and its result, of the type tool-NAME or tool-invocation. */
export function addUiCall(said: Utterance, part: JsonObject, type = ''): void {
  said.calls.push(readCall(part, type.replace(/^tool-/, '')));
  if (firstOf(part, [...RESULT, 'errorText']) !== undefined) said.results.push(readResult(part, 'tool_result'));
}

function addText(said: Utterance, text: string | undefined, separator: string): void {
  if (text !== undefined) said.text += said.text === '' ? text : separator + text;
}

function thoughtOf(part: JsonObject): string | undefined {
  const pieces = [...listOf(part.summary), ...listOf(part.content)].map((piece) => textOf(objectOf(piece).text) ?? '');
  return textOf(firstOf(part, ['thinking', 'reasoning', 'text', 'content'])) ?? textOf(pieces.join('\n\n').trim());
}

/** Adds a content block, or a Responses item, to the message that it belongs to. */
export function addPart(said: Utterance, part: Json, previous?: Json): void {
  // A model's text blocks are one text, cut where a citation starts. A person's blocks are separate texts.
  const separator = said.role === 'assistant' && objectOf(previous).text !== undefined ? '' : '\n';
  if (!isObject(part)) return addText(said, textOf(part), separator);
  const type = textOf(part.type);
  if (type === undefined) {
    const keyed = KEYED_PARTS.find(([key]) => isObject(part[key]));
    if (keyed) return addTypedPart(said, objectOf(part[keyed[0]]), keyed[1], separator);
    if (part['tool.name'] != null) return addCall(said, part, 'tool_call');
  }
  addTypedPart(said, part, part.thought === true ? 'thinking' : (type ?? 'text'), separator);
}

function addTypedPart(said: Utterance, part: JsonObject, type: string, separator: string): void {
  if (TEXT_PART.test(type)) addText(said, textOf(part.text ?? part.content ?? part.refusal), separator);
  else if (isResultType(type)) said.results.push(readResult(part, type));
  else if (isCallType(type)) addCall(said, part, type);
  else if (isThoughtType(type)) {
    const thought = thoughtOf(part);
    if (thought !== undefined) said.thoughts.push(thought);
  } else if (part.toolCallId != null || UI_TOOL_PART.test(type))
    addUiCall(said, objectOf(part.toolInvocation ?? part), type);
  else addText(said, MEDIA_PART.exec(type)?.[0].replace(/.+/, '[$&]'), '\n');
}
