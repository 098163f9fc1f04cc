import type { ScratchFile } from '../../store/scratch-file';
import type { Piece } from '../../trace/read/formats/format';
import type { Group } from './groups';
import { SpillMap } from './spill-map';
import { indexKey, namedIn } from './trace-index';

/**
 * Says which traces a damaged line may have held part of. What is left of the line names some. The rest of it is
 * unknown, so the traces next to it, those with pieces on both sides of it and those under way at the time count too.
 */
export class Gaps {
  count = 0;
  private readonly touched: SpillMap<true>;
  private latest?: string;
  private isAfterGap = false;
  /** When the first span after the last gap ended. Spans are written as they end. */
  private moment?: number;

  constructor(scratch: ScratchFile) {
    this.touched = new SpillMap(scratch);
  }

  startFile(): void {
    [this.latest, this.isAfterGap] = [undefined, false];
  }

  addGap(text: string): void {
    this.count++;
    this.isAfterGap = true;
    const { traces, sessions } = namedIn(text);
    for (const id of [this.latest, ...traces, ...sessions]) this.touch(id);
  }

  addPiece({ traceId, id, span }: Piece): void {
    this.latest = traceId ?? id ?? '';
    if (this.isAfterGap) this.moment = span?.end;
    const { moment = NaN } = this;
    if (this.isAfterGap || ((span?.start ?? NaN) <= moment && moment <= (span?.end ?? NaN))) this.touch(this.latest);
    this.isAfterGap = false;
  }

  touches({ pieces }: Group): boolean {
    if (this.count === 0) return false;
    const ids = new Set(pieces.map(({ traceId, id }) => traceId ?? id ?? ''));
    return pieces.some(({ gaps }) => gaps !== pieces[0]?.gaps) || [...ids].some((id) => this.touched.get(indexKey(id)));
  }

  private touch(id: string | undefined): void {
    if (id !== undefined) this.touched.set(indexKey(id), true);
  }
}
