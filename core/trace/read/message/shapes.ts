import { asText, isObject, type Json, type JsonObject } from '../../../util/json';
import { readUsage } from '../usage';
import { decoded, firstOf, listOf, objectOf, objectsOf, textOf, timeOf, type Maybe } from '../values';
import { addPart, addUiCall, isCallType, isResultType, isThoughtType, isToolPart, readCall, readResult } from './parts';
import { join, utterance, type Utterance } from './utterance';

type Role = Utterance['role'];

const ROLES = new Map<Maybe, Role>(
  Object.entries({
    system: ['system', 'developer', 'SystemMessage'],
    user: ['user', 'human', 'HumanMessage'],
    assistant: ['assistant', 'ai', 'model', 'gpt', 'AIMessage', 'AIMessageChunk'],
    tool: ['tool', 'function', 'ipython', 'ToolMessage', 'FunctionMessage'],
  }).flatMap(([role, spellings]) => spellings.map((spelling) => [spelling, role as Role])),
);

/** Wrappers are never nested deeper than this. */
const MAX_WRAPPERS = 8;

function roleOf({ role, type }: JsonObject): Role | undefined {
  return typeof role === 'string'
    ? (ROLES.get(role) ?? ROLES.get(role.toLowerCase()))
    : type === 'function'
      ? undefined
      : ROLES.get(type);
}

/** The role of a Responses item that stands beside the messages: a call, a result or reasoning. */
function itemRoleOf({ type }: JsonObject): Role | undefined {
  if (typeof type !== 'string') return undefined;
  if (isResultType(type)) return 'tool';
  return isCallType(type) || isThoughtType(type) ? 'assistant' : undefined;
}

const BODY = ['content', 'parts', 'contents', 'tool_calls', 'function_call', 'refusal', 'message', 'data'];

export function isMessage(value: Maybe): value is JsonObject {
  if (!isObject(value)) return false;
  if (roleOf(value)) return value.role !== undefined || firstOf(value, BODY) !== undefined;
  return itemRoleOf(value) !== undefined || (value.lc === 1 && ROLES.has(listOf(value.id).at(-1)));
}

function readMessage(message: JsonObject, role: Role): Utterance {
  const said = utterance(role);
  const content = message.parts ?? message.content ?? message.contents ?? message.refusal ?? '';
  if (role === 'tool' && !objectsOf(content).some(isToolPart)) {
    said.results.push(readResult(message.parts ? { ...message, content } : message));
    return said;
  }
  if (typeof content === 'string') said.text = content;
  else if (Array.isArray(content)) content.forEach((part, index) => addPart(said, part, content[index - 1]));
  else if (isObject(content) && isToolPart(content)) addPart(said, content);
  else said.text = textOf(objectOf(content).text) ?? asText(content);
  if (role !== 'assistant') return said;

  if (said.calls.length === 0) for (const part of objectsOf(message.toolInvocations)) addUiCall(said, part);
  const extra = objectOf(message.additional_kwargs);
  const calls = listedCalls(message, extra).map((call) => readCall(call));
  // LangChain lists a call both here and among the content blocks.
  if (said.calls.length === 0) said.calls = calls;
  else if (calls.length > 0) {
    const ids = new Set(calls.map((call) => call.id));
    said.calls = [...said.calls.filter((call) => !ids.has(call.id)), ...calls];
  }
  const thought = textOf(message.reasoning_content ?? message.reasoning ?? extra.reasoning_content);
  if (thought !== undefined) said.thoughts.push(thought);
  said.id = textOf(message.id);
  addResponseFacts(said, message);
  return said;
}

/** The calls beside a message's content, from the first place that has any. */
function listedCalls(message: JsonObject, extra: JsonObject): JsonObject[] {
  const valid = objectsOf(decoded(message.tool_calls ?? message.toolCalls));
  const listed = message.invalid_tool_calls ? [...valid, ...objectsOf(message.invalid_tool_calls)] : valid;
  if (listed.length > 0) return listed;
  const raw = objectsOf(extra.tool_calls);
  return raw.length > 0 ? raw : objectsOf([message.function_call ?? null, extra.function_call ?? null]);
}

function addResponseFacts(said: Utterance, response: JsonObject): void {
  const metadata = objectOf(response.response_metadata ?? response.llm_output ?? response.llmOutput);
  said.model ??= textOf(response.model ?? response.modelVersion ?? metadata.model_name);
  said.usage ??=
    readUsage(response.usage_metadata ?? response.usageMetadata) ??
    readUsage(response.usage) ??
    readUsage(metadata.token_usage ?? metadata.tokenUsage ?? metadata.usage);
}

/** LangChain has a list of generations for each prompt. */
function firstGeneration(generations: Maybe): Maybe {
  return Array.isArray(generations) ? generations.flat()[0] : undefined;
}

