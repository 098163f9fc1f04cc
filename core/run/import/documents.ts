import { messageOf } from '../../util/errors';
import { chunksOf, wholeOf, type TraceFile } from './bytes';
import { jsonDocuments, type Document } from './json-documents';

/** A collector's file exporter puts each request's length before it. A request saved alone has none. */
function* requestsIn(bytes: Buffer): Generator<Buffer, void, void> {
  if (bytes[0] !== 0) return yield bytes;
  for (let start = 0; start < bytes.length;) {
    const end = start + 4 <= bytes.length ? start + 4 + bytes.readUInt32BE(start) : bytes.length;
    yield bytes.subarray(Math.min(start + 4, end - 1), end);
    start = end;
  }
}

async function* protobufDocuments(file: TraceFile): AsyncGenerator<Iterable<Document>> {
  const { decodeRequest } = await import('../../trace/read/span/protobuf');
  let line = 0;
  for (const request of requestsIn(await wholeOf(chunksOf(file)))) {
    const where = { place: `request ${++line}`, line, size: request.length };
    let content: Pick<Document, 'value' | 'damage'>;
    try {
      content = { value: decodeRequest(request) };
    } catch (error) {
      content = { damage: { reason: `it is not a whole OTLP request (${messageOf(error)})` } };
    }
    yield [{ ...where, ...content }];
  }
}

/** The records of a file of any kind, in batches. Each batch must be read before the next is asked for. */
export async function* documentsOf(file: TraceFile): AsyncGenerator<Iterable<Document>> {
  if (file.holds === 'zip') yield* (await import('./zip-documents')).zipDocuments(file);
  else yield* file.holds === 'protobuf' ? protobufDocuments(file) : jsonDocuments(file);
}
