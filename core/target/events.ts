import { createParser } from 'eventsource-parser';
import { isObject, tryParseJson, type Json } from '../util/json';

export interface ServerEvent {
  /** Its `event` field, else the `type` in its data. */
  name?: string;
  text: string;
  /** Its data, where that is JSON. */
  value?: Json;
}

export const END_OF_STREAM = '[DONE]';

export function isEventStream(contentType: string | undefined): boolean {
  return /^text\/event-stream/i.test(contentType ?? '');
}

export function readEvents(body: string): ServerEvent[] {
  const events: ServerEvent[] = [];
  const parser = createParser({
    onEvent({ event, data }) {
      const value = tryParseJson(data);
      const type = isObject(value) && typeof value.type === 'string' ? value.type : undefined;
      events.push({ name: event ?? type, text: data, value });
    },
  });
  // Not every server ends its last event with a blank line.
  parser.feed(`${body}\n\n`);
  return events;
}

export function reportsError({ name, value }: ServerEvent): boolean {
  return name === 'error' || (isObject(value) && Boolean(value.error));
}
