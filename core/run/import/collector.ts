import { markPartial, type Assemble, type Imported, type Piece } from '../../trace/read/formats/format';
import { MessageLog } from '../../trace/read/formats/message-log';
import { Pending, type Gathered } from '../../trace/read/formats/pending';
import { recognise, type Finder } from '../../trace/read/formats/recognise';
import { checkDepth } from '../../trace/read/limits';
import { UserError } from '../../util/errors';
import type { Document } from './json-documents';
import { indexKey, traceIdsIn } from './trace-index';

export interface Outlet {
  trace(file: string, imported: Imported): void;
  problem(file: string, place: string, reason: string): void;
}

export const NO_FORMAT = 'it is in no format that Casetrace reads';

/** Turns documents into traces, and holds the pieces of those that are spread over several. */
export class Collector implements Finder {
  /** Traces and pieces found in the present file. */
  found = 0;
  private file = '';
  private place = '';
  private log = new MessageLog('');
  private readonly pending = new Pending<string>();
  /** The traces that a damaged line may have been part of. */
  private readonly incomplete = new Set<string>();
  private readonly ready: [file: string, imported: Imported][] = [];

  constructor(private readonly outlet: Outlet) {}

  get waiting(): number {
    return this.pending.size;
  }

  startFile(file: string): void {
    [this.file, this.found, this.log] = [file, 0, new MessageLog(file)];
  }

  read({ value, damage, place }: Document): void {
    this.place = place;
    if (damage) this.noteDamage(damage);
    else if (!this.log.add(value, this) && !recognise(value, this) && !this.log.passesOver(value)) this.unknown('');
  }

  /** Stores the traces that have no more pieces to come, or with no argument, all. */
  release(isOver?: (id: string, pieces: readonly Piece[]) => boolean): void {
    const whole = isOver ? this.pending.take(({ id = '', pieces }) => isOver(id, pieces)) : this.pending.takeAll();
    for (const gathered of whole) this.assemble(gathered);
  }

  trace(imported: Imported, file = this.file): void {
    checkDepth(imported.metadata);
    this.ready.push([file, imported]);
    if (file === this.file) this.found++;
  }

  piece(piece: Piece, assemble: Assemble): void {
    this.found++;
    this.pending.add(piece, assemble, this.file);
  }

  attempt(path: string, read: () => boolean, file = this.file, place = this.place): boolean {
    let known = true;
    try {
      known = read();
    } catch (error) {
      // A value nested deeply enough overflows the stack before it reaches a check of its depth.
      if (!(error instanceof UserError || error instanceof RangeError)) throw error;
      const reason = error instanceof UserError ? error.message.replace(/\.$/, '') : 'it is nested too deeply';
      this.outlet.problem(
        file,
        path ? `${place}, at ${path}` : place,
        reason.replace(/^[A-Z]/, (first) => first.toLowerCase()),
      );
    }
    // Outside the try, since a full disk is no fault of the record.
    for (const [origin, imported] of this.ready.splice(0)) this.outlet.trace(origin, imported);
    return known;
  }

  unknown(path: string): void {
    this.outlet.problem(this.file, path ? `${this.place}, at ${path}` : this.place, NO_FORMAT);
  }

  private assemble({ id = '', pieces, assemble, origin }: Gathered<string>): void {
    const read = () => {
      const imported = assemble(pieces, id || undefined);
      if (this.incomplete.size > 0 && this.incomplete.delete(indexKey(id))) {
        markPartial(imported.trace, 'A damaged line of the file may have held more of this trace.');
      }
      this.trace(imported, origin);
      return true;
    };
    this.attempt('', read, origin, `trace ${id}`.trim());
  }

  private noteDamage({ reason, text }: NonNullable<Document['damage']>): void {
    this.outlet.problem(this.file, this.place, reason);
    // Other output that went to the same console held no part of a trace.
    if (!text.includes('{')) return;
    const ids = [this.log.current, ...traceIdsIn(text), ...this.pending.newlyRootless()];
    for (const id of ids) this.incomplete.add(indexKey(id));
  }
}
