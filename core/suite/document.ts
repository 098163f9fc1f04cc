import { sum } from '../util/collections';
import { messageOf } from '../util/errors';
import { applyEdit } from './edits/insert';
import { LIMITS, TOO_LARGE, TOO_MANY_CASES } from './limits';
import { readPiece, refusedPiece, type FileKind, type Reading } from './piece';
import { shift, type Code, type Edit, type Span } from './problems';
import { splitSuite, type Split } from './split';
import { Tally } from './tally';
import { parseYaml, type Anchor, type Scope } from './yaml/parse';
import type { Node } from './yaml/tree';

/** From 0, in UTF-16 units. */
export interface Position {
  line: number;
  character: number;
}

/** A part of a file that parses on its own. Spans in its reading count from its own start. */
export interface Piece {
  offset: number;
  line: number;
  reading: Reading;
  /** An edit has put others in its place. */
  removed?: boolean;
}

export interface DocumentOptions {
  /** Also look for what only deserves a hint. */
  advice?: boolean;
  /** Parse the file in one go. The result is the same, only slower to update. */
  whole?: boolean;
}

/** Editors end a line there, and the YAML library does not. */
const LONE_RETURN = /\r(?!\n)/;
const MOST_NEW_PIECES = 100;

/** A suite or a casetrace.yaml, held as pieces so that an edit costs the parse of one case. */
export class SuiteDocument {
  /** The same array for as long as edits need no new split of the whole file. */
  pieces: Piece[] = [];
  /** Those of the pieces that are new since the array was made. */
  revised = new Set<Piece>();
  tally = new Tally();
  /** The indentation of the cases' dashes, where each case is a piece. */
  private indent?: number;

  constructor(
    text: string,
    readonly kind: FileKind = 'suite',
    private readonly options: DocumentOptions = {},
  ) {
    this.setText(text);
  }

  get text(): string {
    return this.pieces.map(({ reading }) => reading.text).join('');
  }

  get length(): number {
    const last = this.pieceAt(Infinity);
    return last.offset + last.reading.text.length;
  }

  setText(typed: string): void {
    const text = typed.replace(new RegExp(LONE_RETURN, 'g'), '\n');
    const earlier = new Map(this.pieces.map(({ reading }) => [reading.text, reading]));
    if (text.length > LIMITS.fileSize) return this.refuse(text, 'over-limit', TOO_LARGE);
    const { texts, indent }: Split =
      this.kind === 'suite' && !this.options.whole ? splitSuite(text) : { texts: [text] };
    if (texts.length > LIMITS.cases + 2) return this.refuse(text, 'over-limit', TOO_MANY_CASES);
    this.reset(indent);
    const scope = { anchors: new Map<string, Anchor>(), room: LIMITS.aliasTotal };
    let [offset, line] = [0, 0];
    for (const pieceText of texts) {
      const known = earlier.get(pieceText);
      const reading = known && holdsIn(known, scope) ? known : this.read(pieceText, scope);
      for (const [name, anchor] of reading.anchors) scope.anchors.set(name, anchor);
      scope.room -= reading.expanded;
      this.pieces.push({ offset, line, reading });
      offset += pieceText.length;
      line += reading.lineBreaks;
      this.tally.count(reading, 1);
    }
  }

  /** Holds the text unread, with the reason as its one problem. */
  refuse(text: string, code: Code, message: string): void {
    this.reset(undefined);
    this.pieces.push({ offset: 0, line: 0, reading: refusedPiece(text, code, message) });
  }

  edit(edit: Edit): void {
    if (!this.editInPlace(edit)) this.setText(applyEdit(this.text, edit));
  }

  /** The pieces above and below the cases, or the only one. */
  get settingsPieces(): Piece[] {
    const [first, last] = [this.pieces[0] as Piece, this.pieceAt(Infinity)];
    return first === last || /^\uFEFF? *-\s/.test(last.reading.text) ? [first] : [first, last];
  }

  pieceAt(offset: number): Piece {
    return this.pieces[this.indexBy('offset', offset)] as Piece;
  }

  /** The pieces that hold any of these lines. */
  piecesBetween(firstLine: number, lastLine: number): Piece[] {
    return this.pieces.slice(this.indexBy('line', firstLine), this.indexBy('line', lastLine) + 1);
  }

  positionAt(offset: number): Position {
    const piece = this.pieceAt(offset);
    return positionIn(piece, offset - piece.offset);
  }

  offsetAt({ line, character }: Position): number {
    const piece = this.pieces[this.indexBy('line', line)] as Piece;
    return piece.offset + piece.reading.lines.offsetAt({ line: line - piece.line, character });
  }

  rangeOf({ start, end }: Span): { start: Position; end: Position } {
    return { start: this.positionAt(start), end: this.positionAt(end) };
  }

  /** Trees are not kept, as they are large and quick to make. `text` may stand in for the piece's own. */
  parse(piece: Piece, text = piece.reading.text): { root?: Node; broken: boolean } {
    return text.length > LIMITS.fileSize ? { broken: true } : parseYaml(text, this.scopeOf(piece, text));
  }

