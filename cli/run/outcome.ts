import type { Command } from 'commander';
import { relatedRuns } from '../../core/insight/trend';
import { skippingDamage } from '../../core/util/damage';
import type { Run } from '../../core/store/records';
import type { Store } from '../../core/store/store';
import { haveSameTraces } from '../../core/trace/run-time';
import type { ExitCode } from '../command';
import { defineExports, writeExports } from '../exports';
import { decide, defineGates, printGates, resolveGates } from '../gates';
import { colors, print, printJson } from '../output';
import { printRun } from './print-run';
import { runJson } from './run-json';

/** The options of every command that ends with a new run. */
export function defineOutcomeFlags(command: Command): void {
  defineGates(command);
  defineExports(command);
  command.option('--json', 'print one JSON document');
}

/** A re-grade or a resumed run keeps the place of its traces, where the user may expect it to be `latest`. */
function printWhetherLatest(run: Run, store: Store): void {
  const { id } = run.header;
  const latest = store.latestId();
  if (latest === undefined || latest === id) return;
  const info = skippingDamage(() => store.info(latest));
  const isComparable = info && !haveSameTraces(info.header, run.header) && relatedRuns(run, [info]).length > 0;
  const command = isComparable ? `compare ${id} latest` : `show ${id}`;
  print(colors.dim(`"latest" is still ${latest}, so name this run by its id: casetrace ${command}`));
}

/** Call it before the run is made. What it gives prints and exports the finished run, and picks the exit code. */
export function prepareOutcome(command: Command, store: Store): (run: Run, moreJson?: object) => Promise<ExitCode> {
  const settings = resolveGates(command, store);
  const { json } = command.opts<{ json?: boolean }>();
  return async (run, moreJson) => {
    const { exitCode, gates } = decide(run, settings);
    if (!json) {
      printRun(store.root, run);
      printWhetherLatest(run, store);
      printGates(gates);
    }
    await writeExports(command, run, store, settings);
    if (json) printJson({ ...runJson(store, run), ...moreJson, gates: gates.length > 0 ? gates : undefined });
    return exitCode;
  };
}
