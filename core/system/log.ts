import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { oneLine } from '../util/format';

const MAX_LOG_CHARACTERS = 256 * 1024;
const QUOTED_CHARACTERS = 2000;

/** The end of `text`. The cut falls between lines or words, since half a secret would escape redaction. */
function endOf(text: string, length: number): string {
  if (text.length <= length) return text;
  const end = text.slice(-length);
  const lineStart = end.trimEnd().indexOf('\n');
  return `…\n${lineStart >= 0 ? end.slice(lineStart + 1) : end.replace(/^\S*\s*/, '')}`;
}

/** What a program prints. Only the end is kept, however much that is. */
export class Log {
  private text = '';

  follow(stream: Readable | null): void {
    stream?.setEncoding('utf8').on('data', (chunk: string) => {
      this.text += chunk;
      if (this.text.length > 2 * MAX_LOG_CHARACTERS) this.text = endOf(this.text, MAX_LOG_CHARACTERS);
    });
  }

  /** What was printed since the last call. */
  take(): string {
    const text = endOf(this.text, MAX_LOG_CHARACTERS);
    this.text = '';
    return stripVTControlCharacters(text);
  }
}

/** A fault, followed by the last thing that the program printed, which most often names the cause. */
export function withEndOfLog(fault: string, log: string): string {
  const end = endOf(log.trim(), QUOTED_CHARACTERS);
  return end ? `${fault}\n${end}` : fault;
}

/** The start of `text` on one line. It too is never cut inside what may be a secret. */
export function startOf(text: string): string {
  return oneLine(text, 600).replace(/[^\s"]*…$/, '…');
}
