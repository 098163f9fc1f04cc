import type { JsonObject } from '../../../util/json';
import { attributesOf, errorOfStatus, hasDropped, hexId, readOtlp } from '../otlp';
import type { Span } from '../span/span';
import { keysOf } from '../span/stated';
import { traceOfSpans } from '../spans';
import { firstOf, known, listOf, numberOf, objectOf, objectsOf, textOf, timeOf, type Maybe } from '../values';
import type { Assemble, Format, Sink } from './format';
import { markUnfinished } from './open-ends';
import { readOwnExport } from './own-export';

/** The ids that traces are grouped by. Resources also name hosts, users and paths, which are left out. */
function metadataOf(spans: readonly Span[]): JsonObject | undefined {
  const first = (keys: string[]) => {
    const span = spans.find(({ attributes }) => firstOf(attributes, keys) !== undefined);
    return span && firstOf(span.attributes, keys);
  };
  const resource = spans[0]?.resource ?? {};
  return known({
    session_id: first(keysOf('session')),
    user_id: first(keysOf('user')),
    service: textOf(resource['service.name'])?.replace(/^unknown_service.*/, ''),
    version: resource['service.version'],
    environment: resource['deployment.environment.name'] ?? resource['deployment.environment'],
  });
}

function assembler(format: string): Assemble {
  return (pieces, id) => {
    const spans = pieces.flatMap(({ span }) => span ?? []).sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
    return (
      readOwnExport(spans) ?? { format, id, trace: markUnfinished(traceOfSpans(spans)), metadata: metadataOf(spans) }
    );
  };
}

const [OTLP, JAEGER, SDK] = [assembler('otlp'), assembler('jaeger'), assembler('otel-sdk')];

function add(sink: Sink, span: Span, assemble: Assemble): void {
  sink.piece({ traceId: span.traceId || undefined, id: span.id, parentId: span.parentId, span }, assemble);
}

export const readOtlpRequest: Format = (record, sink) => {
  const spans = readOtlp(record);
  for (const span of spans ?? []) add(sink, span, OTLP);
  // A collector writes its other signals to the same file.
  return spans !== undefined || record.resourceLogs !== undefined || record.resourceMetrics !== undefined;
};

export const readJaegerTrace: Format = (record, sink) => {
  const spans = objectsOf(record.spans);
  if (spans[0]?.spanID === undefined) return false;
  for (const span of spans) {
    const references = objectsOf(span.references).filter(({ traceID }) => traceID === span.traceID);
    const parent = references.find(({ refType }) => refType === 'CHILD_OF') ?? references[0];
    const process = objectOf(span.process ?? objectOf(record.processes)[textOf(span.processID) ?? '']);
    const attributes = attributesOf(span.tags);
    const [start, duration] = [numberOf(span.startTime), numberOf(span.duration)];
    const failed = attributes.error === true || attributes['otel.status_code'] === 'ERROR';
    const events = objectsOf(span.logs).map(({ fields }) => attributesOf(fields));
    add(
      sink,
      {
        traceId: hexId(span.traceID, 32) ?? '',
        id: hexId(span.spanID, 16) ?? '',
        parentId: hexId(parent?.spanID ?? span.parentSpanID, 16),
        remoteParent: attributes['span.kind'] === 'server',
        name: textOf(span.operationName) ?? '',
        start: start && start / 1000,
        end: start && duration !== undefined ? (start + duration) / 1000 : undefined,
        cut: hasDropped(attributes),
        error: failed ? (textOf(attributes['otel.status_description']) ?? '') : undefined,
        attributes,
        events: events.map((fields) => ({ name: textOf(fields.event) ?? '', attributes: fields })),
        resource: { ...attributesOf(process.tags), 'service.name': process.serviceName ?? null },
      },
      JAEGER,
    );
  }
  return true;
};

/** The JavaScript SDK keeps a time as seconds and nanoseconds. */
function momentOf(value: Maybe): number | undefined {
  const [seconds, nanoseconds] = listOf(value).map(numberOf);
  return seconds === undefined ? timeOf(value) : seconds * 1000 + (nanoseconds ?? 0) / 1e6;
}

const SPAN_ID = ['span_id', 'spanId'];

/** A span as an SDK or its console exporter prints it. */
export const readSdkSpan: Format = (span, sink) => {
  const context = objectOf(firstOf(span, ['context', '_spanContext', 'spanContext']) ?? span);
  const id =
    firstOf(context, SPAN_ID) ?? (span.traceId !== undefined && span.attributes !== undefined ? span.id : undefined);
  if (id == null || typeof span.name !== 'string') return false;
  const parent = objectOf(span.parent ?? span.parentSpanContext);
  const start = momentOf(firstOf(span, ['start_time', 'startTime', 'startTimeUnixNano', 'timestamp']));
  const microseconds = span.timestamp === undefined ? undefined : numberOf(span.duration);
  const attributes = attributesOf(span.attributes);
  const resource = objectOf(span.resource);
  add(
    sink,
    {
      traceId: hexId(context.trace_id ?? context.traceId, 32) ?? '',
      id: hexId(id, 16) ?? '',
      parentId: hexId(
        firstOf(span, ['parent_id', 'parent_span_id', 'parentId', 'parentSpanId']) ?? firstOf(parent, SPAN_ID),
        16,
      ),
      remoteParent: (parent.is_remote ?? parent.isRemote) === true || /server$/i.test(textOf(span.kind) ?? ''),
      name: span.name,
      start,
      end:
        momentOf(firstOf(span, ['end_time', 'endTime', 'endTimeUnixNano'])) ??
        (start && microseconds !== undefined ? start + microseconds / 1000 : undefined),
      cut: hasDropped(span),
      error: errorOfStatus(span.status ?? { code: span.status_code ?? null, message: span.status_message ?? null }),
      // Phoenix moves OpenInference's kind out of the attributes.
      attributes: span.span_kind == null ? attributes : { 'openinference.span.kind': span.span_kind, ...attributes },
      events: objectsOf(span.events ?? span.span_events).map((event) => ({
        name: textOf(event.name ?? event.event_name) ?? '',
        attributes: attributesOf(event.attributes),
      })),
      resource: attributesOf(resource.attributes ?? resource),
    },
    SDK,
  );
  return true;
};
