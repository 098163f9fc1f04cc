import { resolve } from 'node:path';
import type { Command } from 'commander';
import { importFiles } from '../../core/run/import/import-files';
import type { StoredTrace } from '../../core/run/import/import-writer';
import { findProjectRoot } from '../../core/system/files';
import { toolCalls } from '../../core/trace/queries';
import { plural } from '../../core/util/format';
import { EXIT, type ExitCode } from '../command';
import { collect } from '../options';
import { print, printJson, printNote } from '../output';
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

function traceJson({ id, format, key, attempt, trace }: StoredTrace) {
  return {
    id,
    format,
    ...key,
    attempt,
    started_at: trace.started_at ?? null,
    coverage: trace.coverage,
    tool_calls: toolCalls(trace).map((step) => step.name),
    input_tokens: trace.usage?.input_tokens ?? null,
    output_tokens: trace.usage?.output_tokens ?? null,
  };
}

/** Traces with no time come last, in the order of their files. */
function earliestFirst(a: { started_at: string | null }, b: { started_at: string | null }): number {
  const [first, second] = [a.started_at ?? '~', b.started_at ?? '~'];
  return Number(first > second) - Number(first < second);
}

export function execute(command: Command): Promise<ExitCode> {
  const { runTag: tags, suite, json } = command.opts<Options>();
  const traces: ReturnType<typeof traceJson>[] = [];
  const problems: string[] = [];
  const formats = new Set<string>();
  let incomplete = 0;
  const onTrace = (stored: StoredTrace) => {
    if (json) traces.push(traceJson(stored));
    formats.add(stored.format);
    if (stored.trace.coverage !== 'complete') incomplete++;
  };

  return unlessCancelled(json, async (signal) => {
    const files = command.args.map((file) => resolve(file));
    const options = { root: findProjectRoot(process.cwd()), env: process.env, tags, suite, signal, onTrace };
    const outcome = await importFiles(files, { ...options, onProblem: (sentence) => problems.push(sentence) });

    const { run, summary } = outcome;
    for (const sentence of problems) printNote(`Left out ${sentence}`);
    if (json) printJson({ run, summary, traces: traces.sort(earliestFirst), problems });
    else {
      print(`Imported ${plural(outcome.traces, 'trace')} (${[...formats].join(', ')}) as run ${run}.`);
      if (summary.ungraded < summary.total) print(summaryLine(summary));
      if (incomplete > 0)
        print(`${plural(incomplete, 'trace lacks', 'traces lack')} steps, so some tool checks cannot be graded there.`);
      print(`See it with "casetrace show ${run}", or grade it with "casetrace grade ${run} SUITE".`);
    }
    return EXIT.passed;
  });
}
