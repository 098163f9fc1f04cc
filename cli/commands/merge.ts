import type { Command } from 'commander';
import { mergeRuns } from '../../core/run/merge';
import { Store } from '../../core/store/store';
import { findProjectRoot } from '../../core/system/files';
import type { ExitCode } from '../command';
import { collect } from '../options';
import { defineOutcomeFlags, prepareOutcome } from '../run/outcome';

export function define(command: Command): void {
  command.argument('<runs...>', "every shard's id or folder").option('--run-tag <name>', 'label the run', collect);
  defineOutcomeFlags(command);
}

export async function execute(command: Command): Promise<ExitCode> {
  const store = new Store(findProjectRoot(process.cwd()));
  const conclude = prepareOutcome(command, store);
  return conclude(mergeRuns(store, command.args, command.opts<{ runTag?: string[] }>().runTag));
}
