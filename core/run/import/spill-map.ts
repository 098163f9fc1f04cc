import type { ScratchFile } from '../../store/scratch-file';

const RECENT_ENTRIES = 512;
/** Each table takes 4 MB. With these, look-ups stay quick up to about ten million keys. */
const BUCKETS = 2 ** 19;
const FILTER_BYTES = 2 ** 22;

/** `previous` is the offset of the entry before it in its bucket. */
type Entry<Value> = [previous: number, key: string, value: Value];
const NO_ENTRY = -1;

/** FNV-1a, with its better high bits folded into the low ones. */
function hashOf(key: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  return (hash ^ (hash >>> 15)) >>> 0;
}

const filterByte = (hash: number) => (hash >>> 3) % FILTER_BYTES;
const filterBit = (hash: number) => 1 << (hash & 7);

/** A map of any size in fixed memory: a hash table whose chains are on disk. A changed value must be `set` again. */
export class SpillMap<Value> {
  private recent = new Map<string, Value>();
  /** The newest entry of each bucket, and a bit for each hash seen, which spares most absent keys the disk. */
  private tables?: { newest: Float64Array; filter: Uint8Array };

  constructor(private readonly scratch: ScratchFile) {}

  get(key: string): Value | undefined {
    if (!this.tables || this.recent.has(key)) return this.recent.get(key);
    const { newest, filter } = this.tables;
    const hash = hashOf(key);
    if (((filter[filterByte(hash)] ?? 0) & filterBit(hash)) === 0) return undefined;
    for (let offset = newest[hash % BUCKETS] ?? NO_ENTRY; offset !== NO_ENTRY;) {
      const [previous, found, value] = this.scratch.read<Entry<Value>>(offset).value;
      if (found === key) return value;
      offset = previous;
    }
    return undefined;
  }

  set(key: string, value: Value): void {
    if (this.recent.set(key, value).size >= RECENT_ENTRIES) this.spill();
  }

  private spill(): void {
    const { newest, filter } = (this.tables ??= {
      newest: new Float64Array(BUCKETS).fill(NO_ENTRY),
      filter: new Uint8Array(FILTER_BYTES),
    });
    for (const [key, value] of this.recent) {
      const hash = hashOf(key);
      newest[hash % BUCKETS] = this.scratch.add([newest[hash % BUCKETS], key, value]);
      filter[filterByte(hash)] = (filter[filterByte(hash)] ?? 0) | filterBit(hash);
    }
    // A cleared map stays linked to its old tables, which carries their entries into the old heap.
    this.recent = new Map();
  }
}