/** Finds the messages in a list, a request, a response, or a framework's wrapper around one of those. */
export class MessageReader {
  readonly utterances: Utterance[] = [];
  /** Entries of a list that were not messages. */
  unread = 0;
  private afterItem = false;
  private inLog = false;
  /** Claude Code logs each block of a response apart, each with the usage, and tool results between them. */
  private logged?: Map<string, Utterance>;

  read(value: Maybe, role?: Role, depth = 0): this {
    if (value == null) return this;
    if (depth > MAX_WRAPPERS) this.unread++;
    else if (Array.isArray(value)) this.readList(value, role, depth + 1);
    else if (isObject(value)) this.readObject(value, role, depth + 1);
    else if (role !== undefined && typeof value === 'string') this.add(utterance(role, value));
    else this.unread++;
    return this;
  }

  private readList(list: Json[], role: Role | undefined, depth: number): void {
    const paired = list.length === 2 ? ROLES.get(list[0]) : undefined;
    if (paired) this.add(readMessage({ content: list[1] ?? null }, paired));
    else for (const entry of list) this.read(entry, role, depth);
  }

  private readObject(value: JsonObject, fallback: Role | undefined, depth: number): void {
    const role = roleOf(value);
    const wrapped = value.message ?? (role && value.data);
    if (isObject(wrapped)) return this.readWrapped(value, wrapped, role ?? fallback, depth);
    if (role) return this.add(readMessage(value, role), value);
    if (value.lc === 1 && isObject(value.kwargs)) {
      return void this.read(value.kwargs, ROLES.get(listOf(value.id).at(-1)) ?? fallback, depth);
    }
    const itemRole = itemRoleOf(value);
    if (itemRole) {
      const item = utterance(itemRole);
      addPart(item, value);
      return this.add(item, value, true);
    }
    if (this.readResponse(value, depth) || this.readRequest(value, depth)) return;
    if (fallback && firstOf(value, BODY) !== undefined) this.add(readMessage(value, fallback));
    else if (fallback && typeof value.text === 'string') this.add(utterance(fallback, value.text));
    else this.unread++;
  }

  private readWrapped(wrapper: JsonObject, message: JsonObject, role: Role | undefined, depth: number): void {
    const before = this.utterances.length;
    this.inLog = wrapper.type === 'assistant';
    this.read(message, role, depth);
    this.inLog = false;
    for (const said of this.utterances.slice(before)) {
      said.time ??= timeOf(wrapper.timestamp);
      said.within = textOf(wrapper.parent_tool_use_id) ?? (wrapper.isSidechain === true ? '' : undefined);
    }
  }

  private readResponse(value: JsonObject, depth: number): boolean {
    // Further choices are other answers to the same request, and the agent goes on with the first.
    const choice = listOf(value.choices ?? value.candidates)[0] ?? firstGeneration(value.generations);
    if (choice === undefined && value.content === undefined && value.output === undefined) return false;
    const content = objectOf(choice ?? value).content;
    const output = [value.output].flat().some((item) => isMessage(item) || isMessage(objectOf(item).message));
    const reply = isMessage(content) ? content : (choice ?? (output ? value.output : undefined));
    if (reply === undefined) return false;
    const before = this.utterances.length;
    this.read(reply, 'assistant', depth);
    const last = this.utterances.slice(before).findLast((said) => said.role === 'assistant');
    if (last) addResponseFacts(last, value);
    this.afterItem = false;
    return true;
  }

  private readRequest(value: JsonObject, depth: number): boolean {
    const input = value.model !== undefined || listOf(value.input).some(isMessage) ? value.input : undefined;
    const messages = value.messages ?? (listOf(value.contents).some(isMessage) ? value.contents : input);
    if (messages == null) return false;
    const system =
      firstOf(value, ['system', 'instructions', 'systemInstruction', 'system_instruction']) ??
      objectOf(value.config).system_instruction;
    if (system != null) this.add(readMessage(isObject(system) ? system : { content: system }, 'system'));
    this.read(messages, messages === input && typeof input === 'string' ? 'user' : undefined, depth);
    return true;
  }

  private add(said: Utterance, source?: JsonObject, isItem = false): void {
    const last = this.utterances.at(-1);
    // One Responses reply is several items.
    const continues = (isItem || this.afterItem) && last?.role === 'assistant' && said.role === 'assistant';
    const logId = this.inLog ? said.id : undefined;
    const first = continues ? last : logId === undefined ? undefined : this.logged?.get(logId);
    said.time = timeOf(source?.timestamp);
    if (first) join(first, said);
    else this.utterances.push(said);
    if (logId !== undefined && !first) (this.logged ??= new Map()).set(logId, said);
    this.afterItem = isItem;
  }
}

/** The messages in `value`. `role` is that of text and messages that name none. */
export function readUtterances(value: Maybe, role?: Role): Utterance[] {
  return new MessageReader().read(value, role).utterances;
}
