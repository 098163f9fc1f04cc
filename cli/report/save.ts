import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { codeOf, messageOf, UserError } from '../../core/util/errors';

export type Content = string | Iterable<string | Uint8Array>;

/** Makes the file's folder where it is missing. */
export async function save(file: string, content: Content, flags: 'w' | 'a' = 'w'): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await pipeline(
      typeof content === 'string' ? [content] : content,
      createWriteStream(file, { flags, highWaterMark: 1 << 20 }),
    );
  } catch (error) {
    throw codeOf(error) ? new UserError(`Cannot write ${file}: ${messageOf(error)}.`) : error;
  }
}
