import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { codeOf, messageOf, UserError } from '../util/errors';

const READ_FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it as UTF-8',
};

export function cannotRead(path: string, error: unknown): UserError {
  return new UserError(`Cannot read ${path}: ${READ_FAULTS[codeOf(error) ?? ''] ?? messageOf(error)}.`);
}

/** A user's text file, without its byte order mark. */
export function readText(path: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw cannotRead(path, error);
  }
}

/** Readers see the old content or the new, never a part. */
export function writeWhole(path: string, content: string): void {
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, content);
  renameSync(draft, path);
}

/** The nearest folder at or above `start` that holds one of `names`. */
export function findUp(start: string, ...names: string[]): string | undefined {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if (names.some((name) => existsSync(join(folder, name)))) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}

/** What a project's root holds. */
export const ROOT_MARKERS = ['.casetrace', '.git'];

export function findProjectRoot(start: string): string {
  return findUp(start, ...ROOT_MARKERS) ?? resolve(start);
}

/** A path as it is stored: from the project root, with forward slashes, the same on every machine. */
export function projectPath(root: string, file: string): string {
  return relative(root, file).split(sep).join('/');
}

/** A file that ships beside the running bundle, such as a worker or the panel's script. */
export function bundlePath(name: string): string {
  return join(import.meta.dirname, name);
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}
