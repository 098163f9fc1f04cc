import { statSync } from 'node:fs';

/** Changes whenever the file does, and is empty while there is none. */
export function stampOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.mtimeMs}/${stats.ctimeMs}/${stats.size}` : '';
  } catch {
    return '';
  }
}
