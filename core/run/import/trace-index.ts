import type { ScratchFile } from '../../store/scratch-file';
import { SESSION_KEYS } from '../../trace/read/formats/message-log';
import { hexId } from '../../trace/read/otlp';
import type { Piece } from '../../trace/read/formats/format';
import { blocksOf, linesIn, type TraceFile } from './bytes';
import { SpillMap } from './spill-map';

const ID = String.raw`([^"\\]{1,100})"`;
const keyed = (keys: string, value: string) => String.raw`(?:${keys})"\s*:\s*"${value}`;
/** One pattern, since each search is a pass over the line. A LangSmith run may name its trace only in its path. */
const TRACE_OR_SESSION = new RegExp(
  `"(?:${[
    keyed('trace(?:_id|Id|ID)', ID),
    keyed('dotted_order', String.raw`\w{1,30}?Z([^".\\]{1,100})`),
    keyed(SESSION_KEYS.join('|'), ID),
  ].join('|')})`,
  'g',
);
const RECORD_ID = new RegExp(`"${keyed('id|run_id', ID)}`, 'g');

/** Copies, since a slice of the line would keep the whole line in memory. */
function keysOf(ids: (string | undefined)[]): string[] {
  return [...new Set(ids)].flatMap((id) => (id === undefined ? [] : Buffer.from(indexKey(id)).toString()));
}

export function namedIn(text: string): { traces: string[]; sessions: string[] } {
  const matches = [...text.matchAll(TRACE_OR_SESSION)];
  return {
    traces: keysOf(matches.map((match) => match[1] ?? match[2])),
    sessions: keysOf(matches.map((match) => match[3])),
  };
}

function recordIdsIn(text: string): string[] {
  return keysOf(Array.from(text.matchAll(RECORD_ID), (match) => match[1]));
}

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
        const { traces, sessions: named } = namedIn(text);
        // A line that names no trace may be a trace's own record, or the second half of a run.
        const ids = traces.length === 0 && text.startsWith('{') ? recordIdsIn(text) : traces;
        // Any line may be a message of the session last named, whatever traces its text speaks of.
        if (named.length > 0) sessions = named;
        for (const id of [...ids, ...sessions]) this.last.set(id, position);
      }
    }
  }
}
