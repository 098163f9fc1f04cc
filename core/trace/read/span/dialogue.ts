import { asText, isObject } from '../../../util/json';
import type { Message } from '../../trace';
import { readUtterances } from '../message/shapes';
import { answerOf, conversationOf, utterance, type Utterance } from '../message/utterance';
import { decoded, firstOf, isEmpty, type Maybe } from '../values';
import { ancestorsOf, type Node } from './tree';

export interface Dialogue {
  conversation: Message[];
  output: string | null;
  /** The spans that enclose everything the agent did, outermost first. */
  frames: Node[];
}

/** The keys under which applications usually put the question and the answer. */
const QUESTION_KEYS = ['input', 'question', 'query', 'prompt', 'message', 'user_input', 'text', 'task'];
const ANSWER_KEYS = ['output', 'answer', 'final_output', 'final_answer', 'response', 'result', 'text', 'content'];

function promptIn(input: Maybe): Utterance[] {
  const value = decoded(input);
  const messages = readUtterances(value);
  if (messages.some((said) => said.role === 'user')) return messages;
  const question = isObject(value) ? firstOf(value, QUESTION_KEYS) : value;
  return typeof question === 'string' && question !== '' ? [utterance('user', question)] : [];
}

function answerIn(output: Maybe): string | undefined {
  const value = decoded(output);
  if (isEmpty(value)) return undefined;
  const messages = readUtterances(value);
  if (messages.length > 0) return lastAnswer(messages);
  // Text is the answer as it stands, where the agent answers in JSON and a framework has not wrapped it.
  const answer = isObject(value) ? firstOf(value, ANSWER_KEYS) : value;
  return typeof answer === 'string' ? answer : asText(value);
}

function lastAnswer(messages: readonly Utterance[] = []): string | undefined {
  const last = messages.findLast((said) => said.role === 'assistant' || (said.role === 'user' && said.text !== ''));
  return last?.role === 'assistant' ? answerOf(last) : undefined;
}

function framesOf(nodes: readonly Node[]): Node[] {
  const calls = nodes.filter(({ kind }) => kind === 'llm' || kind === 'tool' || kind === 'retrieval');
  const [first] = calls;
  if (!first) return nodes.filter((node) => !node.parent).slice(0, 1);
  const frames = ancestorsOf(first).reverse();
  for (const call of calls) {
    const above = ancestorsOf(call).reverse();
    const shared = frames.findIndex((frame, index) => frame !== above[index]);
    if (shared !== -1) frames.length = shared;
  }
  return frames;
}

const questionsIn = (messages: readonly Message[]) => messages.filter(({ role }) => role === 'user');

/** What the user asked and was told. The spans around the whole run know best; after them, the model calls. */
export function dialogueOf(nodes: readonly Node[], outer: { input?: Maybe; output?: Maybe }): Dialogue {
  const frames = framesOf(nodes);
  const models = nodes.filter((node) => node.kind === 'llm' && !ancestorsOf(node).some(({ kind }) => kind === 'tool'));
  const reply = models.at(-1)?.reply;
  const said = lastAnswer(reply);

  let output: string | undefined;
  let asked: Message[] = [];
  for (const frame of [outer, ...frames] as Partial<Node>[]) {
    // An answer in JSON that the model wrote is whole, though it may have a key such as "answer".
    if (said && frame.output === said) output ??= said;
    output ??= lastAnswerOfFrame(frame);
    if (questionsIn(asked).length === 0) asked = conversationOf(frame.prompt ?? promptIn(frame.input));
  }
  const conversation = fullest(asked, models);
  if (conversation.length === 0) {
    const input = [outer, ...frames].map((frame) => decoded(frame.input)).find((value) => !isEmpty(value));
    if (input !== undefined) conversation.push({ role: 'user', content: asText(input) });
  }
  return { conversation, output: output ?? said ?? null, frames };
}

function lastAnswerOfFrame({ reply, output }: Partial<Node>): string | undefined {
  return (reply && lastAnswer(reply)) || answerIn(output);
}

/** A model's prompt adds the instructions and the earlier turns, unless it is a template filled in with the question. */
function fullest(asked: Message[], models: readonly Node[]): Message[] {
  const prompts = [models[0], models.at(-1)].map((model) => conversationOf(model?.prompt ?? []));
  const [first = [], last = []] = prompts;
  const question = questionsIn(asked).at(-1)?.content;
  if (question === undefined) {
    const goesOn = questionsIn(first).every(({ content }, index) => content === questionsIn(last)[index]?.content);
    return goesOn && questionsIn(last).length > questionsIn(first).length ? last : first;
  }
  const instructions = asked[0]?.role === 'system' ? [] : first.filter(({ role }) => role === 'system');
  const hasHistory = first.some(({ role }) => role === 'assistant') && questionsIn(first).at(-1)?.content === question;
  return hasHistory && first.length > asked.length ? first : [...instructions, ...asked];
}
