import { messageOf } from '../../util/errors';
import { tryParseJson, type Json } from '../../util/json';
import { blocksOf, linesIn, MAX_DOCUMENT_BYTES, tooLarge, type TraceFile } from './bytes';

/** One record of a file, or what stands where one should be. */
export interface Document {
  /** Where it is, as in "line 3". */
  place: string;
  /** The number of its first line. */
  line: number;
  size: number;
  value?: Json;
  damage?: { reason: string; text: string };
}

/** Python writes ids of 64 and 128 bits as numbers, which JSON.parse would round. */
const LONG_ID = /((?:span|trace)_id"\s*:\s*)(\d{16,39})(?=\s*[,}])/g;
/** Python also writes NaN and Infinity, which JSON lacks. Strings are matched only to skip them. */
const STRING_OR_NAN = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?Infinity|NaN/g;

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function parseDocument(bytes: Uint8Array): Pick<Document, 'value' | 'damage'> {
  let text: string;
  try {
    text = utf8.decode(bytes);
  } catch {
    return { damage: { reason: 'it is not UTF-8 text. Save it as UTF-8', text: Buffer.from(bytes).toString() } };
  }
  const exact = text.replace(LONG_ID, (_match, key: string, id: string) => {
    return `${key}"${BigInt(id)
      .toString(16)
      .padStart(key.startsWith('span') ? 16 : 32, '0')}"`;
  });
  try {
    return { value: JSON.parse(exact) as Json };
  } catch (error) {
    const value = /NaN|Infinity/.test(exact) ? withoutNan(exact) : undefined;
    // The parser's message quotes the text around the fault, which may hold a secret.
    const cause = messageOf(error).replace(/, .* is not valid JSON$| in JSON(?= at)| \(line .*/gs, '');
    return value === undefined ? { damage: { reason: `it is not valid JSON (${cause})`, text } } : { value };
  }
}

function withoutNan(text: string): Json | undefined {
  try {
    return tryParseJson(text.replace(STRING_OR_NAN, (match) => (match.startsWith('"') ? match : 'null')));
  } catch {
    // A string with millions of escapes is too much for a regular expression.
    return undefined;
  }
}

const bytesOf = (characters: string) => new Set<number | undefined>(Buffer.from(characters));
const [OPENERS, CLOSERS, CONTINUERS] = [bytesOf('{['), bytesOf('}]'), bytesOf(',:{[')];
/** Space, and the bytes of a byte order mark. */
const BLANKS = bytesOf(' \t\r\n\uFEFF');

const firstMark = (line: Buffer) => line.find((byte) => !BLANKS.has(byte));
const lastMark = (line: Buffer) => line.findLast((byte) => !BLANKS.has(byte));

/** Cuts text into JSON documents: one for each line, one in all, or several that each take many lines. */
class Splitter {
  private line = 0;
  /** The lines of a document that has not ended yet. */
  private held: Buffer[] = [];
  private heldSize = 0;
  private heldFrom = 0;
  private goesOn = false;

  *add(line: Buffer): Generator<Document> {
    this.line++;
    const mark = lastMark(line);
    if (this.held.length > 0 && OPENERS.has(line[0]) && !this.goesOn) yield* this.end();
    if (mark !== undefined) this.goesOn = CONTINUERS.has(mark);
    if (this.held.length === 0) {
      if (mark === undefined) return;
      const mayBeWhole = CLOSERS.has(mark) || !OPENERS.has(firstMark(line));
      const document = mayBeWhole ? this.document(line, this.line) : undefined;
      if (document && (!document.damage || !OPENERS.has(firstMark(line)))) return yield document;
      this.heldFrom = this.line;
    }
    const last = this.held.at(-1);
    // Lines that follow each other in one block are held as one piece, since a large file has millions.
    if (last?.buffer === line.buffer && last.byteOffset + last.length === line.byteOffset) {
      this.held[this.held.length - 1] = Buffer.from(last.buffer, last.byteOffset, last.length + line.length);
    } else this.held.push(line);
    if ((this.heldSize += line.length) > MAX_DOCUMENT_BYTES) throw tooLarge();
  }

  *end(): Generator<Document> {
    if (this.held.length === 0) return;
    const bytes = Buffer.concat(this.held);
    [this.held, this.heldSize] = [[], 0];
    const whole = this.document(bytes, this.heldFrom);
    if (!whole.damage) return yield whole;

    // A console holds the program's own output between the documents.
    const closed = bytes.indexOf('\n}') + 2;
    const first = closed > 1 ? this.document(bytes.subarray(0, closed), this.heldFrom) : whole;
    const isIndented = /^\s*[[{]\s*\n|\n\s+\S/.test(bytes.toString('utf8', 0, 4096));
    if (first.damage && isIndented) return yield whole;
    let line = this.heldFrom;
    if (!first.damage) {
      yield first;
      line += [...linesIn(bytes.subarray(0, closed))].length - 1;
    }
    // A line that was cut after a comma takes the next line with it, so each is tried alone.
    for (const each of linesIn(bytes.subarray(first.damage ? 0 : closed))) {
      if (lastMark(each) !== undefined) yield this.document(each, line);
      line++;
    }
  }

  private document(bytes: Buffer, line: number): Document {
    return { place: `line ${line}`, line, size: bytes.length, ...parseDocument(bytes) };
  }
}

/** The documents of a text file, a block at a time. */
export async function* jsonDocuments(file: TraceFile): AsyncGenerator<Iterable<Document>> {
  const splitter = new Splitter();
  function* documentsIn(block: Buffer) {
    for (const line of linesIn(block)) yield* splitter.add(line);
  }
  for await (const block of blocksOf(file)) yield documentsIn(block);
  yield splitter.end();
}
