import { statSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import ignore, { type Ignore } from 'ignore';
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

/** A .gitignore, and the folder that its patterns start from. */
interface Rules {
  folder: string;
  patterns: Ignore;
}

/** Emacs and macOS leave files named .#NAME and ._NAME beside the real ones. */
const NEVER_SEARCHED = /^(?:node_modules$|\.git$|\.casetrace$|\.[#_])/;

async function rulesIn(folder: string): Promise<Rules[]> {
  const text = await readFile(join(folder, '.gitignore'), 'utf8').catch(() => undefined);
  return text === undefined ? [] : [{ folder, patterns: ignore({ allowRelativePaths: true }).add(text) }];
}

/** The nearest rules that speak of a path decide. */
function isIgnored(path: string, isFolder: boolean, nearestFirst: readonly Rules[]): boolean {
  for (const { folder, patterns } of nearestFirst) {
    const { ignored, unignored } = patterns.test(projectPath(folder, path) + (isFolder ? '/' : ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** Never enters an ignored folder, such as a virtual environment, and follows no link to a folder. */
async function search(folder: string, above: readonly Rules[]): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  // An ignored folder that the user is in, has named or has let back in is wanted with all that it holds.
  const rules = above.filter((each) => !isIgnored(folder, true, [each]));
  if (entries.some(({ name }) => name === '.gitignore')) rules.unshift(...(await rulesIn(folder)));
  const found = entries
    .filter((entry) => (entry.isDirectory() || isSuiteFile(entry.name)) && !NEVER_SEARCHED.test(entry.name))
    .map(async (entry) => {
      const path = join(folder, entry.name);
      if (isIgnored(path, entry.isDirectory(), rules)) return [];
      return entry.isDirectory() ? search(path, rules) : [path];
    });
  return (await Promise.all(found)).flat();
}

async function suitesUnder(folder: string): Promise<string[]> {
  const repository = findUp(folder, '.git') ?? folder;
  const above: Rules[] = [];
  for (let inner = folder; inner !== repository; inner = dirname(inner)) above.push(...(await rulesIn(dirname(inner))));
  const found = await search(folder, above);
  // Sorted with forward slashes, so that shards agree on every platform.
  return found
    .map((file) => projectPath(folder, file))
    .sort()
    .map((file) => resolve(folder, file));
}
