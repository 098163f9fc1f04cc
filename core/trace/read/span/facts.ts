import { sumKnown } from '../../../util/collections';
import { isObject, type Json, type JsonObject } from '../../../util/json';
import type { StepKind } from '../../trace';
import { readCall } from '../message/parts';
import { readUtterances } from '../message/shapes';
import { utterance, type Utterance } from '../message/utterance';
import { countOf, inclusiveUsage } from '../usage';
import { decoded, firstOf, idOf, isEmpty, objectOf, objectsOf, textOf, type Maybe } from '../values';
import { CONVENTIONS, type Convention } from './conventions';
import { unflatten } from './flattened';
import type { Facts, Span } from './span';

type Fact = Exclude<keyof Convention, 'kinds'>;

const KINDS = CONVENTIONS.flatMap(({ kinds = {} }) => Object.entries(kinds));
const KEYS: Partial<Record<Fact, string[]>> = {};
for (const convention of CONVENTIONS) {
  for (const fact of Object.keys(convention) as (keyof Convention)[]) {
    if (fact !== 'kinds') (KEYS[fact] ??= []).push(...(convention[fact] ?? []));
  }
}

export function stated(attributes: JsonObject, fact: Fact): Maybe {
  return firstOf(attributes, KEYS[fact] ?? []);
}

export function kindIn(kinds: Record<string, StepKind>, value: Maybe): StepKind | undefined {
  const word = textOf(value)?.toLowerCase();
  return word !== undefined && Object.hasOwn(kinds, word) ? kinds[word] : undefined;
}

function kindOf(attributes: JsonObject): StepKind | undefined {
  let plumbing: StepKind | undefined;
  for (const [key, kinds] of KINDS) {
    const kind = kindIn(kinds, attributes[key]);
    if (kind !== undefined && kind !== 'other') return kind;
    plumbing ??= kind;
  }
  if (plumbing) return plumbing;
  // Early instrumentations name no operation.
  if (attributes['gen_ai.tool.name'] != null || attributes['ai.toolCall.name'] != null) return 'tool';
  return stated(attributes, 'model') === undefined ? undefined : 'llm';
}

/** A fact that is a structure, which an attribute holds as JSON or many attributes hold flattened. */
function structure(attributes: JsonObject, fact: Fact): Maybe {
  const keys = KEYS[fact] ?? [];
  return keys.map((key) => decoded(attributes[key])).find((value) => !isEmpty(value)) ?? unflatten(attributes, keys);
}

/** Messages in span events, as the GenAI conventions had them before 1.37. */
function eventMessages({ events }: Span, side: 'prompt' | 'reply'): Json[] {
  return events.flatMap(({ name, attributes }): Json[] => {
    const role =
      side === 'reply' ? name === 'gen_ai.choice' && 'assistant' : /^gen_ai\.(\w+)\.message$/.exec(name)?.[1];
    if (!role) return [];
    const body = objectOf(decoded(attributes['gen_ai.event.content']));
    const raw = attributes.content ?? attributes.message ?? body.message ?? body.content ?? null;
    const content = decoded(raw);
    if (isObject(content) && content.role !== undefined) return [content];
    return [
      { ...attributes, ...body, message: null, role, content: objectsOf(content).length > 0 ? (content ?? null) : raw },
    ];
  });
}

function messagesOf(span: Span, attributes: JsonObject, side: 'prompt' | 'reply'): Utterance[] | undefined {
  const messages = structure(attributes, side) ?? eventMessages(span, side);
  const said = readUtterances(messages, side === 'prompt' ? 'user' : 'assistant');
  if (said.length === 0) return undefined;
  const system = side === 'prompt' && said[0]?.role !== 'system' ? decoded(stated(attributes, 'system')) : undefined;
  return system === undefined ? said : [...readUtterances({ role: 'system', content: system }), ...said];
}

