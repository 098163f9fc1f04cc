import type { Command } from 'commander';
import { diagnose, type Diagnosis } from '../../core/run/doctor';
import { findSuiteFiles } from '../../core/suite/find';
import { findProjectRoot } from '../../core/system/files';
import { UserError } from '../../core/util/errors';
import { EXIT, type ExitCode } from '../command';
import { colors, plain, print, printJson, statusMark } from '../output';
import { unlessCancelled } from '../run/interrupt';
import { loadValidSuites } from '../run/load';
import { indented } from '../run/print-run';

export function define(command: Command): void {
  command
    .argument('[paths...]', 'suite files or folders; the first suite found is used')
    .option('--case <id>', 'the case to run')
    .option('--json', 'print one JSON document');
}

function printDiagnosis({ suite, case: label, findings }: Diagnosis): void {
  print(`Ran ${colors.bold(plain(label))} from ${plain(suite)}. Nothing was stored.\n`);
  for (const { status, subject, message } of findings) {
    print(`${statusMark(status)} ${colors.bold(plain(subject).padEnd(10))} ${indented(message, ' '.repeat(13))}`);
  }
}

export async function execute(command: Command): Promise<ExitCode> {
  const options = command.opts<{ case?: string; json?: boolean }>();
  const root = findProjectRoot(process.cwd());
  const suites = loadValidSuites(await findSuiteFiles(command.args, process.cwd()), root);
  const suite = suites.find(({ cases }) => cases.some(({ id }) => id === (options.case ?? id))) ?? suites[0];
  if (!suite) throw new UserError('There is no suite to try.');
  return unlessCancelled(options.json, async (signal) => {
    const diagnosis = await diagnose(suite, options.case, { root, env: process.env, signal });
    if (options.json) printJson(diagnosis);
    else printDiagnosis(diagnosis);
    return diagnosis.status === 'pass' ? EXIT.passed : EXIT.undecided;
  });
}
