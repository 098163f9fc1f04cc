import { isObject, type Json, type JsonObject } from '../../../util/json';
import { MessageReader } from '../message/shapes';
import { traceOfUtterances } from '../messages';
import { countOf, readUsage } from '../usage';
import { firstOf, idOf, known, objectOf, textOf, type Maybe } from '../values';
import type { Imported } from './format';
import { apiOf, isMessageEntry, markOpenEnds } from './records';

const SESSION = ['session_id', 'sessionId', 'conversation_id', 'thread_id'];

export function sessionOf(entry: Maybe): string | undefined {
  return idOf(firstOf(objectOf(entry), SESSION));
}

/** Claude Code logs notices, progress and its result between the messages. They have a type and no message. */
export function isNotice(entry: Maybe): entry is JsonObject {
  return (
    isObject(entry) &&
    typeof entry.type === 'string' &&
    entry.role === undefined &&
    !isObject(entry.message) &&
    (entry.subtype !== undefined || !isMessageEntry(entry))
  );
}

export function isLogEntry(entry: Maybe): boolean {
  return (
    isMessageEntry(entry) ||
    (isObject(entry) && isObject(entry.message) && (entry.type === 'user' || entry.type === 'assistant'))
  );
}

/** One conversation, from a list of its messages or from the lines of a log. */
export function readMessageLog(entries: Json[]): Imported {
  const messages = entries.filter((entry) => !isNotice(entry) && objectOf(entry).isMeta !== true);
  const { utterances, unread } = new MessageReader().read(messages);
  const trace = traceOfUtterances(utterances, unread);
  const result = objectOf(entries.findLast((entry) => isNotice(entry) && entry.type === 'result'));
  // A log that ends in a result is whole, though it leaves out the prompt.
  if (result.type === undefined) markOpenEnds(trace);
  if (result.is_error === true) trace.error = textOf(result.result ?? result.subtype) ?? 'The agent reported an error.';
  else trace.output = textOf(result.result) ?? trace.output;
  trace.usage = readUsage(result.usage) ?? trace.usage;
  trace.cost_usd = countOf(result.total_cost_usd ?? result.cost_usd) ?? trace.cost_usd;
  trace.latency_ms = countOf(result.duration_ms) ?? trace.latency_ms;
  const session_id = sessionOf(entries.find(sessionOf));
  return { format: apiOf(messages), id: session_id, trace, metadata: known({ session_id }) };
}
