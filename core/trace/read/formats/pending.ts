import { groupBy } from '../../../util/collections';
import type { Assemble, Piece } from './format';

/** A trace whose pieces are still being collected. */
export interface Gathered<Origin> {
  id: string | undefined;
  pieces: Piece[];
  assemble: Assemble;
  /** Where its first piece was. */
  origin: Origin;
}

/** Groups pieces by trace. One that names no trace joins that of its own other half, or of its parent. */
export class Pending<Origin> {
  private readonly traces = new Map<string, Gathered<Origin>>();
  private readonly strays = new Map<string | undefined, Gathered<Origin>>();
  private readonly unasked = new Set<string>();

  get size(): number {
    return this.traces.size + this.strays.size;
  }

  add(piece: Piece, assemble: Assemble, origin: Origin): void {
    const { traceId } = piece;
    const group = traceId === undefined ? this.strays.get(piece.id) : this.traces.get(traceId);
    if (group) group.pieces.push(piece);
    else if (traceId === undefined) this.strays.set(piece.id, { id: piece.id, pieces: [piece], assemble, origin });
    else {
      this.traces.set(traceId, { id: traceId, pieces: [piece], assemble, origin });
      this.unasked.add(traceId);
    }
  }

  /** The traces whose top span has not come yet, of those that began since this was last asked. */
  newlyRootless(): string[] {
    const isRoot = ({ id, parentId }: Piece) => id !== undefined && parentId === undefined;
    const ids = [...this.unasked].filter((id) => !this.traces.get(id)?.pieces.some(isRoot));
    this.unasked.clear();
    return ids;
  }

  *take(isWhole: (trace: Gathered<Origin>) => boolean): Generator<Gathered<Origin>> {
    for (const [id, trace] of this.traces) {
      if (!isWhole(trace)) continue;
      this.traces.delete(id);
      this.unasked.delete(id);
      for (const piece of this.strays.size > 0 ? [...trace.pieces] : []) {
        if (piece.id === undefined) continue;
        for (const stray of this.strays.get(piece.id)?.pieces ?? []) trace.pieces.push(stray);
        this.strays.delete(piece.id);
      }
      yield trace;
    }
  }

  *takeAll(): Generator<Gathered<Origin>> {
    yield* this.take(() => true);
    const rootOf = new Map<string | undefined, string | undefined>();
    const findRoot = (start: string | undefined) => {
      const path = new Set<string | undefined>();
      let id = start;
      for (; !rootOf.has(id) && !path.has(id);) {
        path.add(id);
        id = this.strays.get(id)?.pieces.find((piece) => piece.parentId !== undefined)?.parentId ?? id;
      }
      const root = rootOf.get(id) ?? id;
      for (const each of path) rootOf.set(each, root);
      return root;
    };
    for (const [id, groups] of groupBy(this.strays.values(), (group) => findRoot(group.id))) {
      if (groups[0]) yield { ...groups[0], id, pieces: groups.flatMap((group) => group.pieces) };
    }
    this.strays.clear();
  }
}
