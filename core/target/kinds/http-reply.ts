import type { HttpSettings } from '../../suite/schema/target';
import { startOf } from '../../system/log';
import { asText, isObject, tryParseJson, type Json } from '../../util/json';
import { AGENT, type Outcome } from '../agent';
import { END_OF_STREAM, isEventStream, readEvents, reportsError } from '../events';
import { isReplyObject, outcomeOfText, outcomeOfValue } from '../reply';
import { valueAt } from './placeholders';

export function quoted(body: string): string {
  return body.trim() ? `It sent: ${startOf(body)}` : 'It sent no body.';
}

/** The answer that `http.output` found, with the messages that `http.messages` finds in `sources`. */
function mapped(answer: Json, sources: (Json | undefined)[], settings: HttpSettings, body: string): Outcome {
  const path = settings.messages;
  const state = sources.map((source) => valueAt(source, 'state')).findLast((value) => value !== undefined);
  const withState = (outcome: Outcome): Outcome =>
    'reply' in outcome && state !== undefined
      ? { reply: { ...outcome.reply, report: { state, ...outcome.reply.report } } }
      : outcome;
  if (path === undefined) return withState(outcomeOfValue(answer));
  const found = sources.map((source) => valueAt(source, path)).filter((value) => value !== undefined);
  if (found.length === 0) return { fault: `The response has nothing at http.messages, "${path}". ${quoted(body)}` };
  return withState(outcomeOfValue({ output: answer, messages: found.flat() }));
}

function nothingAt(path: string, body: string): Outcome {
  return { fault: `The response has nothing at http.output, "${path}". ${quoted(body)}` };
}

function outcomeOfStream(body: string, settings: HttpSettings): Outcome {
  const all = readEvents(body).filter(({ text }) => text !== END_OF_STREAM);
  const failure = all.find(reportsError);
  if (failure) return { fault: `${AGENT} reported an error in its event stream. ${quoted(failure.text)}` };
  const { output, event } = settings;
  const events = all.filter(({ name }) => event === undefined || (name ?? 'message') === event);
  if (events.length === 0) return { fault: `The stream held no ${event ? `"${event}" ` : ''}event. ${quoted(body)}` };

  const values = events.map(({ value }) => value);
  if (output !== undefined) {
    const parts = events.filter(({ value }) => (valueAt(value, output) ?? null) !== null);
    if (parts.length === 0) return nothingAt(output, body);
    // Thoughts and tool arguments often stream in the same field as the answer.
    const names = [...new Set(parts.map(({ name }) => name ?? 'message'))];
    if (names.length > 1) {
      return { fault: `Events of several kinds have "${output}". Set http.event to one of: ${names.join(', ')}.` };
    }
    const answer = parts.map(({ value }) => asText(valueAt(value, output))).join('');
    return mapped(
      answer,
      all.map(({ value }) => value),
      settings,
      body,
    );
  }
  const replies = values.filter(isReplyObject);
  if (replies.length === 1) return outcomeOfValue(replies[0]);
  if (values.some(isObject) || new Set(events.map(({ name }) => name)).size > 1) {
    return {
      fault: `It is not clear which part of the stream is the answer. Set http.output, http.event or both. ${quoted(body)}`,
    };
  }
  const pieces = values.every((value) => typeof value === 'string') ? values : events.map(({ text }) => text);
  return { reply: { output: pieces.join('') } };
}

/** What a successful response says. */
export function outcomeOfResponse(body: string, contentType: string | undefined, settings: HttpSettings): Outcome {
  if (isEventStream(contentType)) return outcomeOfStream(body, settings);
  const value = tryParseJson(body);
  if (settings.output !== undefined) {
    const answer = valueAt(value, settings.output);
    return answer === undefined || answer === null
      ? nothingAt(settings.output, body)
      : mapped(answer, [value], settings, body);
  }
  if (/^\s*<(!doctype html|html)/i.test(body)) {
    return {
      fault: `${AGENT} answered with a web page. Check http.url, and whether it needs a login. ${quoted(body)}`,
    };
  }
  if (!contentType?.includes('json')) return outcomeOfText(body);
  if (value === undefined)
    return { fault: `The response is sent as ${contentType}, but is not one JSON value. ${quoted(body)}` };
  return typeof value === 'string' || value === null ? outcomeOfValue(value) : outcomeOfText(body);
}