  private read(text: string, scope: Scope): Reading {
    try {
      return readPiece(text, this.kind, scope, this.options.advice === true);
    } catch (error) {
      // The editor's copy of the text must survive, and a crash must never look like a clean file.
      return refusedPiece(text, 'internal-error', `Casetrace failed to check this part: ${messageOf(error)}`);
    }
  }

  private scopeOf(piece: Piece, text: string): Scope {
    const scope = { anchors: new Map<string, Anchor>(), room: LIMITS.aliasTotal };
    if (!text.includes('*')) return scope;
    for (const { reading } of this.pieces.slice(0, this.pieces.indexOf(piece))) {
      if (reading.anchors.size > 0) for (const [name, anchor] of reading.anchors) scope.anchors.set(name, anchor);
      scope.room -= reading.expanded;
    }
    return scope;
  }

  private reset(indent: number | undefined): void {
    this.indent = indent;
    this.pieces = [];
    this.revised = new Set();
    this.tally = new Tally();
  }

  /**
   * Splits a small stand-in for the file: its settings, the edited pieces and their neighbours. Where the edit leaves
   * all but its own pieces as they were there, it does so in the whole file.
   */
  private editInPlace(edit: Edit): boolean {
    const isNearLimit =
      this.length + edit.text.length > LIMITS.fileSize || this.pieces.length + MOST_NEW_PIECES > LIMITS.cases;
    if (this.indent === undefined || isNearLimit) return false;
    const [from, to] = [this.indexBy('offset', edit.start), this.indexBy('offset', edit.end) + 1];
    const old = this.pieces.slice(from, to);
    const first = old[0] as Piece;
    const [head, tail] = this.settingsPieces;
    const textsOf = (pieces: (Piece | undefined)[]) =>
      [...new Set(pieces)].flatMap((piece) => (piece && !old.includes(piece) ? [piece.reading.text] : []));
    const [above, below] = [textsOf([head, this.pieces[from - 1]]), textsOf([this.pieces[to], tail])];
    const text = applyEdit(old.map(({ reading }) => reading.text).join(''), shift(edit, -first.offset));
    const { texts, indent } = splitSuite([...above, text, ...below].join(''));
    const own = texts.slice(above.length, texts.length - below.length);
    const isContained =
      indent === this.indent &&
      !LONE_RETURN.test(text) &&
      own.join('') === text &&
      [...above, ...own, ...below].every((each, index) => each === texts[index]);
    if (!isContained || own.length > MOST_NEW_PIECES || old.some(({ reading }) => reading.anchors.size > 0))
      return false;

    const scope = this.scopeOf(first, text);
    const readings = own.map(
      (each) => old.find(({ reading }) => reading.text === each)?.reading ?? this.read(each, scope),
    );
    const expandedBy = (list: Reading[]) => sum(list.map(({ expanded }) => expanded));
    if (readings.some(({ anchors }) => anchors.size > 0)) return false;
    if (expandedBy(readings) !== expandedBy(old.map(({ reading }) => reading))) return false;
    this.replace(from, to, readings);
    return true;
  }

  private replace(from: number, to: number, readings: Reading[]): void {
    let { offset, line } = this.pieces[from] as Piece;
    const fresh = readings.map((reading) => {
      const piece = { offset, line, reading };
      offset += reading.text.length;
      line += reading.lineBreaks;
      return piece;
    });
    const next = this.pieces[to];
    const [longer, moreLines] = next ? [offset - next.offset, line - next.line] : [0, 0];
    for (let index = to; index < this.pieces.length; index++) {
      const later = this.pieces[index] as Piece;
      later.offset += longer;
      later.line += moreLines;
    }
    for (const piece of this.pieces.splice(from, to - from, ...fresh)) {
      this.tally.count(piece.reading, -1);
      this.revised.delete(piece);
      piece.removed = true;
    }
    for (const piece of fresh) {
      this.tally.count(piece.reading, 1);
      this.revised.add(piece);
    }
  }

  /** The last piece that starts at or before `value`. */
  private indexBy(field: 'offset' | 'line', value: number): number {
    let [low, high] = [0, this.pieces.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.pieces[middle] as Piece)[field] <= value) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

/** Whether the same text, read again in this scope, would give the same. */
function holdsIn(reading: Reading, { anchors, room }: Scope): boolean {
  if (reading.broken) return !reading.text.includes('*');
  if (reading.borrowed.size === 0 && reading.expanded === 0) return true;
  if (reading.expanded > room) return false;
  return [...reading.borrowed].every(([name, anchor]) => anchors.get(name) === anchor);
}

/** The position in the file of an offset into a piece. */
export function positionIn(piece: Piece, offset: number): Position {
  const { line, character } = piece.reading.lines.positionAt(offset);
  return { line: piece.line + line, character };
}
