import protobuf from 'protobufjs/light';
import type { Json } from '../../../util/json';

const one = (id: number, type: string) => ({ id, type });
const many = (id: number, type: string) => ({ id, type, rule: 'repeated' });

const ANY_VALUE = {
  stringValue: one(1, 'string'),
  boolValue: one(2, 'bool'),
  intValue: one(3, 'int64'),
  doubleValue: one(4, 'double'),
  arrayValue: one(5, 'ArrayValue'),
  kvlistValue: one(6, 'KeyValueList'),
  bytesValue: one(7, 'bytes'),
};

/** The fields of OTLP's ExportTraceServiceRequest that we read, under their names in OTLP/JSON. */
const requestType = protobuf.Root.fromJSON({
  nested: {
    Request: { fields: { resourceSpans: many(1, 'ResourceSpans') } },
    ResourceSpans: { fields: { resource: one(1, 'Resource'), scopeSpans: many(2, 'ScopeSpans') } },
    Resource: { fields: { attributes: many(1, 'KeyValue') } },
    ScopeSpans: { fields: { spans: many(2, 'Span') } },
    Span: {
      fields: {
        traceId: one(1, 'bytes'),
        spanId: one(2, 'bytes'),
        parentSpanId: one(4, 'bytes'),
        name: one(5, 'string'),
        kind: one(6, 'int32'),
        startTimeUnixNano: one(7, 'fixed64'),
        endTimeUnixNano: one(8, 'fixed64'),
        attributes: many(9, 'KeyValue'),
        droppedAttributesCount: one(10, 'uint32'),
        events: many(11, 'Event'),
        droppedEventsCount: one(12, 'uint32'),
        status: one(15, 'Status'),
        flags: one(16, 'fixed32'),
      },
    },
    Event: { fields: { name: one(2, 'string'), attributes: many(3, 'KeyValue') } },
    Status: { fields: { message: one(2, 'string'), code: one(3, 'int32') } },
    KeyValue: { fields: { key: one(1, 'string'), value: one(2, 'AnyValue') } },
    AnyValue: { fields: ANY_VALUE, oneofs: { value: { oneof: Object.keys(ANY_VALUE) } } },
    ArrayValue: { fields: { values: many(1, 'AnyValue') } },
    KeyValueList: { fields: { values: many(1, 'KeyValue') } },
  },
}).lookupType('Request');

/** The request in its JSON form, with ids in base64. */
export function decodeRequest(body: Uint8Array): Json {
  return requestType.toObject(requestType.decode(body), { longs: String, bytes: String, json: true });
}
