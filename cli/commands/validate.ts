import type { Command } from 'commander';
import { SeenTools } from '../../core/store/seen-tools';
import { Store } from '../../core/store/store';
import { findSuiteFiles, isConfigFile } from '../../core/suite/find';
import { loadSuite, withoutRepeats } from '../../core/suite/load';
import { findProjectRoot, projectPath } from '../../core/system/files';
import { UserError } from '../../core/util/errors';
import { plural } from '../../core/util/format';
import { EXIT, type ExitCode } from '../command';
import { formatDiagnostic } from '../diagnostics';
import { print, printJson } from '../output';

export function define(command: Command): void {
  command
    .argument('[paths...]', 'suite files or folders (default: the working folder)')
    .option('--strict', 'let warnings fail too')
    .option('--json', 'print the diagnostics as JSON');
}

export async function execute(command: Command): Promise<ExitCode> {
  const { json, strict } = command.opts<{ json?: boolean; strict?: boolean }>();
  const files = await findSuiteFiles(command.args, process.cwd());
  if (files.length === 0) throw new UserError('There is no *.cases.yaml file here. "casetrace init" creates one.');
  const root = findProjectRoot(process.cwd());
  const store = new Store(root);

  let caseCount = 0;
  const diagnostics = withoutRepeats(
    files.flatMap((file) => {
      const seenTools = new SeenTools(store, isConfigFile(file) ? undefined : projectPath(root, file));
      const loaded = loadSuite(file, { root, advice: true, seenTools });
      caseCount += loaded.suite?.cases.length ?? 0;
      return loaded.diagnostics;
    }),
  );
  const count = (severity: string) => diagnostics.filter((each) => each.severity === severity).length;
  const [errors, warnings] = [count('error'), count('warning')];

  if (json) printJson({ diagnostics });
  else {
    for (const each of diagnostics) print(formatDiagnostic(each));
    const checked =
      errors > 0 ? plural(files.length, 'file') : `${plural(caseCount, 'case')} in ${plural(files.length, 'file')}`;
    print(`${checked}: ${plural(errors, 'error')}, ${plural(warnings, 'warning')}.`);
  }
  return errors > 0 || (strict && warnings > 0) ? EXIT.usage : EXIT.passed;
}
