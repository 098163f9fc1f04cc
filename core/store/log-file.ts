import { closeSync, fdatasyncSync, fstatSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs';

const NEWLINE = 10;

/** A JSON Lines file that one process appends to. */
export class LogFile {
  private readonly descriptor: number;
  private size: number;

  constructor(file: string) {
    this.descriptor = openSync(file, 'r+');
    this.size = this.endOfWholeLines();
    ftruncateSync(this.descriptor, this.size);
  }

  /** Gives the line's offset and length in bytes. Once it returns, the line outlives this process. */
  append(record: unknown): [number, number] {
    const bytes = Buffer.from(`${JSON.stringify(record)}\n`);
    const offset = this.size;
    for (let written = 0; written < bytes.length;) {
      written += writeSync(this.descriptor, bytes, written, bytes.length - written, offset + written);
    }
    this.size += bytes.length;
    return [offset, bytes.length - 1];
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
