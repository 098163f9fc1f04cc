import type { ScratchFile } from '../../store/scratch-file';
import type { Assemble, Piece } from '../../trace/read/formats/format';
import { SpillMap } from './spill-map';

export interface HeldPiece extends Piece {
  /** The number of damaged lines before it. */
  gaps: number;
}

/** Pieces that belong together. */
export interface Group {
  id: string;
  pieces: HeldPiece[];
  assemble: Assemble;
  /** The file of its first piece. */
  origin: string;
  /** About how much of the input it holds. */
  bytes: number;
}

/** What one parking put on disk of a group. `previous` is the offset of what the one before did. */
interface Parked extends Omit<Group, 'assemble'> {
  assembler: number;
  previous: number | null;
}

function merged(first: Group | undefined, next: Group): Group {
  if (!first) return next;
  for (const piece of next.pieces) first.pieces.push(piece);
  first.bytes += next.bytes;
  return first;
}

/** Groups by id, in the order that they began. They are in memory until they are parked on disk. */
export class Groups {
  heldBytes = 0;
  private readonly held = new Map<string, Group>();
  private readonly parked: SpillMap<number | null>;
  /** For each parking, the offset of the ids that it was the first to see. */
  private readonly parkings: number[] = [];
  private readonly assemblers: Assemble[] = [];

  constructor(private readonly scratch: ScratchFile) {
    this.parked = new SpillMap(scratch);
  }

  get heldCount(): number {
    return this.held.size;
  }

  add(group: Group): void {
    this.heldBytes += group.bytes;
    this.held.set(group.id, merged(this.held.get(group.id), group));
  }

  /** The groups that are wholly in memory. */
  *unparked(): Generator<Group> {
    for (const group of this.held.values()) if (this.parked.get(group.id) == null) yield group;
  }

  /** Removes a group, from memory and disk. */
  take(id: string): Group | undefined {
    const held = this.held.get(id);
    this.held.delete(id);
    this.heldBytes -= held?.bytes ?? 0;
    let offset = this.parked.get(id) ?? null;
    if (offset === null) return held;
    this.parked.set(id, null);
    const newestFirst = held ? [held] : [];
    while (offset !== null) {
      const { assembler, previous, ...part }: Parked = this.scratch.read<Parked>(offset).value;
      newestFirst.push({ ...part, assemble: this.assemblers[assembler] as Assemble });
      offset = previous;
    }
    return newestFirst.reduceRight(merged);
  }

  *takeAll(): Generator<Group> {
    for (const offset of this.parkings.splice(0)) yield* this.takeEach(this.scratch.read<string[]>(offset).value);
    yield* this.takeEach(this.held.keys());
  }

  park(): void {
    const begun: string[] = [];
    for (const group of this.held.values()) {
      const { assemble, ...part } = group;
      if (!this.assemblers.includes(assemble)) this.assemblers.push(assemble);
      const previous = this.parked.get(group.id) ?? null;
      try {
        const parked: Parked = { ...part, assembler: this.assemblers.indexOf(assemble), previous };
        this.parked.set(group.id, this.scratch.add(parked));
        this.held.delete(group.id);
        if (previous === null) begun.push(group.id);
      } catch (error) {
        // It is nested too deeply to be written, so it stays.
        if (!(error instanceof RangeError)) throw error;
        group.bytes = 0;
      }
    }
    this.heldBytes = 0;
    if (begun.length > 0) this.parkings.push(this.scratch.add(begun));
  }

  private *takeEach(ids: Iterable<string>): Generator<Group> {
    for (const id of ids) {
      const group = this.take(id);
      if (group) yield group;
    }
  }
}
