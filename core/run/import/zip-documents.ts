import { inflateRawSync } from 'node:zlib';
import { Decompress } from 'fzstd';
import { openPromise, type Entry, type ZipFile } from 'yauzl';
import { messageOf } from '../../util/errors';
import { checkExpansion, MAX_DOCUMENT_BYTES, tooLarge, wholeOf, type TraceFile } from './bytes';
import { parseDocument, type Document } from './json-documents';

/** An Inspect log repeats its samples in summaries and a journal. */
const SAMPLE = /^samples\/.+\.json$/;
const [STORED, DEFLATE, ZSTD] = [0, 8, 93];

function unpack(packed: Buffer, { compressionMethod, uncompressedSize }: Entry): Buffer {
  if (compressionMethod === STORED) return packed;
  if (compressionMethod === DEFLATE) return inflateRawSync(packed, { maxOutputLength: uncompressedSize || 1 });
  if (compressionMethod !== ZSTD) throw new Error(`compression method ${compressionMethod} is not supported`);
  const unpacked = Buffer.alloc(uncompressedSize);
  let size = 0;
  // `set` throws where an entry is larger than it claims to be.
  new Decompress((chunk) => {
    unpacked.set(chunk, size);
    size += chunk.length;
  }).push(packed, true);
  return unpacked;
}

async function read(zip: ZipFile, entry: Entry): Promise<Pick<Document, 'value' | 'damage'>> {
  try {
    const stream = await zip.openReadStreamPromise(entry, { decodeFileData: false });
    return parseDocument(unpack(await wholeOf(stream), entry));
  } catch (error) {
    return { damage: { reason: `it cannot be unpacked (${messageOf(error)})` } };
  }
}

/** The samples of an Inspect `.eval` log, one at a time. */
export async function* zipDocuments({ path, size }: TraceFile): AsyncGenerator<Iterable<Document>> {
  const zip = await openPromise(path, { autoClose: false });
  try {
    // A sample that was logged again appears twice, and the later one counts.
    const samples = new Map<string, Entry>();
    for await (const entry of zip.eachEntry()) {
      if (SAMPLE.test(entry.fileName)) samples.set(entry.fileName, entry);
    }
    let unpacked = 0;
    for (const { uncompressedSize } of samples.values()) {
      if (uncompressedSize > MAX_DOCUMENT_BYTES) throw tooLarge();
      checkExpansion((unpacked += uncompressedSize), size);
    }
    const inOrder = [...samples].sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
    for (const [place, entry] of inOrder) yield [{ place, line: 0, size: 0, ...(await read(zip, entry)) }];
  } finally {
    zip.close();
  }
}