/** The AI SDK records a reply's text and its calls in two attributes. */
function splitReply(attributes: JsonObject): Utterance[] | undefined {
  const calls = objectsOf(decoded(stated(attributes, 'replyCalls'))).map((call) => readCall(call));
  return calls.length === 0 ? undefined : [{ ...utterance('assistant', textOf(stated(attributes, 'output'))), calls }];
}

function attributeFacts(span: Span, attributes: JsonObject, kind: StepKind | undefined): Facts {
  const get = (fact: Fact) => stated(attributes, fact);
  const count = (fact: Fact) => countOf(get(fact));
  const facts: Facts = {
    kind,
    input: get('input'),
    output: get('output'),
    model: textOf(get('model')),
    cost: count('cost') ?? sumKnown([count('inputCost'), count('outputCost')]),
    usage: inclusiveUsage({
      input: count('inputTokens'),
      output: count('outputTokens'),
      total: count('totalTokens'),
      cacheRead: count('cacheReadTokens'),
      cacheWrite: count('cacheWriteTokens'),
      reasoning: count('reasoningTokens'),
    }),
  };
  if (kind === 'tool' || kind === 'retrieval') {
    const inEvent = (name: string, key: string) => span.events.find((event) => event.name === name)?.attributes[key];
    facts.input ??= inEvent('gen_ai.tool.message', 'content') ?? structure(attributes, 'prompt');
    facts.output ??= decoded(inEvent('gen_ai.choice', 'message')) ?? structure(attributes, 'reply');
    if (kind === 'retrieval') facts.output = structure(attributes, 'documents') ?? facts.output;
    facts.name = kind === 'tool' ? textOf(get('toolName')) : undefined;
    facts.callId = idOf(get('callId'));
    return facts;
  }
  if (kind === 'agent') facts.name = textOf(get('agentName'));
  facts.prompt = messagesOf(span, attributes, 'prompt');
  facts.reply = messagesOf(span, attributes, 'reply') ?? (kind === 'llm' ? splitReply(attributes) : undefined);
  facts.responseId = textOf(get('responseId'));
  facts.finish = textOf([get('finish')].flat()[0]);
  return facts;
}

/** OpenInference calls any LangChain runnable with "agent" in its name an agent, prompts and parsers included. */
const RUNNABLE = /^Runnable[A-Z]|Parser$|PromptTemplate$/;

export function factsOf(span: Span): Facts {
  // The current GenAI conventions may put the messages in an event of the span.
  const details = span.events.filter(({ name }) => /^gen_ai\.(?:client\.inference|content)\./.test(name));
  const attributes = details.reduce((all, event) => ({ ...event.attributes, ...all }), span.attributes);
  const kind = span.facts?.kind ?? kindOf(attributes);
  const facts = attributeFacts(span, attributes, kind === 'agent' && RUNNABLE.test(span.name) ? 'other' : kind);
  const own = Object.entries(span.facts ?? {}).filter(([key, value]) => value != null && key !== 'kind');
  Object.assign(facts, Object.fromEntries(own));
  if (facts.kind === 'llm') readModelCall(facts);
  return facts;
}

/** Where a model call's messages have no place of their own, they are in its raw input and output. */
function readModelCall(facts: Facts): void {
  facts.prompt ??= readUtterances(decoded(facts.input), 'user');
  if (facts.reply === undefined && facts.output !== undefined) {
    const output = decoded(facts.output);
    const calls = objectsOf(output).filter((part) => part['tool.name'] != null);
    const reply = readUtterances(calls.length > 0 ? { role: 'assistant', content: calls } : output);
    facts.reply = reply.length > 0 ? reply : textReply(facts.output, output);
  }
  const last = facts.reply?.at(-1);
  facts.usage ??= last?.usage;
  facts.model ??= last?.model;
}

/** An output that is not a message is the model's own text, even where that text is JSON. */
function textReply(raw: Json, value: Maybe): Utterance[] | undefined {
  if (isObject(value) && (value.tool_calls ?? value.toolCalls) != null) return readUtterances(value, 'assistant');
  if (typeof value === 'string') return [utterance('assistant', value)];
  return typeof raw === 'string' ? [utterance('assistant', raw)] : undefined;
}
