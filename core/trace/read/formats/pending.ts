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

  get size(): number {
    return this.traces.size + this.strays.size;
  }

  add(piece: Piece, assemble: Assemble, origin: Origin): void {
    const [groups, id] = piece.traceId === undefined ? [this.strays, piece.id] : [this.traces, piece.traceId];
    const group = (groups as typeof this.strays).get(id);
    if (group) group.pieces.push(piece);
    else (groups as typeof this.strays).set(id, { id, pieces: [piece], assemble, origin });
  }

  /** The traces whose top span has not come yet. */
  rootless(): string[] {
    const isRoot = ({ id, parentId }: Piece) => id !== undefined && parentId === undefined;
    return [...this.traces].flatMap(([id, { pieces }]) => (pieces.some(isRoot) ? [] : id));
  }

  *take(isWhole: (trace: Gathered<Origin>) => boolean): Generator<Gathered<Origin>> {
    for (const [id, trace] of this.traces) {
      if (!isWhole(trace)) continue;
      this.traces.delete(id);
      for (const piece of this.strays.size > 0 ? [...trace.pieces] : []) {
        if (piece.id === undefined) continue;
        trace.pieces = trace.pieces.concat(this.strays.get(piece.id)?.pieces ?? []);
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
