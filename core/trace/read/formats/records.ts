import { sumKnown } from '../../../util/collections';
import { UserError } from '../../../util/errors';
import { asText, isObject, type Json, type JsonObject } from '../../../util/json';
import { addUsage, toolCalls } from '../../queries';
import { TRACE_VERSION, type Trace } from '../../trace';
import type { Verdict } from '../../verdict';
import { isCallType, isResultType } from '../message/parts';
import { isMessage, MessageReader } from '../message/shapes';
import { traceOfUtterances } from '../messages';
import { readReportedSteps } from '../steps';
import { countOf, readUsage } from '../usage';
import {
  decoded,
  firstOf,
  idOf,
  isoTime,
  known,
  listOf,
  numberOf,
  objectOf,
  objectsOf,
  textOf,
  timeOf,
  type Maybe,
} from '../values';
import { markPartial, type Format, type Imported } from './format';
import { markOpenEnds } from './open-ends';
import { brokenVerdict, feedbackIn, importedVerdict, scoreVerdict } from './scores';

const LISTS = ['messages', 'traj', 'history', 'trajectory', 'conversation', 'transcript', 'chat', 'items', 'contents'];
const REQUESTS = ['request', 'responses_create_params', 'body'];
const QUESTIONS = ['input', 'inputs', 'question', 'query', 'prompt'];
const LISTS_AND_QUESTIONS = [...LISTS, ...QUESTIONS];
const ANSWERS = ['response', 'output', 'outputs', 'answer', 'completion', 'final_output'];
const STEPS_BESIDE = ['steps', 'intermediate_steps', 'tool_calls', 'toolCalls', 'tools_called'];
const NOT_METADATA = new Set([
  ...LISTS,
  ...REQUESTS,
  ...QUESTIONS,
  ...ANSWERS,
  'system',
  'instructions',
  'usage',
  'metadata',
]);

/** A message, or a log entry around one. */
export function isMessageEntry(entry: Maybe): boolean {
  return isMessage(entry) || (isObject(entry) && isMessage(entry.message));
}

export function isMessageList(value: Maybe): value is Json[] {
  return Array.isArray(value) && value.some(isMessageEntry);
}

function isResponse(value: Maybe): boolean {
  const { choices, candidates, output, role } = objectOf(value);
  return (
    role === 'assistant' ||
    isMessageList(output) ||
    objectsOf(choices ?? candidates).some((each) => isObject(each.message ?? each.content))
  );
}

/** Which API's form a list of messages has. Plain text is the same in all three. */
export function apiOf(messages: Maybe): string {
  for (const entry of objectsOf(messages)) {
    const { type, content } = objectOf(entry.message ?? entry);
    if (typeof type === 'string' && (isCallType(type) || isResultType(type))) return 'openai-responses';
    if (objectsOf(content).some((block) => block.type === 'tool_use' || block.type === 'thinking')) return 'anthropic';
  }
  return 'openai-chat';
}

function listIn(request: JsonObject): Json[] | undefined {
  for (const key of LISTS_AND_QUESTIONS) {
    // Tables often hold a list of messages as JSON text.
    const list = decoded(request[key]);
    if (isMessageList(list)) return list;
  }
  return undefined;
}

function conversationIn(record: JsonObject): Pick<Imported, 'format' | 'trace'> | undefined {
  const request = objectOf(REQUESTS.map((key) => record[key]).find(isObject) ?? record);
  const list = listIn(request);
  const answer = firstOf(record, ANSWERS);
  const response =
    [objectOf(answer).body, answer, record].find(isResponse) ?? (isMessageList(answer) ? answer : undefined);
  if (list === undefined && response === undefined) return undefined;

  const reader = new MessageReader();
  const system = request.system ?? request.instructions ?? objectOf(response).instructions ?? null;
  if (list) reader.read({ system, messages: list });
  else reader.read({ system, messages: [] }).read(textOf(firstOf(request, QUESTIONS)), 'user');
  const last = reader.utterances.at(-1);
  if (response !== undefined) reader.read(response);
  else if (last?.role !== 'assistant') reader.read(textOf(answer), 'assistant');
  const answeredApart = response === undefined && last?.role === 'user' && reader.utterances.at(-1) !== last;

  const model = textOf(request.model);
  if (model) for (const said of reader.utterances) said.model ??= model;
  const trace = traceOfUtterances(reader.utterances, reader.unread);
  markOpenEnds(trace, record.error != null || verdictsIn(record, trace).length > 0);
  if (request.previous_response_id != null)
    markPartial(trace, 'The request goes on from a response that is not in it.');
  if (answeredApart && last.results.length === 0)
    markPartial(trace, 'The record has no steps between the last question and the answer.');
  const beside = STEPS_BESIDE.find((key) => listOf(record[key]).length > 0);
  if (beside && toolCalls(trace).length === 0)
    markPartial(trace, `The record's "${beside}" are not among its messages.`);
  const { object, type, created, created_at } = objectOf(response);
  trace.started_at ??= isoTime(timeOf(created ?? created_at));
  return { trace, format: object === 'response' ? 'openai-responses' : type === 'message' ? 'anthropic' : apiOf(list) };
}

