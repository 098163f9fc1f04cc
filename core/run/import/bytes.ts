import { createReadStream } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { readAtMost } from '../../system/streams';
import { UserError } from '../../util/errors';

/** The most that is held in memory at once: a JSON document, a line, a protobuf file or an entry of a ZIP. */
export const MAX_DOCUMENT_BYTES = 256 * 2 ** 20;
/** Past one document's worth, a compressed file may unpack to this many times its size. Traces reach about 30. */
const MAX_EXPANSION = 200;
/** Small enough to be done with while it is young. Older buffers wait for a full collection. */
const CHUNK_BYTES = 256 * 1024;

export function tooLarge(): UserError {
  return new UserError(
    `It holds a record of more than ${MAX_DOCUMENT_BYTES / 2 ** 20} MB, which is the limit. Export it as JSON Lines, or in parts`,
  );
}

export function checkExpansion(unpacked: number, packed: number): void {
  if (unpacked > Math.max(MAX_DOCUMENT_BYTES, packed * MAX_EXPANSION)) {
    throw new UserError(`It unpacks to more than ${MAX_EXPANSION} times its size, which is the limit. Unpack it first`);
  }
}

export interface TraceFile {
  path: string;
  size: number;
  gzipped: boolean;
  holds: 'text' | 'protobuf' | 'zip';
}

/** Says what a file is by its first bytes, whatever its name. */
export async function sniff(path: string): Promise<TraceFile> {
  const stats = await stat(path);
  if (stats.isFIFO() || stats.isSocket())
    throw new UserError('It is a pipe, and may have to be read twice. Save it first');
  const handle = await open(path);
  const { buffer } = await handle.read(Buffer.alloc(4), 0, 4, 0).finally(() => handle.close());
  const file: TraceFile = { path, size: stats.size, gzipped: buffer.readUInt16BE() === 0x1f8b, holds: 'text' };
  if (buffer.toString('latin1') === 'PK\x03\x04') return { ...file, holds: 'zip' };
  for await (const head of chunksOf(file)) {
    // A request starts with the byte that is also a line feed, but soon has a tag (0x12) that no text has.
    const isRequest = head[0] === 0x0a || (head[0] === 0 && head[4] === 0x0a);
    return isRequest && head.includes(0x12) ? { ...file, holds: 'protobuf' } : file;
  }
  return file;
}

/** The file's content, unpacked. */
export async function* chunksOf({ path, size, gzipped }: TraceFile): AsyncGenerator<Buffer> {
  const raw = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  // The pipeline's errors surface where the last stream is read.
  const stream = gzipped ? pipeline(raw, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined) : raw;
  let unpacked = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    if (gzipped) checkExpansion((unpacked += chunk.length), size);
    yield chunk;
  }
}

export async function wholeOf(chunks: AsyncIterable<Buffer>): Promise<Buffer> {
  const whole = await readAtMost(chunks, MAX_DOCUMENT_BYTES);
  if (!whole) throw tooLarge();
  return whole;
}

const NEWLINE = 10;

/** The file's content in blocks that each end with a whole line. */
export async function* blocksOf(file: TraceFile): AsyncGenerator<Buffer> {
  let rest: Buffer[] = [];
  let restSize = 0;
  for await (const chunk of chunksOf(file)) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      const firstEnd = chunk.indexOf(NEWLINE) + 1;
      yield Buffer.concat([...rest, chunk.subarray(0, firstEnd)]);
      yield chunk.subarray(firstEnd, end);
      [rest, restSize] = [[], 0];
    }
    rest.push(chunk.subarray(end));
    if ((restSize += chunk.length - end) > MAX_DOCUMENT_BYTES) throw tooLarge();
  }
  if (restSize > 0) yield Buffer.concat(rest);
}

export function* linesIn(block: Buffer): Generator<Buffer> {
  for (let start = 0; start < block.length;) {
    const end = block.indexOf(NEWLINE, start) + 1 || block.length;
    yield block.subarray(start, end);
    start = end;
  }
}
