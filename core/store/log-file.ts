import { closeSync, fdatasyncSync, fstatSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs';

export const NEWLINE = 10;
const BUFFER_BYTES = 256 * 1024;

/** A JSON Lines file that one process appends to. */
export class LogFile {
  waitingBytes = 0;
  protected readonly descriptor: number;
  protected size: number;
  private waiting = Buffer.allocUnsafe(BUFFER_BYTES);

  constructor(file: string) {
    this.descriptor = openSync(file, 'r+');
    this.size = this.endOfWholeLines();
    ftruncateSync(this.descriptor, this.size);
  }

  /** Gives the line's offset and length in bytes. It is not in the file until the next flush. */
  add(record: unknown): [number, number] {
    const text = JSON.stringify(record);
    const start = this.waitingBytes;
    // A UTF-16 unit takes three bytes at most, which spares most lines the counting of theirs.
    if (start + 3 * text.length >= this.waiting.length) this.makeRoom(start + Buffer.byteLength(text) + 1);
    const length = this.waiting.write(text, start);
    this.waiting[start + length] = NEWLINE;
    this.waitingBytes += length + 1;
    return [this.size + start, length];
  }

  /** Once it returns, the lines outlive this process. */
  flush(): void {
    for (let written = 0; written < this.waitingBytes;) {
      written += writeSync(this.descriptor, this.waiting, written, this.waitingBytes - written, this.size + written);
    }
    this.size += this.waitingBytes;
    this.waitingBytes = 0;
    if (this.waiting.length > BUFFER_BYTES) this.waiting = Buffer.allocUnsafe(BUFFER_BYTES);
  }

  close(): void {
    fdatasyncSync(this.descriptor);
    closeSync(this.descriptor);
  }

  private makeRoom(bytes: number): void {
    if (bytes <= this.waiting.length) return;
    const larger = Buffer.allocUnsafe(Math.max(bytes, 2 * this.waiting.length));
    this.waiting.copy(larger, 0, 0, this.waitingBytes);
    this.waiting = larger;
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
