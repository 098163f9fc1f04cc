import { distinctSuiteFiles, loadSuites } from '../../core/run/suites';
import type { Suite } from '../../core/suite/suite';
import { UserError } from '../../core/util/errors';
import { DetailedError } from '../command';
import { printDiagnostics } from '../diagnostics';

/** Loads suites for a command that acts on them, printing their errors and warnings. */
export function loadValidSuites(named: readonly string[], root: string): Suite[] {
  const files = distinctSuiteFiles(named, root);
  if (files.length === 0) {
    throw new UserError('Found no *.cases.yaml file here. Name one, or create one with "casetrace init".');
  }
  const { suites, diagnostics } = loadSuites(files, { root });
  const serious = diagnostics.filter(({ severity }) => severity === 'error' || severity === 'warning');
  if (serious.length > 0) printDiagnostics(serious);
  if (!suites) throw new DetailedError('Nothing was run, because a suite is invalid.', { diagnostics: serious });
  return suites;
}
