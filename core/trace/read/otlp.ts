import { messageOf, UserError } from '../../util/errors';
import { isObject, type Json, type JsonObject } from '../../util/json';
import { MAX_DEPTH } from './limits';
import type { Span } from './span/span';
import { firstOf, listOf, numberOf, objectOf, objectsOf, textOf, type Maybe } from './values';

/** The spans in the body of an OTLP export request, already decompressed. A bad body is a UserError. */
export async function decodeOtlp(body: Uint8Array, encoding: 'json' | 'protobuf'): Promise<Span[]> {
  const decode =
    encoding === 'protobuf'
      ? (await import('./span/protobuf')).decodeRequest
      : (bytes: Uint8Array) => JSON.parse(new TextDecoder().decode(bytes)) as Json;
  let request: Json;
  try {
    request = decode(body);
  } catch (error) {
    throw new UserError(`It is not a whole OTLP export request in ${encoding}: ${messageOf(error)}.`);
  }
  if (!isObject(request)) throw new UserError('It is not an OTLP export request, which is an object.');
  return readOtlp(request) ?? [];
}

/** Tempo says `batches`, older OTLP names the scope an instrumentation library, and protobuf dumps use snake case. */
const RESOURCES = ['resourceSpans', 'resource_spans', 'batches'];
const SCOPES = ['scopeSpans', 'scope_spans', 'instrumentationLibrarySpans', 'instrumentation_library_spans'];
const PARENT_IS_REMOTE = 0x200;
const SERVER_KINDS: Maybe[] = [2, 'SPAN_KIND_SERVER'];

/** The spans of an export request in JSON, or undefined where `request` is not one. */
export function readOtlp(request: JsonObject): Span[] | undefined {
  const resources = firstOf(request, RESOURCES);
  if (!Array.isArray(resources)) return undefined;
  return objectsOf(resources).flatMap((group) => {
    const resource = attributesOf(objectOf(group.resource).attributes);
    const spans = objectsOf(firstOf(group, SCOPES)).flatMap((scope) => objectsOf(scope.spans));
    return spans.map((span) => readSpan(span, resource));
  });
}

function readSpan(span: JsonObject, resource: JsonObject): Span {
  const milliseconds = (nanoseconds: Maybe) => (numberOf(nanoseconds) ?? 0) / 1e6 || undefined;
  return {
    traceId: hexId(span.traceId ?? span.trace_id, 32) ?? '',
    id: hexId(span.spanId ?? span.span_id, 16) ?? '',
    parentId: hexId(span.parentSpanId ?? span.parent_span_id, 16),
    remoteParent: ((numberOf(span.flags) ?? 0) & PARENT_IS_REMOTE) !== 0 || SERVER_KINDS.includes(span.kind),
    name: textOf(span.name) ?? '',
    start: milliseconds(span.startTimeUnixNano ?? span.start_time_unix_nano),
    end: milliseconds(span.endTimeUnixNano ?? span.end_time_unix_nano),
    cut: hasDropped(span),
    error: errorOfStatus(span.status),
    attributes: attributesOf(span.attributes),
    events: objectsOf(span.events).map(({ name, attributes }) => ({
      name: textOf(name) ?? '',
      attributes: attributesOf(attributes),
    })),
    resource,
  };
}

const DROPPED = [
  'droppedAttributesCount',
  'droppedEventsCount',
  'dropped_attributes_count',
  'dropped_events_count',
  'otel.dropped_attributes_count',
  'otel.dropped_events_count',
];

/** Whether a span, or Jaeger's tags of one, counts anything as dropped. */
export function hasDropped(fields: JsonObject): boolean {
  return DROPPED.some((key) => (numberOf(fields[key]) ?? 0) > 0);
}

export function errorOfStatus(value: Maybe): string | undefined {
  const status = objectOf(value);
  const code = status.code ?? status.status_code ?? value;
  const failed = code === 2 || (typeof code === 'string' && /error$/i.test(code));
  return failed ? (textOf(status.message ?? status.description) ?? '') : undefined;
}

/** An id in lower-case hex, from hex, base64 or a number. An id of zeros is no id. */
export function hexId(value: Maybe, digits: 16 | 32): string | undefined {
  let id = typeof value === 'number' ? value.toString(16).padStart(digits, '0') : textOf(value);
  if (id === undefined) return undefined;
  if (/^(?:0x)?[\da-f]+$/i.test(id)) id = id.toLowerCase().replace('0x', '');
  else if (/^(?:[a-z\d+/]{11}=|[a-z\d+/]{22}==)$/i.test(id)) {
    id = Array.from(atob(id), (byte) => byte.charCodeAt(0).toString(16).padStart(2, '0')).join('');
  }
  return /^0*$/.test(id) ? undefined : id;
}

/** Attributes as a plain object, from one of those or from a list of keys and values. */
export function attributesOf(value: Maybe, depth = 1): JsonObject {
  if (isObject(value)) return value;
  // With no prototype, an attribute named __proto__ is an attribute like any other.
  const attributes = Object.create(null) as JsonObject;
  for (const entry of listOf(value)) {
    if (isObject(entry) && typeof entry.key === 'string') attributes[entry.key] = valueOf(entry.value, depth);
  }
  return attributes;
}

function valueOf(value: Maybe, depth: number): Json {
  if (!isObject(value)) return value ?? null;
  if (typeof value.stringValue === 'string') return value.stringValue;
  // Such a value is refused if a step comes to hold it, and costs the other traces of the request nothing.
  if (depth > MAX_DEPTH) return value;
  const list = value.arrayValue ?? value.array_value;
  if (list != null) return listOf(objectOf(list).values).map((item) => valueOf(item, depth + 1));
  const map = value.kvlistValue ?? value.kvlist_value;
  if (map != null) return attributesOf(listOf(objectOf(map).values), depth + 1);
  const number = numberOf(firstOf(value, ['intValue', 'doubleValue', 'int_value', 'double_value']));
  return number ?? Object.values(value)[0] ?? null;
}
