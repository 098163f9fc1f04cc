import { isObject, type Json, type JsonObject } from '../../../util/json';
import { MessageReader } from '../message/shapes';
import { traceOfUtterances } from '../messages';
import { countOf, readUsage } from '../usage';
import { firstOf, idOf, known, objectOf, textOf, type Maybe } from '../values';
import { markPartial, recordsOf, type Assemble, type Imported, type Sink } from './format';
import { markOpenEnds } from './open-ends';
import { apiOf, isMessageEntry } from './records';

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

/** Each line of a Claude Code session names the one before it. The first may follow a notice that was passed over. */
function hasBrokenChain(entries: readonly Json[]): boolean {
  const ids = new Set(entries.map((entry) => objectOf(entry).uuid));
  return entries.some((entry, index) => {
    const parent = textOf(objectOf(entry).parentUuid);
    return index > 0 && parent !== undefined && !ids.has(parent);
  });
}

function reportsSubagentCalls(entry: Json): boolean {
  const { toolUseResult, tool_use_result } = objectOf(entry);
  return Boolean(objectOf(toolUseResult ?? tool_use_result).totalToolUseCount);
}

/** One conversation, from a list of its messages or from the lines of a log. */
export function readMessageLog(entries: Json[]): Imported {
  const messages = entries.filter((entry) => !isNotice(entry) && objectOf(entry).isMeta !== true);
  const { utterances, unread } = new MessageReader().read(messages);
  const trace = traceOfUtterances(utterances, unread);
  const results = entries.filter(isResult).map(objectOf);
  // A result with messages after it ended an earlier turn.
  const result = entries.findLastIndex(isResult) > entries.findLastIndex(isLogEntry) ? results.at(-1) : undefined;
  // A log that ends in a result is whole, though it leaves out the prompt.
  if (!result) markOpenEnds(trace, false);
  else if (result.is_error === true) trace.error = textOf(result.result ?? result.subtype) ?? 'The agent failed.';
  else trace.output = textOf(result.result) ?? trace.output;
  if (result && results.length === 1) {
    trace.usage = readUsage(result.usage) ?? trace.usage;
    trace.cost_usd = countOf(result.total_cost_usd ?? result.cost_usd);
    trace.latency_ms = countOf(result.duration_ms) ?? trace.latency_ms;
  }
  if (hasBrokenChain(entries)) markPartial(trace, 'A line of the log follows one that is not in it.');
  if (entries.some(reportsSubagentCalls) && utterances.every((said) => said.within === undefined)) {
    markPartial(trace, "A sub-agent's steps are in another file.");
  }
  const session_id = sessionOf(entries.find(sessionOf));
  return { format: apiOf(messages), id: session_id, trace, metadata: known({ session_id }) };
}

const assemble: Assemble = (pieces) => readMessageLog(recordsOf(pieces));

/** A file with one message on each line. A line that names no session belongs to that of the line before it. */
export class MessageLog {
  /** The session of the last message. */
  private last?: string;

  constructor(private current: string) {}

  add(entry: Maybe, sink: Sink): boolean {
    const begun = this.last !== undefined;
    // An Anthropic response is itself a message. With no question before it, it is a record of its own.
    const belongs = isLogEntry(entry) ? begun || entry.stop_reason === undefined : begun && isResult(entry);
    if (!belongs) return false;
    this.last = this.current = sessionOf(entry) ?? this.current;
    sink.piece({ traceId: this.current, id: this.current, record: objectOf(entry) }, assemble);
    return true;
  }

  passesOver(entry: Maybe, sink: Sink): boolean {
    if (!isNotice(entry)) return false;
    const { type, uuid, parentUuid = null } = objectOf(entry);
    this.current = sessionOf(entry) ?? this.current;
    // The next message may name it as the line before.
    if (uuid !== undefined && this.current === this.last) {
      sink.piece({ traceId: this.current, id: this.current, record: { type: 'notice', uuid, parentUuid } }, assemble);
    }
    const opensLog = /^(?:summary|system|file-history-snapshot)$/.test(textOf(type) ?? '');
    return this.last !== undefined || opensLog || sessionOf(entry) !== undefined;
  }
}
