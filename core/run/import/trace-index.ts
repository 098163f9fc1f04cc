import type { ScratchFile } from '../../store/scratch-file';
import { SESSION_KEYS } from '../../trace/read/formats/message-log';
import { hexId } from '../../trace/read/otlp';
import type { Piece } from '../../trace/read/formats/format';
import { blocksOf, linesIn, type TraceFile } from './bytes';
import { SpillMap } from './spill-map';

/** A LangSmith run may name its trace only as the first run of its path. */
const TRACE_ID = /"trace(?:_id|Id|ID)"\s*:\s*"([^"\\]{1,100})"|"dotted_order"\s*:\s*"\w{1,30}?Z([^".\\]{1,100})/g;
const RECORD_ID = /"(?:id|run_id)"\s*:\s*"([^"\\]{1,100})"/g;
const SESSION_ID = new RegExp(String.raw`"(?:${SESSION_KEYS.join('|')})"\s*:\s*"([^"\\]{1,100})"`, 'g');

function idsIn(text: string, pattern: RegExp): string[] {
  const spelt = new Set(Array.from(text.matchAll(pattern), ([, id, rootId]) => id ?? rootId ?? ''));
  // A copy, since a slice of the line would keep the whole line in memory.
  return Array.from(spelt, (id) => Buffer.from(indexKey(id)).toString());
}

export const traceIdsIn = (text: string) => idsIn(text, TRACE_ID);
export const sessionIdsIn = (text: string) => idsIn(text, SESSION_ID);

export function indexKey(id: string): string {
  return hexId(id, 32) ?? id;
}

/** A place in a list of files, as a number that grows with the reading. */
export function positionOf(file: number, line: number): number {
  return file * 2 ** 32 + line;
}

/** A file that cannot be read to its end is reported when its turn comes. */
async function* readableBlocksOf(file: TraceFile): AsyncGenerator<Buffer> {
  try {
    yield* blocksOf(file);
  } catch {
    return;
  }
}

/** Where each trace is named for the last time, so that it can be stored then and need not be held to the end. */
export class TraceIndex {
  /** The end of the last file whose ids cannot be scanned for. */
  private blindUntil = -1;

  private constructor(private readonly last: SpillMap<number>) {}

  static async of(files: readonly TraceFile[], scratch: ScratchFile): Promise<TraceIndex> {
    const index = new TraceIndex(new SpillMap(scratch));
    for (const [number, file] of files.entries()) {
      if (file.holds === 'protobuf') index.blindUntil = positionOf(number + 1, 0);
      if (file.holds === 'text') await index.scan(file, number);
    }
    return index;
  }

  isOver(id: string, pieces: readonly Piece[], position: number): boolean {
    const lastOf = (key: string | undefined) => (key === undefined ? undefined : this.last.get(indexKey(key)));
    return (
      position >= this.blindUntil &&
      (lastOf(id) ?? Infinity) <= position &&
      pieces.every((piece) => (lastOf(piece.id) ?? 0) <= position)
    );
  }

  private async scan(file: TraceFile, number: number): Promise<void> {
    let line = 0;
    let sessions: string[] = [];
    for await (const block of readableBlocksOf(file)) {
      for (const bytes of linesIn(block)) {
        const text = bytes.toString('latin1');
        const position = positionOf(number, ++line);
        const traces = traceIdsIn(text);
        // A line that names no trace may be a trace's own record, or the second half of a run.
        const ids = traces.length === 0 && text.startsWith('{') ? idsIn(text, RECORD_ID) : traces;
        // Any line may be a message of the session last named, whatever traces its text speaks of.
        const named = sessionIdsIn(text);
        if (named.length > 0) sessions = named;
        for (const id of [...ids, ...sessions]) this.last.set(id, position);
      }
    }
  }
}
