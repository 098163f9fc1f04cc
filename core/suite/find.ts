import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { cannotRead, findUp, projectPath } from '../system/files';

export const CONFIG_NAME = 'casetrace.yaml';
export const SUITE_GLOB = '**/*.cases.{yaml,yml}';

export function isSuiteFile(path: string): boolean {
  return /\.cases\.ya?ml$/.test(path);
}

export function isConfigFile(path: string): boolean {
  return /(^|[\\/])casetrace\.yaml$/.test(path);
}

/** The casetrace.yaml that gives a suite its defaults. */
export function findConfigFile(suiteFile: string): string | undefined {
  const folder = findUp(dirname(suiteFile), CONFIG_NAME);
  return folder === undefined ? undefined : join(folder, CONFIG_NAME);
}

/** The files named, and the suites under the folders named, as absolute paths. With no path, those under `cwd`. */
export async function findSuiteFiles(paths: string[], cwd: string): Promise<string[]> {
  const found: string[][] = [];
  for (const path of paths.length > 0 ? paths : ['.']) {
    const absolute = resolve(cwd, path);
    found.push(isFolder(absolute, path) ? await suitesUnder(absolute) : [absolute]);
  }
  return [...new Set(found.flat())];
}

function isFolder(absolute: string, asTyped: string): boolean {
  try {
    return statSync(absolute).isDirectory();
  } catch (error) {
    throw cannotRead(asTyped, error);
  }
}

async function suitesUnder(folder: string): Promise<string[]> {
  const { convertPathToPattern, globby, isIgnoredByIgnoreFiles } = await import('globby');
  const files = await globby(SUITE_GLOB, {
    cwd: folder,
    dot: true,
    gitignore: true,
    followSymbolicLinks: false,
    onlyFiles: false,
    suppressErrors: true,
    // Emacs and macOS leave files named .#NAME and ._NAME beside the real ones.
    ignore: ['**/node_modules/**', '**/.git/**', '**/.casetrace/**', '**/.[#_]*'],
  });
  const found = files.sort().map((file) => resolve(folder, file));

  // globby reads only the .gitignore files at and below its folder.
  const repository = findUp(folder, '.git');
  if (repository === undefined || repository === folder) return found;
  const steps = projectPath(repository, folder).split('/');
  const above = steps.map((_step, depth) => convertPathToPattern([...steps.slice(0, depth), '.gitignore'].join('/')));
  const isIgnored = await isIgnoredByIgnoreFiles(above, { cwd: repository });
  // An ignored folder that the user is in, or has named, is wanted all the same.
  return isIgnored(join(folder, 'anything')) ? found : found.filter((file) => !isIgnored(file));
}
