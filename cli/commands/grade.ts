import type { Command } from 'commander';
import { regradeRun } from '../../core/run/regrade';
import { suiteFilesOf } from '../../core/run/suites';
import { Store } from '../../core/store/store';
import { findSuiteFiles } from '../../core/suite/find';
import { findProjectRoot } from '../../core/system/files';
import type { ExitCode } from '../command';
import { defineEngineFlags, selectionOf, withEngine, type EngineFlags } from '../run/engine-options';
import { loadValidSuites } from '../run/load';
import { defineOutcomeFlags, prepareOutcome } from '../run/outcome';

export function define(command: Command): void {
  command
    .argument('[run]', "a run's id or folder", 'latest')
    .argument('[paths...]', "the suites to grade by; by default the run's own");
  defineOutcomeFlags(defineEngineFlags(command));
}

export async function execute(command: Command): Promise<ExitCode> {
  const flags = command.opts<EngineFlags>();
  const [name = 'latest', ...paths] = command.args;
  const root = findProjectRoot(process.cwd());
  const store = new Store(root);
  const conclude = prepareOutcome(command, store);
  const folder = store.resolve(name);
  const header = store.header(folder);
  const files =
    paths.length > 0 || header.imported ? await findSuiteFiles(paths, process.cwd()) : suiteFilesOf(header, root);
  const suites = loadValidSuites(files, root);
  const run = await withEngine(root, flags, (options) => regradeRun(folder, suites, selectionOf(flags), options));
  return conclude(run, { needs_run: run.needsRun });
}
