import type { ScratchFile } from '../../store/scratch-file';
import { cannotRead } from '../../system/files';
import { codeOf } from '../../util/errors';
import type { TraceFile } from './bytes';
import { Collector, type Outlet } from './collector';
import { documentsOf } from './documents';
import type { Document } from './json-documents';
import { MAX_HELD_BYTES } from './pending';
import type { Problems } from './problems';
import { positionOf, TraceIndex } from './trace-index';

export interface NamedFile extends TraceFile {
  name: string;
}

/** Spans are held until their trace is whole. Past this much input, it pays to scan for where each trace ends. */
const UNINDEXED_BYTES = 4 * 2 ** 20;
/** A sweep for whole traces looks at each waiting one, so more input must pass between sweeps as more wait. */
const SWEEP_BYTES_PER_TRACE = 4096;
/** Traces that are stored between two chances to cancel, once the files are read. */
const TRACES_PER_TURN = 1000;

/** One pass over some files, which hands on each trace soon after its last piece. */
export class Reading {
  private readonly collector: Collector;
  private index?: TraceIndex;
  private position = 0;
  private unswept = 0;

  constructor(
    private readonly files: readonly NamedFile[],
    private readonly scratch: ScratchFile,
    private readonly problems: Problems,
    trace: Outlet['trace'],
  ) {
    this.collector = new Collector(scratch, { trace, problem: (problem) => problems.add(problem) });
  }

  async readAll(signal: AbortSignal | undefined): Promise<void> {
    for (const [number, file] of this.files.entries()) await this.read(file, number, signal);
    let count = 0;
    for (const group of this.collector.pending.takeAll()) {
      this.collector.assemble(group);
      if (++count % TRACES_PER_TURN > 0) continue;
      await new Promise(setImmediate);
      signal?.throwIfAborted();
    }
  }

  private async read(file: NamedFile, number: number, signal: AbortSignal | undefined): Promise<void> {
    this.collector.startFile(file.name);
    for await (const documents of guarded(file)) {
      signal?.throwIfAborted();
      for (const document of documents) {
        // A trace is kept until the line after its last is known to be sound.
        if (!document.damage && this.isSweepDue()) {
          this.sweep((this.index ??= await TraceIndex.of(this.files, this.scratch)));
        }
        this.collector.read(document);
        this.position = positionOf(number, document.line);
        this.unswept += document.size;
      }
    }
    if (this.collector.found === 0) throw this.problems.nothingIn(file.name);
  }

  private isSweepDue(): boolean {
    const { heldCount, heldBytes } = this.collector.pending;
    const interval = this.index ? heldCount * SWEEP_BYTES_PER_TRACE : UNINDEXED_BYTES;
    return heldCount > 1 && (this.unswept > interval || heldBytes > MAX_HELD_BYTES);
  }

  private sweep(index: TraceIndex): void {
    const { pending } = this.collector;
    const wasFull = pending.heldBytes > MAX_HELD_BYTES;
    for (const group of pending.take(({ id, pieces }) => index.isOver(id, pieces, this.position))) {
      this.collector.assemble(group);
    }
    // A sweep that frees little would be due again at once.
    if (wasFull && pending.heldBytes > MAX_HELD_BYTES / 2) pending.park();
    this.unswept = 0;
  }
}

/** Names the file in what goes wrong while it is read. A compressed log that was cut short keeps what it has. */
async function* guarded(file: NamedFile): AsyncGenerator<Iterable<Document>> {
  function* each(documents: Iterable<Document>) {
    try {
      yield* documents;
    } catch (error) {
      throw cannotRead(file.name, error);
    }
  }
  try {
    for await (const documents of documentsOf(file)) yield each(documents);
  } catch (error) {
    if (codeOf(error) !== 'Z_BUF_ERROR') throw cannotRead(file.name, error);
    yield [{ place: 'its end', line: 0, size: 0, damage: { reason: 'the compressed data is cut short' } }];
  }
}
