import { SESSION_KEYS } from '../../trace/read/formats/message-log';
import { hexId } from '../../trace/read/otlp';
import type { Piece } from '../../trace/read/formats/format';
import { blocksOf, linesIn, type TraceFile } from './bytes';

const TRACE_ID = /"trace(?:_id|Id|ID)"\s*:\s*"([^"\\]{1,100})"/g;
const RECORD_ID = /"(?:id|run_id)"\s*:\s*"([^"\\]{1,100})"/g;
const SESSION_ID = new RegExp(String.raw`"(?:${SESSION_KEYS.join('|')})"\s*:\s*"([^"\\]{1,100})"`, 'g');

export function traceIdsIn(text: string, pattern = TRACE_ID): Set<string> {
  const spelt = new Set(Array.from(text.matchAll(pattern), ([, id = '']) => id));
  // A copy, since a slice of the line would keep the whole line in memory.
  return new Set(Array.from(spelt, (id) => Buffer.from(indexKey(id)).toString()));
}

export function indexKey(id: string): string {
  return hexId(id, 32) ?? id;
}

/** A place in a list of files, as a number that grows with the reading. */
export function positionOf(file: number, line: number): number {
  return file * 2 ** 32 + line;
}

/** Where each trace is named for the last time, so that it can be stored then and need not be held to the end. */
export class TraceIndex {
  private readonly last = new Map<string, number>();
  /** The end of the last file whose ids cannot be scanned for. */
  private blindUntil = -1;

  static async of(files: readonly TraceFile[]): Promise<TraceIndex> {
    const index = new TraceIndex();
    for (const [number, file] of files.entries()) {
      if (file.holds === 'protobuf') index.blindUntil = positionOf(number + 1, 0);
      // A file that cannot be read to its end is reported when its turn comes.
      if (file.holds === 'text') await index.scan(file, number).catch(() => undefined);
    }
    return index;
  }

  isOver(id: string, pieces: readonly Piece[], position: number): boolean {
    const endsBy = (key: string | undefined) => key === undefined || (this.last.get(indexKey(key)) ?? 0) <= position;
    return (
      position >= this.blindUntil &&
      this.last.has(indexKey(id)) &&
      endsBy(id) &&
      pieces.every((piece) => endsBy(piece.id))
    );
  }

  private async scan(file: TraceFile, number: number): Promise<void> {
    let line = 0;
    let sessions = new Set<string>();
    for await (const block of blocksOf(file)) {
      for (const bytes of linesIn(block)) {
        const text = bytes.toString('latin1');
        const position = positionOf(number, ++line);
        const ids = traceIdsIn(text);
        if (ids.size === 0 && text.startsWith('{')) {
          // It may be a trace's own record, the second half of a run, or a message of the session last named.
          const named = traceIdsIn(text, SESSION_ID);
          if (named.size > 0) sessions = named;
          for (const id of [...sessions, ...traceIdsIn(text, RECORD_ID)]) ids.add(id);
        }
        for (const id of ids) this.last.set(id, position);
      }
    }
  }
}
