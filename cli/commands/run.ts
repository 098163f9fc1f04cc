import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Shard } from '../../core/run/plan';
import { resumeRun, startRun } from '../../core/run/start';
import { suiteFilesOf } from '../../core/run/suites';
import type { Run } from '../../core/store/records';
import { Store } from '../../core/store/store';
import { findSuiteFiles } from '../../core/suite/find';
import { findProjectRoot } from '../../core/system/files';
import type { ResultKey } from '../../core/trace/result-key';
import { UserError } from '../../core/util/errors';
import type { ExitCode } from '../command';
import { positiveInteger } from '../options';
import { defineEngineFlags, selectionOf, withEngine, type EngineFlags } from '../run/engine-options';
import { loadValidSuites } from '../run/load';
import { defineOutcomeFlags, prepareOutcome } from '../run/outcome';

interface Flags extends EngineFlags {
  repeats?: number;
  shard?: Shard;
  resume?: string;
  retryFailed?: string;
  retryErrors?: string;
}

function shard(text: string): Shard {
  const [index = 0, count = 0] = /^\d{1,6}\/\d{1,6}$/.test(text) ? text.split('/').map(Number) : [];
  if (index < 1 || index > count) throw new InvalidArgumentError('Write I/N, with I from 1 to N, such as 2/4.');
  return { index, count };
}

export function define(command: Command): void {
  const planFlags = ['case', 'trait', 'tag', 'config', 'repeats', 'shard', 'runTag', 'retryFailed', 'retryErrors'];
  defineEngineFlags(command.argument('[paths...]', 'suite files or folders; by default, all under this folder'))
    .option('--repeats <n>', "attempts per case, in place of the suite's", positiveInteger)
    .option('--shard <i/n>', 'run one share of the cases, for "casetrace merge"', shard)
    .addOption(new Option('--resume <run>', 'go on with a run that was cut short').conflicts(planFlags))
    .option('--retry-failed <run>', "run that run's failures again, as a new run")
    .option('--retry-errors <run>', "run that run's errors again, as a new run");
  defineOutcomeFlags(command);
}

/** The earlier run that is being retried, and its results to try again. */
function retried(store: Store, { retryFailed, retryErrors }: Flags): { run: Run; results: ResultKey[] } | undefined {
  const name = retryFailed ?? retryErrors;
  if (name === undefined) return undefined;
  if (store.resolve(name) !== store.resolve(retryErrors ?? name)) {
    throw new UserError('--retry-failed and --retry-errors must name the same run.');
  }
  const run = store.read(name);
  const results = run.results.filter(
    ({ status }) => (retryFailed && status === 'fail') || (retryErrors && status === 'error'),
  );
  if (results.length === 0) throw new UserError(`Run ${run.header.id} has nothing of that kind to retry.`);
  return { run, results };
}

export async function execute(command: Command): Promise<ExitCode> {
  const flags = command.opts<Flags>();
  const { resume, repeats, shard } = flags;
  const root = findProjectRoot(process.cwd());
  const store = new Store(root);
  const conclude = prepareOutcome(command, store);

  if (resume !== undefined) {
    if (command.args.length > 0)
      throw new UserError("--resume goes on with the run's own suites. Leave out the paths.");
    const suites = loadValidSuites(suiteFilesOf(store.header(resume), root), root);
    return conclude(await withEngine(root, flags, (options) => resumeRun(resume, suites, options)));
  }
  const retry = retried(store, flags);
  const files =
    retry && command.args.length === 0
      ? suiteFilesOf(retry.run.header, root)
      : await findSuiteFiles(command.args, process.cwd());
  const suites = loadValidSuites(files, root);
  const selection = { ...selectionOf(flags), results: retry?.results };
  const retryOf = retry?.run.header.id;
  return conclude(
    await withEngine(root, flags, (options) => startRun(suites, selection, { ...options, repeats, shard, retryOf })),
  );
}
