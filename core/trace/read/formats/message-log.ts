import { isObject, type Json, type JsonObject } from '../../../util/json';
import { MessageReader } from '../message/shapes';
import { traceOfUtterances } from '../messages';
import { countOf, readUsage } from '../usage';
import { firstOf, idOf, known, objectOf, textOf, type Maybe } from '../values';
import { recordsOf, type Assemble, type Imported, type Sink } from './format';
import { apiOf, isMessageEntry, markOpenEnds } from './records';

export const SESSION_KEYS = ['session_id', 'sessionId', 'conversation_id', 'thread_id'];

function sessionOf(entry: Maybe): string | undefined {
  return idOf(firstOf(objectOf(entry), SESSION_KEYS));
}

/** Claude Code logs notices, progress and its result between the messages. They have a type and no message. */
function isNotice(entry: Maybe): boolean {
  const { type, subtype, role, message } = objectOf(entry);
  const isBare = typeof type === 'string' && role === undefined && !isObject(message);
  return isBare && (subtype !== undefined || !isMessageEntry(entry));
}

const isResult = (entry: Maybe) => isNotice(entry) && objectOf(entry).type === 'result';

export function isLogEntry(entry: Maybe): entry is JsonObject {
  const { type, message } = objectOf(entry);
  return isMessageEntry(entry) || (isObject(message) && (type === 'user' || type === 'assistant'));
}

/** One conversation, from a list of its messages or from the lines of a log. */
export function readMessageLog(entries: Json[]): Imported {
  const messages = entries.filter((entry) => !isNotice(entry) && objectOf(entry).isMeta !== true);
  const { utterances, unread } = new MessageReader().read(messages);
  const trace = traceOfUtterances(utterances, unread);
  const results = entries.filter(isResult).map(objectOf);
  const result = results.at(-1);
  // A log that ends in a result is whole, though it leaves out the prompt.
  if (!result) markOpenEnds(trace);
  else if (result.is_error === true) trace.error = textOf(result.result ?? result.subtype) ?? 'The agent failed.';
  else trace.output = textOf(result.result) ?? trace.output;
  if (result && results.length === 1) {
    trace.usage = readUsage(result.usage) ?? trace.usage;
    trace.cost_usd = countOf(result.total_cost_usd ?? result.cost_usd);
    trace.latency_ms = countOf(result.duration_ms) ?? trace.latency_ms;
  }
  const session_id = sessionOf(entries.find(sessionOf));
  return { format: apiOf(messages), id: session_id, trace, metadata: known({ session_id }) };
}

const assemble: Assemble = (pieces) => readMessageLog(recordsOf(pieces));

/** A file with one message on each line. A line that names no session belongs to that of the line before it. */
export class MessageLog {
  private begun = false;

  constructor(public current: string) {}

  add(entry: Maybe, sink: Sink): boolean {
    // An Anthropic response is itself a message. With no question before it, it is a record of its own.
    const belongs = isLogEntry(entry) ? this.begun || entry.stop_reason === undefined : this.begun && isResult(entry);
    if (!belongs) return false;
    this.begun = true;
    this.current = sessionOf(entry) ?? this.current;
    sink.piece({ traceId: this.current, id: this.current, record: objectOf(entry) }, assemble);
    return true;
  }

  passesOver(entry: Maybe): boolean {
    if (!isNotice(entry)) return false;
    const opensLog = /^(?:summary|system|file-history-snapshot)$/.test(textOf(objectOf(entry).type) ?? '');
    this.current = sessionOf(entry) ?? this.current;
    return this.begun || opensLog || sessionOf(entry) !== undefined;
  }
}
