import { isAscii } from 'node:buffer';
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
  /** `text` is what can be read of it, if anything. */
  damage?: { reason: string; text?: string; linesBefore?: number };
}

/** Python writes ids of 64 and 128 bits as numbers, which JSON.parse would round. */
const HAS_LONG_IDS = /span_id"\s*:\s*\d{16}/;
const LONG_ID = /((?:span|trace|parent)_id"\s*:\s*)(\d{16,39})(?=\s*[,}])/g;
/** Python also writes NaN and Infinity, which JSON lacks. Strings are matched only to skip them. */
const STRING_OR_NAN = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?Infinity|NaN/g;

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function parseDocument(bytes: Buffer): Pick<Document, 'value' | 'damage'> {
  let text: string;
  try {
    text = isAscii(bytes) ? bytes.toString('latin1') : utf8.decode(bytes);
  } catch {
    return { damage: { reason: 'it is not UTF-8 text. Save it as UTF-8', text: bytes.toString() } };
  }
  const exact = HAS_LONG_IDS.test(text) ? withHexIds(text) : text;
  try {
    return { value: JSON.parse(exact) as Json };
  } catch (error) {
    const value = /NaN|Infinity/.test(exact) ? withoutNan(exact) : undefined;
    return value === undefined ? { damage: damageIn(exact, error) } : { value };
  }
}

function withHexIds(text: string): string {
  return text.replace(LONG_ID, (_match, key: string, id: string) => {
    const hex = BigInt(id).toString(16);
    return `${key}"${hex.padStart(key.startsWith('trace') ? 32 : 16, '0')}"`;
  });
}

/** The parser's own message is not passed on, since it quotes the text around the fault, which may hold a secret. */
function damageIn(text: string, error: unknown): Document['damage'] {
  const position = /at position (\d+)/.exec(messageOf(error))?.[1];
  const isCut = /end of JSON/.test(messageOf(error)) || Number(position) >= text.trimEnd().length;
  const linesBefore = isCut ? 0 : text.slice(0, Number(position ?? 0)).split('\n').length - 1;
  return { reason: isCut ? 'the JSON that starts there is cut short' : 'it is not valid JSON', text, linesBefore };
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

const lastMark = (line: Buffer) => line.findLast((byte) => !BLANKS.has(byte));
/** How a record begins, unlike a log line such as "[INFO] ready" or "{'printed': 'dict'}". */
const RECORD_START = /^\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[[{"\]]|$))/;
const INDENTED = /^\s*[[{]\s*\n|\n[ \t]+\S/;
const headOf = (bytes: Buffer) => bytes.toString('utf8', 0, 4096);

/** Lines that may be one document. */
interface Held {
  from: number;
  pieces: Buffer[];
  size: number;
  /** Its last line ends in a comma or the like, so the next line is part of it, whatever that starts with. */
  goesOn: boolean;
  closingTried: boolean;
}

/** Cuts text into JSON documents: one for each line, one in all, or several that each take many lines. */
class Splitter {
  private line = 0;
  private held?: Held;

  *add(line: Buffer): Generator<Document, void, void> {
    this.line++;
    const mark = lastMark(line);
    if (this.held && !this.held.goesOn && OPENERS.has(line[0])) yield* this.end();
    if (!this.held) {
      if (mark === undefined) return;
      const alone = this.document(line, this.line);
      if (!alone.damage || !RECORD_START.test(headOf(line))) return yield alone;
    }
    const held = (this.held ??= { from: this.line, pieces: [], size: 0, goesOn: false, closingTried: false });
    hold(held, line);
    if (mark !== undefined) held.goesOn = CONTINUERS.has(mark);

    // An indented document ends at a bracket in the margin. In a console, the program's own output may follow.
    if (!CLOSERS.has(line[0]) || held.goesOn || held.closingTried) return;
    held.closingTried = true;
    const closed = this.document(Buffer.concat(held.pieces), held.from);
    if (closed.damage) return;
    this.held = undefined;
    yield closed;
  }

  *end(): Generator<Document, void, void> {
    if (!this.held) return;
    const { from, pieces } = this.held;
    this.held = undefined;
    const bytes = Buffer.concat(pieces);
    const whole = this.document(bytes, from);
    if (!whole.damage || INDENTED.test(headOf(bytes))) return yield whole;
    // A line that was cut after a comma takes the next line with it, so each is tried alone.
    let line = from;
    for (const each of linesIn(bytes)) {
      if (lastMark(each) !== undefined) yield this.document(each, line);
      line++;
    }
  }

  private document(bytes: Buffer, line: number): Document {
    const { value, damage } = parseDocument(bytes);
    return { place: `line ${line + (damage?.linesBefore ?? 0)}`, line, size: bytes.length, value, damage };
  }
}

function hold(held: Held, line: Buffer): void {
  if ((held.size += line.length) > MAX_DOCUMENT_BYTES) throw tooLarge();
  const last = held.pieces.at(-1);
  // Lines that follow each other in one block are held as one piece, since a large file has millions.
  if (last?.buffer === line.buffer && last.byteOffset + last.length === line.byteOffset) {
    held.pieces[held.pieces.length - 1] = Buffer.from(last.buffer, last.byteOffset, last.length + line.length);
  } else held.pieces.push(line);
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
