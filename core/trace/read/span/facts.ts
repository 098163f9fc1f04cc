import { sumKnown } from '../../../util/collections';
import { isObject, tryParseJson, type Json, type JsonObject } from '../../../util/json';
import { readCall } from '../message/parts';
import { readUtterances } from '../message/shapes';
import { join, utterance, type Utterance } from '../message/utterance';
import { countOf, inclusiveUsage } from '../usage';
import { decoded, idOf, isEmpty, objectOf, objectsOf, textOf, type Maybe } from '../values';
import { unflatten } from './flattened';
import type { Facts, Span } from './span';
import { keysOf, kindOf, statedIn, type Fact } from './stated';

/** OpenInference calls any LangChain runnable with "agent" in its name an agent, prompts and parsers included. */
const RUNNABLE = /^Runnable[A-Z]|Parser$|PromptTemplate$/;
const UUID = /^(?:invoke_agent )?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** Events in which the GenAI conventions put what would otherwise be the span's attributes. */
const DETAILS_EVENT = /^gen_ai\.(?:client\.inference|content)\./;
/** Tools that the provider runs. Instrumentations leave them out of a reply's messages, and the raw reply has them. */
const HOSTED_CALL = /"(?:\w+_search|code_interpreter|mcp|image_generation)_call"|"server_tool_use"/;

