import { Option, type Command } from 'commander';
import { formatRepeats } from '../../core/insight/listed-run';
import { titleOf } from '../../core/insight/wording';
import type { RunInfo } from '../../core/store/records';
import { Store } from '../../core/store/store';
import { findProjectRoot } from '../../core/system/files';
import { oneLine, plural } from '../../core/util/format';
import { EXIT, type ExitCode } from '../command';
import { collect, positiveInteger } from '../options';
import { colors, plain, print, printJson, printNote } from '../output';
import { newestRuns } from '../pick';
import { summaryLine } from '../run/print-run';

interface Options {
  limit: number;
  delete?: string[];
  prune?: number;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .option('--limit <n>', 'how many of the newest runs to list', positiveInteger, 20)
    .option('--delete <id>', 'delete this run', collect)
    .addOption(
      new Option('--prune <n>', 'delete all but the newest n runs').argParser(positiveInteger).conflicts('delete'),
    )
    .option('--json', 'print one JSON document');
}

function subjectOf({ header }: RunInfo): string {
  const part = header.only_case ?? (header.selection && 'a selection');
  return plain(oneLine([titleOf(header), part].filter(Boolean).join(': '), 60)) + formatRepeats(header);
}

function lineOf(run: RunInfo, width: number): string {
  const { header, state, summary } = run;
  const { id, kind, git, shard, tags } = header;
  const notes = [
    state !== 'finished' && state,
    shard && `shard ${shard.index}/${shard.count}`,
    git && `${git.commit.slice(0, 7)}${git.dirty ? '+' : ''}`,
    ...tags,
  ];
  return `${id}  ${kind.padEnd(6)}  ${subjectOf(run).padEnd(width)}  ${summaryLine(summary)}  ${colors.dim(plain(notes.filter(Boolean).join(', ')))}`;
}

function list(store: Store, { limit, json }: Options): void {
  const { runs, faults, total } = newestRuns(store, limit);
  for (const fault of faults) printNote(fault);
  if (json)
    return printJson({
      runs: runs.map(({ header, state, summary }) => ({
        run: header.id,
        kind: header.kind,
        suites: header.suites.map(({ file }) => file),
        case: header.only_case,
        repeats: header.repeats,
        created_at: header.created_at,
        tags: header.tags,
        git: header.git,
        state,
        summary,
      })),
    });
  const width = Math.max(...runs.map((run) => subjectOf(run).length));
  for (const run of runs) print(lineOf(run, width));
  if (total === 0) print('There are no runs yet. Start one with "casetrace run".');
  if (total > limit) print(colors.dim(`… and ${plural(total - limit, 'older run')}.`));
}

export function execute(command: Command): ExitCode {
  const options = command.opts<Options>();
  const store = new Store(findProjectRoot(process.cwd()));
  if (!options.delete && !options.prune) {
    list(store, options);
    return EXIT.passed;
  }
  const deleted = options.prune ? store.prunable(options.prune) : [...new Set(options.delete)];
  // Every id is checked before any run goes.
  for (const id of deleted) store.folderOf(id);
  for (const id of deleted) store.delete(id);
  if (options.json) printJson({ deleted });
  else print(`Deleted ${plural(deleted.length, 'run')}.`);
  return EXIT.passed;
}
