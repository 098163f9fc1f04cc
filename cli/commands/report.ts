import type { Command } from 'commander';
import { overviewOf } from '../../core/insight/overview';
import { Store } from '../../core/store/store';
import { findProjectRoot } from '../../core/system/files';
import { UserError } from '../../core/util/errors';
import { EXIT, type ExitCode } from '../command';
import { defineExports, writeExports } from '../exports';
import { decide, defineGates, printGates, resolveGates } from '../gates';
import { print, printJson } from '../output';
import { printOverview } from '../report/print-overview';
import { reportJson } from '../report/report-json';
import { changesSince } from '../report/since';

export function define(command: Command): void {
  command.argument('[run]', 'an id, a folder or "latest"', 'latest').option('--json', 'print one JSON document');
  defineExports(command);
  defineGates(command);
}

export async function execute(command: Command): Promise<ExitCode> {
  const store = new Store(findProjectRoot(process.cwd()));
  const run = store.read(command.args[0] ?? 'latest');
  const settings = resolveGates(command, store);
  if (settings.baseline?.header.id === run.header.id) {
    throw new UserError(`Run ${run.header.id} cannot be its own baseline. "casetrace runs" lists the earlier ones.`);
  }
  await writeExports(command, run, store, settings);

  const overview = overviewOf(run, store.infos());
  const { exitCode, gates } = decide(run, settings);
  if (command.opts().json) {
    printJson({ ...reportJson(run, overview), gates });
  } else {
    printOverview(overview, overview.previous && changesSince(overview.previous, run, store));
    if (gates.length > 0) print();
    printGates(gates);
  }
  // Printing a report is no test: only a gate makes it one.
  return gates.length > 0 ? exitCode : EXIT.passed;
}
