import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { loadSuites } from '../../core/run/suites';
import { findConfigFile, isConfigFile } from '../../core/suite/find';
import type { Suite } from '../../core/suite/suite';
import { isInside } from '../../core/system/files';
import { UserError } from '../../core/util/errors';
import { DetailedError } from '../command';
import { printDiagnostics } from '../diagnostics';

const real = (path: string) => (existsSync(path) ? realpathSync.native(path) : path);

/** A suite's path is its identity, so a link must not give it a second one, or one outside the project. */
function withoutDetours(files: readonly string[], root: string): string[] {
  const distinct = new Map<string, string>();
  for (const typed of files) {
    const direct = join(real(dirname(typed)), basename(typed));
    const file = !isInside(root, typed) && isInside(root, direct) ? direct : typed;
    // One file that is linked under two sets of defaults is two suites.
    const key = JSON.stringify([real(file), real(findConfigFile(file) ?? dirname(direct))]);
    if (!distinct.has(key) || file === real(file)) distinct.set(key, file);
  }
  return [...distinct.values()];
}

/** Loads suites for a command that acts on them, printing their errors and warnings. */
export function loadValidSuites(named: readonly string[], root: string): Suite[] {
  // A shell pattern such as evals/*.yaml takes in the defaults too, which each suite finds by itself.
  const files = named.filter((file) => !isConfigFile(file));
  if (files.length === 0) {
    throw new UserError('Found no *.cases.yaml file here. Name one, or create one with "casetrace init".');
  }
  const { suites, diagnostics } = loadSuites(withoutDetours(files, root), { root });
  const serious = diagnostics.filter(({ severity }) => severity === 'error' || severity === 'warning');
  if (serious.length > 0) printDiagnostics(serious);
  if (!suites) throw new DetailedError('Nothing was run, because a suite is invalid.', { diagnostics: serious });
  return suites;
}
