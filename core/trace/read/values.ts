import { isObject, tryParseJson, type Json, type JsonObject } from '../../util/json';

/** Lenient readers of outside JSON: a value of the wrong type counts as absent. */

export type Maybe = Json | undefined;

const NOTHING: JsonObject = Object.freeze({});

export function objectOf(value: Maybe): JsonObject {
  return isObject(value) ? value : NOTHING;
}

export function listOf(value: Maybe): Json[] {
  return Array.isArray(value) ? value : [];
}

export function objectsOf(value: Maybe): JsonObject[] {
  return listOf(value).filter(isObject);
}

/** Text that is not empty. */
export function textOf(value: Maybe): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** An id or a name, which some producers write as a number. */
export function idOf(value: Maybe): string | undefined {
  return typeof value === 'number' ? String(value) : textOf(value);
}

/** A number, which 64-bit fields and decimal costs spell as text. */
export function numberOf(value: Maybe): number | undefined {
  const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

/** The value of the first of `keys` that holds one. */
export function firstOf(object: JsonObject, keys: readonly string[]): Maybe {
  for (const key of keys) {
    const value = object[key];
    if (value != null) return value;
  }
  return undefined;
}

/** The entries that say something, or undefined where none does. */
export function known(entries: Record<string, Maybe>): JsonObject | undefined {
  const kept = Object.entries(entries).filter((entry): entry is [string, Json] => !isEmpty(entry[1]));
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

export function isEmpty(value: Maybe): boolean {
  return value == null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
}

/** The object or list that a text spells in JSON, perhaps twice over. Any other value is returned as it is. */
export function decoded(value: Maybe): Maybe {
  if (typeof value !== 'string' || !/^\s*["[{]/.test(value)) return value ?? undefined;
  const inner = tryParseJson(value) ?? value;
  return typeof inner === 'string' && inner !== value ? decoded(inner) : inner;
}

/** Text without the quotes that a producer added by writing it as JSON. */
export function unquoted(value: Maybe): Maybe {
  return typeof value === 'string' && value.startsWith('"') ? (tryParseJson(value) ?? value) : value;
}

const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(\.\d+)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?$/i;

/** Milliseconds since 1970, with fractions, from ISO 8601 (UTC where no zone is named) or a count in any usual unit. */
export function timeOf(value: Maybe): number | undefined {
  const iso = typeof value === 'string' ? ISO_TIME.exec(value) : null;
  if (iso) {
    const [, day, clock, fraction = '0', zone = 'Z'] = iso;
    const offset = /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}` : 'Z';
    return numberOf(Date.parse(`${day}T${clock}${offset}`) + Number(fraction) * 1000);
  }
  const count = numberOf(value);
  if (count === undefined || count <= 0 || count >= 1e20) return undefined;
  if (count >= 1e17) return count / 1e6;
  if (count >= 1e14) return count / 1e3;
  return count >= 1e11 ? count : count * 1000;
}

/** The time between two moments, to the microsecond. */
export function elapsed(from: number | undefined, to: number | undefined): number | undefined {
  return from === undefined || to === undefined ? undefined : Math.max(0, Math.round((to - from) * 1000) / 1000);
}

export function isoTime(time: number | undefined): string | undefined {
  return time === undefined ? undefined : (new Date(time).toJSON() ?? undefined);
}
