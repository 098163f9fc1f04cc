import { resolve } from 'node:path';
import type { Command } from 'commander';
import { importFiles } from '../../core/run/import/import-files';
import type { StoredTrace } from '../../core/run/import/import-writer';
import { Store } from '../../core/store/store';
import { findProjectRoot } from '../../core/system/files';
import { plural } from '../../core/util/format';
import { EXIT, type ExitCode } from '../command';
import { TraceListing } from '../import/trace-listing';
import { collect } from '../options';
import { print, printNote } from '../output';
import { unlessCancelled } from '../run/interrupt';
import { summaryLine } from '../run/print-run';

interface Options {
  runTag?: string[];
  suite?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument('<files...>', 'trace files, in any format that Casetrace reads')
    .option('--suite <name>', "store the traces under this name, not their file's, so that two imports can be compared")
    .option('--run-tag <name>', 'label the run', collect)
    .option('--json', 'print one JSON document');
}

export function execute(command: Command): Promise<ExitCode> {
  const { runTag: tags, suite, json } = command.opts<Options>();
  const root = findProjectRoot(process.cwd());
  const listing = json ? new TraceListing(new Store(root)) : undefined;
  const problems: string[] = [];
  const formats = new Set<string>();
  let incomplete = 0;
  const onTrace = (stored: StoredTrace) => {
    listing?.add(stored);
    formats.add(stored.format);
    if (stored.trace.coverage !== 'complete') incomplete++;
  };

  return unlessCancelled(json, async (signal) => {
    const files = command.args.map((file) => resolve(file));
    const options = { root, env: process.env, tags, suite, signal, onTrace };
    const outcome = await importFiles(files, { ...options, onProblem: (sentence) => problems.push(sentence) });

    const { run, summary, lost } = outcome;
    for (const sentence of problems) printNote(`Left out ${sentence}`);
    if (lost > 0) printNote(`${plural(lost, 'record')} could not be read, so the run may lack traces.`);
    if (listing) await listing.print({ run, summary, problems });
    else {
      print(`Imported ${plural(outcome.traces, 'trace')} (${[...formats].join(', ')}) as run ${run}.`);
      if (summary.ungraded < summary.total) print(summaryLine(summary));
      if (incomplete > 0)
        print(`${plural(incomplete, 'trace lacks', 'traces lack')} steps, so some tool checks cannot be graded there.`);
      print(`See it with "casetrace show ${run}", or grade it with "casetrace grade ${run} SUITE".`);
    }
    return lost > 0 ? EXIT.undecided : EXIT.passed;
  });
}
