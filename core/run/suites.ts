import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { RunHeader } from '../store/records';
import { findConfigFile, isConfigFile } from '../suite/find';
import { loadSuite, withoutRepeats, type FileDiagnostic, type LoadOptions } from '../suite/load';
import type { Suite } from '../suite/suite';
import { isInside } from '../system/files';
import { UserError } from '../util/errors';

const real = (path: string) => (existsSync(path) ? realpathSync.native(path) : path);

/**
 * The suites among the files that a user named, each once. A shell pattern such as evals/*.yaml takes in the defaults
 * too. A suite's path is its identity, so a link must not give it a second one, or one outside the project.
 */
export function distinctSuiteFiles(named: readonly string[], root: string): string[] {
  const distinct = new Map<string, string>();
  for (const typed of named.filter((file) => !isConfigFile(file))) {
    const direct = join(real(dirname(typed)), basename(typed));
    const file = !isInside(root, typed) && isInside(root, direct) ? direct : typed;
    // One file that is linked under two sets of defaults is two suites.
    const key = JSON.stringify([real(file), real(findConfigFile(file) ?? dirname(direct))]);
    if (!distinct.has(key) || file === real(file)) distinct.set(key, file);
  }
  return [...distinct.values()];
}

/** There are no `suites` if any file is invalid: running only the others would pass for a whole run. */
export function loadSuites(
  files: readonly string[],
  options: LoadOptions,
): { suites?: Suite[]; diagnostics: FileDiagnostic[] } {
  const loaded = files.map((file) => loadSuite(file, options));
  const suites = loaded.flatMap(({ suite }) => suite ?? []);
  const diagnostics = withoutRepeats(loaded.flatMap((each) => each.diagnostics));
  return { suites: suites.length === files.length ? suites : undefined, diagnostics };
}

/** The suite files that a stored run was made from. */
export function suiteFilesOf(header: RunHeader, root: string): string[] {
  if (header.imported) {
    throw new UserError(
      `Run ${header.id} holds imported traces, and has no cases to run. "casetrace runs" lists the others.`,
    );
  }
  const gone = header.suites.find(({ file }) => !existsSync(resolve(root, file)));
  if (gone) {
    throw new UserError(
      `Run ${header.id} was made from ${gone.file}, which is gone. Put it back, or grade the run by today's suites: casetrace grade ${header.id} .`,
    );
  }
  return header.suites.map(({ file }) => resolve(root, file));
}