export function traceWithoutSteps(conversation: Trace['conversation'], output: Maybe): Trace {
  return {
    version: TRACE_VERSION,
    conversation,
    output: output == null ? null : asText(output),
    steps: [],
    coverage: 'unknown',
    coverage_note: 'The file records the question and the answer, and no steps.',
  };
}

/** A question and an answer, perhaps with steps in our own form. */
function exchangeIn(record: JsonObject): Pick<Imported, 'format' | 'trace'> | undefined {
  const question = firstOf(record, QUESTIONS);
  if (question === undefined || !ANSWERS.some((key) => record[key] !== undefined)) return undefined;
  const content = asText(firstOf(objectOf(question), QUESTIONS) ?? question);
  const trace = traceWithoutSteps([{ role: 'user', content }], firstOf(record, ANSWERS));
  try {
    if (Array.isArray(record.steps)) {
      trace.steps = readReportedSteps(record.steps);
      trace.usage = readUsage(record.usage) ?? addUsage(trace.steps.map((step) => step.usage));
      trace.cost_usd = countOf(record.cost_usd) ?? sumKnown(trace.steps.map((step) => step.cost_usd));
      Object.assign(trace, { coverage: 'complete', coverage_note: undefined });
    }
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    trace.coverage_note = `The record's steps are not in Casetrace's form: ${error.message}`;
  }
  return { format: 'record', trace };
}

function verdictsIn(record: JsonObject, { error }: Trace): Verdict[] {
  const reward = numberOf(record.reward ?? objectOf(record.reward_info).reward);
  if (reward !== undefined) return [scoreVerdict('reward', reward)];
  if (error !== undefined) return [brokenVerdict(error)];
  const flag = ['passed', 'resolved', 'correct'].find((key) => typeof record[key] === 'boolean');
  if (flag === undefined) return [];
  const passed = record[flag] === true;
  return [importedVerdict(flag, passed ? 'pass' : 'fail', Number(passed), `The file says "${flag}": ${passed}.`)];
}

function metadataIn(record: JsonObject): JsonObject | undefined {
  const keys = Object.keys(record).filter(
    (key) => !NOT_METADATA.has(key) && typeof listOf(record[key])[0] !== 'object',
  );
  if (keys.length === 0 && record.metadata === undefined) return undefined;
  return known({ ...Object.fromEntries(keys.map((key) => [key, record[key]])), ...objectOf(record.metadata) });
}

/** A record around a conversation: a request, a response, both, or a benchmark's rollout. */
export const readRecord: Format = (record, sink) => {
  // The spans say more than the record around them.
  if (objectsOf(record.spans).length > 0) return false;
  const found = conversationIn(record) ?? exchangeIn(record);
  if (!found) return false;
  const { trace } = found;
  trace.usage ??= readUsage(record.usage);
  trace.cost_usd ??= countOf(record.cost_usd);
  trace.latency_ms = countOf(record.latency_ms ?? record.duration_ms) ?? trace.latency_ms;
  trace.model ??= textOf(record.model);
  trace.started_at =
    isoTime(timeOf(firstOf(record, ['started_at', 'start_time', 'timestamp', 'created_at']))) ?? trace.started_at;
  trace.error = trace.output === null ? textOf(objectOf(record.error).message ?? record.error) : undefined;
  trace.feedback = feedbackIn(record) ?? feedbackIn(objectOf(record.metadata));
  const trial = countOf(record.trial);
  sink.trace({
    format: found.format,
    trace,
    id: idOf(firstOf(record, ['id', 'trace_id', 'custom_id']) ?? objectOf(record.response).id),
    case: idOf(firstOf(record, ['task_id', 'case_id', 'case', 'instance_id'])),
    attempt: trial === undefined ? countOf(record.attempt ?? record.epoch) : trial + 1,
    verdicts: verdictsIn(record, trace),
    metadata: metadataIn(record),
  });
  return true;
};