/** How a reply starts where it is recorded as JSON, and not as the model's own words. */
const REPLY_AS_JSON =
  /^\s*[[{][^]{0,400}?(?:"role"\s*:\s*"(?:assistant|model)"|"(?:parts|choices|generations|tool_calls|toolCallId)"\s*:)/;

/** What a span means. What its container says wins over its attributes. */
export function factsOf(span: Span): Facts {
  const details = span.events.filter(({ name }) => DETAILS_EVENT.test(name));
  const attributes = details.reduce((all, event) => ({ ...event.attributes, ...all }), span.attributes);
  const stated = statedIn(attributes);
  const own = span.facts ?? {};
  const kind = own.kind ?? kindOf(attributes, stated);
  const count = (fact: Fact) => countOf(stated.get(fact));
  const facts: Facts = {
    kind: kind === 'agent' && RUNNABLE.test(span.name) ? 'other' : kind,
    name: own.name ?? (kind === 'tool' || kind === 'agent' ? textOf(stated.get(`${kind}Name`)) : undefined),
    input: own.input ?? stated.get('input'),
    output: own.output ?? stated.get('output'),
    prompt: own.prompt,
    reply: own.reply,
    callId: own.callId ?? idOf(stated.get('callId')),
    responseId: own.responseId ?? textOf(stated.get('responseId')),
    cut: span.cut,
    finish: textOf(firstItem(stated.get('finish'))),
    model: own.model ?? textOf(stated.get('model')),
    cost: own.cost ?? count('cost') ?? sumKnown([count('inputCost'), count('outputCost')]),
    usage:
      own.usage ??
      inclusiveUsage({
        input: count('inputTokens'),
        output: count('outputTokens'),
        total: count('totalTokens'),
        cacheRead: count('cacheReadTokens'),
        cacheWrite: count('cacheWriteTokens'),
        reasoning: count('reasoningTokens'),
      }),
  };

  // An agent with no name of its own is given its id for one.
  if (kind === 'agent' && UUID.test(facts.name ?? span.name)) facts.name = 'agent';
  if (kind === 'tool' || kind === 'retrieval') {
    const inEvent = (name: string, key: string) => span.events.find((event) => event.name === name)?.attributes[key];
    facts.input ??= inEvent('gen_ai.tool.message', 'content') ?? structure(attributes, 'prompt');
    facts.output ??= decoded(inEvent('gen_ai.choice', 'message')) ?? structure(attributes, 'reply');
    if (kind === 'retrieval') facts.output = structure(attributes, 'documents') ?? facts.output;
    return facts;
  }
  if (kind === 'llm' || facts.input === undefined) facts.prompt ??= promptOf(span, attributes, stated.get('system'));
  if (kind === 'llm' || facts.output === undefined) facts.reply ??= messagesOf(span, attributes, 'reply');
  if (kind === 'llm') readModelCall(facts, attributes, stated.get('replyCalls'));
  return facts;
}

function firstItem(value: Maybe): Maybe {
  return Array.isArray(value) ? value[0] : value;
}

/** A fact that is a structure, which an attribute holds as JSON or many attributes hold flattened. */
function structure(attributes: JsonObject, fact: Fact): Maybe {
  for (const key of keysOf(fact)) {
    const value = decoded(attributes[key]);
    if (!isEmpty(value)) return value;
  }
  return unflatten(attributes, keysOf(fact));
}

/** Messages in span events, as earlier versions of the GenAI conventions had them. */
function eventMessages({ events }: Span, side: 'prompt' | 'reply'): Json[] {
  return events.flatMap(({ name, attributes }): Json[] => {
    const role =
      side === 'reply' ? name === 'gen_ai.choice' && 'assistant' : /^gen_ai\.(\w+)\.message$/.exec(name)?.[1];
    if (!role) return [];
    const body = objectOf(decoded(attributes['gen_ai.event.content']));
    const raw = attributes.content ?? attributes.message ?? body.message ?? body.content ?? null;
    const content = decoded(raw) ?? null;
    if (isObject(content) && content.role !== undefined) return [content];
    return [{ ...attributes, ...body, message: null, role, content: objectsOf(content).length > 0 ? content : raw }];
  });
}

function messagesOf(span: Span, attributes: JsonObject, side: 'prompt' | 'reply'): Utterance[] | undefined {
  const messages = structure(attributes, side) ?? eventMessages(span, side);
  const said = readUtterances(messages, side === 'prompt' ? 'user' : 'assistant');
  return said.length > 0 ? said : undefined;
}

function promptOf(span: Span, attributes: JsonObject, system: Maybe): Utterance[] | undefined {
  const prompt = messagesOf(span, attributes, 'prompt');
  if (!prompt || system === undefined || prompt[0]?.role === 'system') return prompt;
  return [...readUtterances({ role: 'system', content: decoded(system) ?? null }), ...prompt];
}

/** Where a model call's messages have no place of their own, they are in its raw input and output. */
function readModelCall(facts: Facts, attributes: JsonObject, replyCalls: Maybe): void {
  facts.prompt ??= readUtterances(decoded(facts.input), 'user');
  const { output } = facts;
  // The AI SDK records a reply's text and its calls in two attributes.
  const calls = objectsOf(decoded(replyCalls)).map((call) => readCall(call));
  if (calls.length > 0) facts.reply ??= [{ ...utterance('assistant', textOf(output)), calls }];
  if (output !== undefined && (!facts.reply || HOSTED_CALL.test(textOf(output) ?? ''))) facts.reply = rawReply(output);

  // What could not be parsed has been taken for the model's words.
  const words = facts.reply?.[0]?.text;
  const isUnparsed = words === output || keysOf('reply').some((key) => attributes[key] === words);
  if (isUnparsed && isCutShort(words)) Object.assign(facts, { cut: true, reply: undefined });
  if (isCutShort(replyCalls)) facts.cut = true;

  // Each item of one response may be recorded as a message of its own.
  const [reply, ...rest] = facts.reply ?? [];
  if (!reply) return;
  for (const piece of rest) join(reply, piece);
  facts.reply = [reply];
  facts.usage ??= reply.usage;
  facts.model ??= reply.model;
}

/** A limit on an attribute's length leaves JSON that cannot be parsed. */
function isCutShort(reply: Maybe): boolean {
  return typeof reply === 'string' && REPLY_AS_JSON.test(reply) && tryParseJson(reply) === undefined;
}

function rawReply(raw: Json): Utterance[] | undefined {
  const value = decoded(raw);
  // any-agent records a bare list of calls.
  if (objectsOf(value).some((part) => part['tool.name'] != null)) {
    return readUtterances({ role: 'assistant', content: value ?? null });
  }
  const { tool_calls, toolCalls } = objectOf(value);
  const reply = readUtterances(value, (tool_calls ?? toolCalls) == null ? undefined : 'assistant');
  if (reply.length > 0) return reply;
  // Anything else is the model's own text, even where that text is JSON.
  const text = typeof value === 'string' ? value : raw;
  return typeof text === 'string' ? [utterance('assistant', text)] : undefined;
}
