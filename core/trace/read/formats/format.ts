import type { JsonObject } from '../../../util/json';
import type { Trace } from '../../trace';
import type { Verdict } from '../../verdict';
import type { Span } from '../span/span';

/** A trace from a file, with what the file says about it. */
export interface Imported {
  format: string;
  id?: string;
  trace: Trace;
  metadata?: JsonObject;
  suite?: string;
  case?: string;
  config?: string;
  /** From 1. */
  attempt?: number;
  verdicts?: Verdict[];
  /** For our own export, the attributes of the attempt's root span. */
  own?: JsonObject;
}

/** A part of a trace whose other parts may be anywhere in the files. */
export interface Piece {
  traceId?: string;
  id?: string;
  parentId?: string;
  span?: Span;
  record?: JsonObject;
}

/** Makes a trace of its pieces, once they are all there. */
export type Assemble = (pieces: readonly Piece[], id: string | undefined) => Imported;

export interface Sink {
  trace(imported: Imported): void;
  piece(piece: Piece, assemble: Assemble): void;
}

/** Gives `sink` what a record holds, or returns false where the record is of another format. */
export type Format = (record: JsonObject, sink: Sink) => boolean;

export function recordsOf(pieces: readonly Piece[]): JsonObject[] {
  return pieces.map(({ record }) => record).filter((record) => record !== undefined);
}

export function markPartial(trace: Trace, note: string): void {
  if (trace.coverage === 'complete') Object.assign(trace, { coverage: 'partial', coverage_note: note });
}
