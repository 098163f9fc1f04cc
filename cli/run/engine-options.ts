import type { Command } from 'commander';
import { DEFAULT_CONCURRENCY, type EngineOptions } from '../../core/run/options';
import type { Selection } from '../../core/run/selection';
import type { Run } from '../../core/store/records';
import { collect, positiveInteger, positiveNumber } from '../options';
import { interruptible } from './interrupt';
import { showProgress } from './progress';

/** The options that `run` and `grade` share. */
export interface EngineFlags {
  case?: string[];
  trait?: string[];
  tag?: string[];
  config?: string[];
  concurrency: number;
  cache: boolean;
  maxCost?: number;
  runTag?: string[];
  json?: boolean;
}

export function defineEngineFlags(command: Command): Command {
  return command
    .option('--case <id>', 'only this case; repeat it for more', collect)
    .option('--trait <name>', 'only cases with this trait', collect)
    .option('--tag <name>', 'only cases with this tag', collect)
    .option('--config <name>', 'only this matrix entry', collect)
    .option('--concurrency <n>', 'attempts in flight', positiveInteger, DEFAULT_CONCURRENCY)
    .option('--no-cache', 'ask the judge afresh')
    .option('--max-cost <usd>', 'start no attempt once the agent and the judge have cost this much', positiveNumber)
    .option('--run-tag <name>', 'label the run', collect);
}

export function selectionOf(flags: EngineFlags): Selection {
  return { cases: flags.case, traits: flags.trait, tags: flags.tag, configs: flags.config };
}

/** Drives the engine with progress shown, until it ends or the user cancels it. */
export function withEngine<Outcome extends Run>(
  root: string,
  flags: EngineFlags,
  drive: (options: EngineOptions) => Promise<Outcome>,
): Promise<Outcome> {
  const { concurrency, cache, maxCost: maxCostUsd, runTag: tags } = flags;
  const { onEvent, stop } = showProgress(flags.json ?? false);
  return interruptible((signal) =>
    drive({ root, env: process.env, signal, onEvent, concurrency, cache, maxCostUsd, tags }).finally(stop),
  );
}
