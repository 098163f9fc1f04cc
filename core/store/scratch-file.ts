import { randomUUID } from 'node:crypto';
import { closeSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LogFile, NEWLINE } from './log-file';
import type { Store } from './store';
import { cannotStore } from './writer';

const BATCH_BYTES = 128 * 1024;
const FIRST_READ_BYTES = 1024;

/**
 * Room on disk for what would grow in memory. It lies beside the runs, since the system's temporary folder may itself
 * be memory, and it loses its name at once, so that not even a kill leaves it behind.
 */
export class ScratchFile {
  private log?: NamelessLog;

  constructor(private readonly store: Store) {}

  /** Gives the offset to read the value at. Only what JSON can hold comes back. */
  add(value: unknown): number {
    const log = (this.log ??= this.guarded(() => this.open()));
    const [offset] = log.add(value);
    if (log.waitingBytes > BATCH_BYTES) this.guarded(() => log.flush());
    return offset;
  }

  /** `next` is the offset of the value that was added after this one. */
  read<Value>(offset: number): { value: Value; next: number } {
    const line = this.guarded(() => this.log?.lineAt(offset)) ?? Buffer.alloc(0);
    return { value: JSON.parse(line.toString()) as Value, next: offset + line.length + 1 };
  }

  close(): void {
    this.log?.close();
    this.log = undefined;
  }

  private open(): NamelessLog {
    this.store.ensure();
    const file = join(this.store.runsFolder, `.scratch-${randomUUID()}`);
    writeFileSync(file, '', { mode: 0o600 });
    try {
      return new NamelessLog(file);
    } finally {
      rmSync(file);
    }
  }

  private guarded<Value>(work: () => Value): Value {
    try {
      return work();
    } catch (error) {
      throw cannotStore(this.store.runsFolder, error);
    }
  }
}

class NamelessLog extends LogFile {
  lineAt(offset: number): Buffer {
    if (offset >= this.size) this.flush();
    for (let length = FIRST_READ_BYTES; ; length *= 4) {
      const block = Buffer.allocUnsafe(length);
      const read = readSync(this.descriptor, block, 0, length, offset);
      const end = block.subarray(0, read).indexOf(NEWLINE);
      if (end >= 0) return block.subarray(0, end);
      if (read < length) throw new Error('a scratch file ends too soon');
    }
  }

  /** Nothing in it has to reach the device. */
  override close(): void {
    closeSync(this.descriptor);
  }
}
