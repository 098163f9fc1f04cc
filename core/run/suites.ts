import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { RunHeader } from '../store/records';
import { loadSuite } from '../suite/load';
import type { Suite } from '../suite/suite';
import { UserError } from '../util/errors';

type LoadOptions = Parameters<typeof loadSuite>[1];
type Diagnostics = ReturnType<typeof loadSuite>['diagnostics'];

/** There are no `suites` if any file is invalid: running only the others would pass for a whole run. */
export function loadSuites(
  files: readonly string[],
  options: LoadOptions,
): { suites?: Suite[]; diagnostics: Diagnostics } {
  const loaded = files.map((file) => loadSuite(file, options));
  const suites = loaded.flatMap(({ suite }) => suite ?? []);
  // Suites that share a casetrace.yaml each report its faults.
  const diagnostics = new Map(loaded.flatMap((each) => each.diagnostics).map((each) => [JSON.stringify(each), each]));
  return { suites: suites.length === files.length ? suites : undefined, diagnostics: [...diagnostics.values()] };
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
