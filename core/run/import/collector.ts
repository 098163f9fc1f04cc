import type { ScratchFile } from '../../store/scratch-file';
import { markPartial, type Assemble, type Imported, type Piece } from '../../trace/read/formats/format';
import { MessageLog } from '../../trace/read/formats/message-log';
import { recognise, type Finder } from '../../trace/read/formats/recognise';
import { checkDepth } from '../../trace/read/limits';
import { UserError } from '../../util/errors';
import { Gaps } from './gaps';
import type { Group, HeldPiece } from './groups';
import type { Document } from './json-documents';
import { Pending } from './pending';
import { NO_FORMAT, type Problem } from './problems';

export interface Outlet {
  trace(file: string, imported: Imported): void;
  problem(problem: Problem): void;
}

/** What no line of a program's own log has, and what is left of a record nearly always does: JSON, or stray bytes. */
const RECORD_REMAINS = /[{}\0\uFFFD]|":/;

/** Turns documents into traces, and holds the pieces of those that are spread over several. */
export class Collector implements Finder {
  /** Traces and pieces found in the present file. */
  found = 0;
  readonly pending: Pending;
  private readonly gaps: Gaps;
  private file = '';
  private place = '';
  private log = new MessageLog('');
  private readonly ready: [file: string, imported: Imported][] = [];
  /** The pieces of the present document, which share its size. */
  private readonly pieces: [HeldPiece, Assemble][] = [];

  constructor(
    scratch: ScratchFile,
    private readonly outlet: Outlet,
  ) {
    this.pending = new Pending(scratch);
    this.gaps = new Gaps(scratch);
  }

  startFile(file: string): void {
    [this.file, this.found, this.log] = [file, 0, new MessageLog(file)];
    this.gaps.startFile();
  }

  read({ value, damage, place, size }: Document): void {
    this.place = place;
    if (damage) this.noteDamage(damage);
    else if (!this.log.add(value, this) && !recognise(value, this) && !this.log.passesOver(value, this)) {
      this.unknown('');
    }
    if (this.pieces.length === 0) return;
    const bytes = Math.ceil(size / this.pieces.length);
    for (const [piece, assemble] of this.pieces.splice(0)) {
      this.pending.add(piece, { assemble, origin: this.file, bytes });
    }
  }

  /** Hands on a trace that has no more pieces to come. */
  assemble(group: Group): void {
    const { id, pieces, assemble, origin } = group;
    const read = () => {
      const imported = assemble(pieces, id || undefined);
      if (this.gaps.touches(group)) {
        markPartial(imported.trace, 'A damaged line of the file may have held more of this trace.');
      }
      this.trace(imported, origin);
      return true;
    };
    this.attempt('', read, origin, `trace ${id}`.trim());
  }

  trace(imported: Imported, file = this.file): void {
    checkDepth(imported.metadata);
    this.ready.push([file, imported]);
    if (file === this.file) this.found++;
  }

  piece(piece: Piece, assemble: Assemble): void {
    this.found++;
    this.gaps.addPiece(piece);
    this.pieces.push([Object.assign(piece, { gaps: this.gaps.count }), assemble]);
  }

  attempt(path: string, read: () => boolean, file = this.file, place = this.place): boolean {
    const piecesBefore = this.pieces.length;
    let known = true;
    try {
      known = read();
    } catch (error) {
      // A value nested deeply enough overflows the stack before it reaches a check of its depth.
      if (!(error instanceof UserError || error instanceof RangeError)) throw error;
      const sentence = error instanceof UserError ? error.message.replace(/\.$/, '') : 'it is nested too deeply';
      const reason = sentence.replace(/^[A-Z]/, (first) => first.toLowerCase());
      this.outlet.problem({ file, place: placeOf(place, path), reason });
      if (this.pieces.length > piecesBefore) this.gaps.addGap('');
    }
    // Outside the try, since a full disk is no fault of the record.
    for (let next; (next = this.ready.shift());) this.outlet.trace(...next);
    return known;
  }

  unknown(path: string): void {
    this.outlet.problem({ file: this.file, place: placeOf(this.place, path), reason: NO_FORMAT });
  }

  private noteDamage({ reason, text }: NonNullable<Document['damage']>): void {
    const isNoise = text !== undefined && !RECORD_REMAINS.test(text);
    this.outlet.problem({ file: this.file, place: this.place, reason, isNoise });
    if (!isNoise) this.gaps.addGap(text ?? '');
  }
}

function placeOf(place: string, path: string): string {
  return path ? `${place}, at ${path}` : place;
}
