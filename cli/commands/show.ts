import type { Command } from 'commander';
import { select } from '../../core/run/selection';
import { Store } from '../../core/store/store';
import { findProjectRoot } from '../../core/system/files';
import { findAttempt } from '../../core/trace/find';
import { labelOf } from '../../core/trace/result-key';
import { tally } from '../../core/trace/status';
import { UserError } from '../../core/util/errors';
import { EXIT, type ExitCode } from '../command';
import { collect, positiveInteger } from '../options';
import { print, printJson } from '../output';
import { printRun, resultLine } from '../run/print-run';
import { printTrace } from '../run/print-trace';
import { resultJson, runJson } from '../run/run-json';

interface Options {
  case?: string[];
  config?: string[];
  attempt?: number;
  full?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument('[run]', "a run's id or folder", 'latest')
    .option('--case <id>', "print this case's verdicts and trajectory", collect)
    .option('--config <name>', 'only this matrix entry', collect)
    .option('--attempt <n>', 'with --case: this repeat, not the one that stands for the result', positiveInteger)
    .option('--full', 'with --case: every step, uncut')
    .option('--json', 'print one JSON document');
}

export function execute(command: Command): ExitCode {
  const options = command.opts<Options>();
  if (!options.case && (options.attempt ?? options.full)) {
    throw new UserError('--attempt and --full are about one case. Name it with --case.');
  }
  const store = new Store(findProjectRoot(process.cwd()));
  const whole = store.read(command.args[0] ?? 'latest');
  const results =
    options.case || options.config
      ? select(whole.results, (result) => result, { cases: options.case, configs: options.config })
      : whole.results;
  const run = { ...whole, results, summary: tally(results) };
  if (!options.case) {
    if (options.json) printJson(runJson(store, run));
    else printRun(store.root, run, { all: true });
    return EXIT.passed;
  }

  const opened = results.map((result) => {
    const shown = findAttempt(result, options.attempt);
    if (options.attempt && !shown) throw new UserError(`${labelOf(result)} has no attempt ${options.attempt}.`);
    return { result: { ...result, shown }, body: shown && store.body(run, shown) };
  });
  if (options.json) {
    const withBodies = opened.map(({ result, body }) => ({
      ...resultJson(store, run, result),
      ...(body && { verdicts: body.verdicts, trace: body.trace, exchanges: body.exchanges, log: body.log }),
    }));
    printJson({ ...runJson(store, run), results: withBodies });
    return EXIT.passed;
  }
  opened.forEach(({ result, body }, index) => {
    if (index > 0) print(`\n${'─'.repeat(40)}\n`);
    if (body && result.shown) printTrace(store.root, result, result.shown.attempt, body, options.full ?? false);
    else print(`${resultLine(store.root, result)}\n  It has not run.`);
  });
  return EXIT.passed;
}
