import { markPartial, type Assemble, type Imported, type Piece } from '../../trace/read/formats/format';
import { isLogEntry, isNotice, readMessageLog, sessionOf } from '../../trace/read/formats/message-log';
import { Pending, type Gathered } from '../../trace/read/formats/pending';
import { recognise, type Finder } from '../../trace/read/formats/recognise';
import { checkDepth } from '../../trace/read/limits';
import { objectOf } from '../../trace/read/values';
import { UserError } from '../../util/errors';
import type { Json } from '../../util/json';
import type { Document } from './json-documents';
import { indexKey, traceIdsIn } from './trace-index';

export interface Outlet {
  trace(file: string, imported: Imported): void;
  problem(file: string, place: string, reason: string): void;
}

export const NO_FORMAT = 'it is in no format that Casetrace reads';
const LOST_LINE = 'A damaged line of the file may have held more of this trace.';

/** Turns documents into traces, and holds the pieces of those that are spread over several. */
export class Collector implements Finder {
  /** Traces and pieces found in the present file. */
  found = 0;
  private file = '';
  private place = '';
  private readonly pending = new Pending<string>();
  private readonly incomplete = new Set<string>();
  /** The conversation so far, in a file with one message on each line. */
  private log: { entries: Json[]; session?: string; damaged?: boolean } = { entries: [] };
  private readonly ready: [file: string, imported: Imported][] = [];

  constructor(private readonly outlet: Outlet) {}

  get waiting(): number {
    return this.pending.size;
  }

  startFile(file: string): void {
    [this.file, this.found] = [file, 0];
  }

  read({ value, damage, place }: Document): void {
    this.place = place;
    if (value === undefined) return this.noteDamage(damage);
    if (isLogEntry(value) && !this.isLoneResponse(value)) this.addToLog(value);
    else if (!recognise(value, this)) {
      if (isNotice(value)) this.addToLog(value);
      else this.unknown('');
    }
  }

  endFile(): void {
    this.endLog();
  }

  /** Stores the traces that have no more pieces to come, or with no argument, all. */
  release(isOver?: (id: string, pieces: readonly Piece[]) => boolean): void {
    const whole = isOver ? this.pending.take(({ id = '', pieces }) => isOver(id, pieces)) : this.pending.takeAll();
    for (const gathered of whole) this.assemble(gathered);
  }

  trace(imported: Imported, file = this.file): void {
    checkDepth(imported.metadata);
    this.found++;
    this.ready.push([file, imported]);
  }

  piece(piece: Piece, assemble: Assemble): void {
    this.found++;
    this.pending.add(piece, assemble, this.file);
  }

  conversation(messages: Json[]): void {
    this.trace(readMessageLog(messages));
  }

  attempt(path: string, read: () => boolean, file = this.file, place = this.place): boolean {
    let known = true;
    try {
      known = read();
    } catch (error) {
      // A value nested deeply enough overflows the stack before it reaches a check of its depth.
      if (!(error instanceof UserError || error instanceof RangeError)) throw error;
      const reason =
        error instanceof UserError ? error.message.replace(/\.$/, '') : 'it is too large or too deeply nested';
      this.outlet.problem(file, path ? `${place}, at ${path}` : place, reason);
    }
    // Outside the try, since a full disk is no fault of the record.
    for (const [origin, imported] of this.ready.splice(0)) this.outlet.trace(origin, imported);
    return known;
  }

  unknown(path: string): void {
    this.outlet.problem(this.file, path ? `${this.place}, at ${path}` : this.place, NO_FORMAT);
  }

  private assemble({ id, pieces, assemble, origin }: Gathered<string>): void {
    const read = () => {
      const imported = { id, ...assemble(pieces) };
      if (this.incomplete.delete(indexKey(id ?? ''))) markPartial(imported.trace, LOST_LINE);
      this.trace(imported, origin);
      return true;
    };
    this.attempt('', read, origin, `trace ${id ?? 'without an id'}`);
  }

  /** An Anthropic response is itself a message. With no question before it, it is a record of its own. */
  private isLoneResponse(value: Json): boolean {
    return this.log.entries.length === 0 && objectOf(value).stop_reason !== undefined;
  }

  private addToLog(entry: Json): void {
    const session = sessionOf(entry) ?? this.log.session;
    if (session !== (this.log.session ?? session)) this.endLog();
    this.log.session = session;
    this.log.entries.push(entry);
    if (isNotice(entry) && entry.type === 'result') this.endLog();
  }

  private endLog(): void {
    const { entries, damaged } = this.log;
    this.log = { entries: [] };
    if (!entries.some(isLogEntry)) return entries.length > 0 && this.found > 0 ? this.unknown('') : undefined;
    this.attempt('', () => {
      const imported = readMessageLog(entries);
      if (damaged) markPartial(imported.trace, LOST_LINE);
      this.trace(imported);
      return true;
    });
  }

  private noteDamage({ reason, text }: Document['damage'] = { reason: NO_FORMAT, text: '' }): void {
    this.outlet.problem(this.file, this.place, reason);
    // Other output that went to the same console held no part of a trace.
    if (!text.includes('{')) return;
    this.log.damaged = true;
    for (const id of traceIdsIn(text)) this.incomplete.add(id);
    for (const id of this.pending.rootless()) this.incomplete.add(indexKey(id));
  }
}
