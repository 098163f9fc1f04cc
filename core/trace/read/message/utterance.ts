import { asText, isObject, type Json } from '../../../util/json';
import type { Message, Step, Usage } from '../../trace';

export interface Call {
  id?: string;
  name: string;
  /** Arguments that are not valid JSON stay text. */
  input?: Json;
}

export interface CallResult {
  id?: string;
  name?: string;
  output?: Json;
  /** Absent where the format has no way to say. */
  failed?: boolean;
  error?: string;
}

/** A message of any API or framework, in one shape. */
export interface Utterance {
  role: Message['role'] | 'tool';
  text: string;
  thoughts: string[];
  calls: Call[];
  results: CallResult[];
  /** The id of the model response that it is, or is a piece of. */
  id?: string;
  model?: string;
  /** The agent's own code said it, with no call to a model. */
  scripted?: boolean;
  usage?: Usage;
  cost?: number;
  /** Milliseconds since 1970. */
  time?: number;
  /** Set in a sub-agent's messages: the id of the call that started it, or empty where that is not recorded. */
  within?: string;
}

export function utterance(role: Utterance['role'], text = ''): Utterance {
  return { role, text, thoughts: [], calls: [], results: [] };
}

/** Adds a further piece of one model response to its first. */
export function join(first: Utterance, next: Utterance): void {
  first.text = [first.text, next.text].filter((text) => text !== '').join('\n');
  for (const thought of next.thoughts) first.thoughts.push(thought);
  for (const call of next.calls) first.calls.push(call);
  for (const result of next.results) first.results.push(result);
  first.usage = next.usage ?? first.usage;
  first.model ??= next.model;
}

/** The calls that the model left for the agent to make. The provider has already run the others. */
export function openCalls({ calls, results }: Utterance): Call[] {
  if (results.length === 0) return calls;
  const answered = new Set(results.map((result) => result.id));
  return calls.filter((call) => !answered.has(call.id));
}

/** Whether it is part of what the user and the agent said to each other, and not tool traffic. */
export function isSpoken(said: Utterance): said is Utterance & { role: Message['role'] } {
  if (said.role === 'tool' || said.text === '' || said.within !== undefined) return false;
  return said.role === 'assistant' ? openCalls(said).length === 0 : said.results.length === 0 || said.role === 'user';
}

export function conversationOf(utterances: readonly Utterance[]): Message[] {
  return utterances.filter(isSpoken).map(({ role, text }) => ({ role, content: text }));
}

/** Tools that agent frameworks give a model to hand in its answer with. */
const ANSWER_TOOL =
  /^(?:final_(?:answer|result|output)|finish|submit(?:_answer)?|attempt_completion|(?:mark_)?task_complete)$/;

/** The answer that a model's last reply gives, if it gives one. */
export function answerOf(reply: Utterance): string | undefined {
  const last = openCalls(reply).at(-1);
  if (!last) return reply.text;
  if (!ANSWER_TOOL.test(last.name)) return undefined;
  const values = isObject(last.input) ? Object.values(last.input) : [last.input];
  if (values.length === 0) return reply.text || undefined;
  return asText(values.length === 1 && typeof values[0] === 'string' ? values[0] : last.input);
}

/** What a model call's step shows as its output. The calls' arguments are in their own steps. */
export function shownReply({ text, calls }: Utterance): Json {
  return text !== '' || calls.length === 0 ? text : { tool_calls: calls.map((call) => call.name) };
}

export function outcomeOf(result: CallResult | undefined): Pick<Step, 'output' | 'status' | 'error'> {
  if (result?.failed === undefined) return { output: result?.output, status: 'unknown' };
  return { output: result.output, status: result.failed ? 'error' : 'ok', error: result.error };
}
