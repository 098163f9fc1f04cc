import type { ScratchFile } from '../../store/scratch-file';
import { Groups, type Group, type HeldPiece } from './groups';
import { SpillMap } from './spill-map';

/** The most input that unfinished traces hold in memory. */
export const MAX_HELD_BYTES = 8 * 2 ** 20;

/**
 * The traces whose pieces are still being collected. A piece that names no trace, a stray, joins the trace of its own
 * other half, or else makes one with the strays above and below it.
 */
export class Pending {
  private readonly traces: Groups;
  private readonly strays: Groups;
  /** For each stray, one above it: its parent, or the topmost once that is known. */
  private readonly above: SpillMap<string>;

  constructor(private readonly scratch: ScratchFile) {
    this.traces = new Groups(scratch);
    this.strays = new Groups(scratch);
    this.above = new SpillMap(scratch);
  }

  get heldCount(): number {
    return this.traces.heldCount + this.strays.heldCount;
  }

  get heldBytes(): number {
    return this.traces.heldBytes + this.strays.heldBytes;
  }

  add(piece: HeldPiece, { assemble, origin, bytes }: Omit<Group, 'id' | 'pieces'>): void {
    const { traceId, id = '', parentId } = piece;
    const groups = traceId === undefined ? this.strays : this.traces;
    groups.add({ id: traceId ?? id, pieces: [piece], assemble, origin, bytes });
    if (traceId === undefined && parentId !== undefined) this.above.set(id, this.above.get(id) ?? parentId);
  }

  /** Moves all to disk, where they wait for the end of the input. */
  park(): void {
    this.traces.park();
    this.strays.park();
  }

  *take(isWhole: (trace: Group) => boolean): Generator<Group> {
    for (const trace of this.traces.unparked()) {
      if (!isWhole(trace)) continue;
      this.traces.take(trace.id);
      yield this.withOtherHalves(trace);
    }
  }

  *takeAll(): Generator<Group> {
    for (const trace of this.traces.takeAll()) yield this.withOtherHalves(trace);
    const families = new Groups(this.scratch);
    for (const stray of this.strays.takeAll()) {
      families.add({ ...stray, id: this.topOf(stray.id) });
      if (families.heldBytes > MAX_HELD_BYTES) families.park();
    }
    yield* families.takeAll();
  }

  private withOtherHalves(trace: Group): Group {
    const halves = trace.pieces.flatMap(({ id }) => (id === undefined ? [] : (this.strays.take(id)?.pieces ?? [])));
    for (const half of halves) trace.pieces.push(half);
    return trace;
  }

  /** Parents may form a ring, whose top is then where the walk meets itself. */
  private topOf(start: string): string {
    const path = new Set<string>();
    let top = start;
    for (; !path.has(top); top = this.above.get(top) ?? top) path.add(top);
    if (path.size > 1) for (const id of path) this.above.set(id, top);
    return top;
  }
}
