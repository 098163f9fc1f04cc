import { tryParseJson, type Json } from '../../core/util/json';

/** Text that holds a JSON object or list is shown as one, unless parsing would round a long number in it. */
export function unpacked(value: Json): Json {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value) || /[:,[]\s*-?\d{16}/.test(value)) return value;
  return tryParseJson(value) ?? value;
}
