import { closeSync, fdatasyncSync, fstatSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs';

const NEWLINE = 10;

/** A JSON Lines file that one process appends to. */
export class LogFile {
  waitingBytes = 0;
  private waiting: Buffer[] = [];
  private readonly descriptor: number;
  private size: number;

  constructor(file: string) {
    this.descriptor = openSync(file, 'r+');
    this.size = this.endOfWholeLines();
    ftruncateSync(this.descriptor, this.size);
  }

  /** Gives the line's offset and length in bytes. It is not in the file until the next flush. */
  add(record: unknown): [number, number] {
    const bytes = Buffer.from(`${JSON.stringify(record)}\n`);
    const offset = this.size + this.waitingBytes;
    this.waiting.push(bytes);
    this.waitingBytes += bytes.length;
    return [offset, bytes.length - 1];
  }

  /** Once it returns, the lines outlive this process. */
  flush(): void {
    const bytes = Buffer.concat(this.waiting);
    for (let written = 0; written < bytes.length;) {
      written += writeSync(this.descriptor, bytes, written, bytes.length - written, this.size + written);
    }
    this.size += bytes.length;
    [this.waiting, this.waitingBytes] = [[], 0];
  }

  close(): void {
    fdatasyncSync(this.descriptor);
    closeSync(this.descriptor);
  }

  /** An earlier writer may have been killed in the middle of a line. */
  private endOfWholeLines(): number {
    const block = Buffer.allocUnsafe(64 * 1024);
    for (let end = fstatSync(this.descriptor).size; end > 0; end -= block.length) {
      const start = Math.max(0, end - block.length);
      const read = readSync(this.descriptor, block, 0, end - start, start);
      const newline = block.subarray(0, read).lastIndexOf(NEWLINE);
      if (newline >= 0) return start + newline + 1;
    }
    return 0;
  }
}
