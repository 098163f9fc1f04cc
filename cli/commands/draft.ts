import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { appendCases } from '../../core/draft/append';
import { readCaseList, writeCaseList } from '../../core/draft/case-list';
import { DEFAULT_VARIANTS, type Draft, type DraftRequest } from '../../core/draft/draft';
import { draftCases } from '../../core/draft/request';
import { Store } from '../../core/store/store';
import { applyEdit } from '../../core/suite/edits/insert';
import type { Suite } from '../../core/suite/suite';
import { findProjectRoot, readText } from '../../core/system/files';
import { UserError } from '../../core/util/errors';
import { plural } from '../../core/util/format';
import { EXIT, type ExitCode } from '../command';
import { positiveInteger } from '../options';
import { plain, print, printJson, printNote } from '../output';
import { pickResult } from '../pick';
import { unlessCancelled } from '../run/interrupt';
import { loadValidSuites } from '../run/load';

interface Options {
  from?: string;
  case?: string;
  config?: string;
  fromSuite?: string;
  attempt?: number;
  dryRun?: boolean;
  distractor?: string;
  count: number;
  add?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument('<suite>', 'the suite file that the cases are for')
    .option('--from <run>', 'add a case made from a trace of this run')
    .option('--case <id>', "the trace's id, or with --distractor the case to vary")
    .option('--config <name>', "the trace's matrix entry")
    .option('--from-suite <file>', "the trace's suite or imported file, where several have the id")
    .option('--attempt <n>', "the trace's attempt", positiveInteger)
    .option('--dry-run', 'print the case, and add nothing')
    .addOption(new Option('--distractor <name>', 'print variants of a case that lay this trap').conflicts('from'))
    .option('--count <n>', 'how many variants', positiveInteger, DEFAULT_VARIANTS)
    .addOption(
      new Option('--add <file>', 'add printed cases that you have saved and read').conflicts(['from', 'distractor']),
    )
    .option('--json', 'print one JSON document');
}

function requestOf(root: string, options: Options): DraftRequest {
  const { from, case: id, config, fromSuite: suite, attempt, distractor, count } = options;
  if (distractor !== undefined && id !== undefined) return { kind: 'variants', case: id, distractor, count };
  if (from === undefined) throw new UserError('Give --from RUN, or --case ID with --distractor NAME, or --add FILE.');
  const run = new Store(root).read(from);
  const key = pickResult(
    run,
    { case: id, config, suite },
    { case: '--case', config: '--config', suite: '--from-suite' },
  );
  return { kind: 'trace', run: run.folder, key, attempt };
}

async function makeDraft(root: string, suite: Suite, options: Options, signal: AbortSignal): Promise<Draft> {
  if (options.add !== undefined)
    return { cases: readCaseList(readText(options.add), options.add), warnings: [], advice: '' };
  return draftCases(requestOf(root, options), suite, { root, env: process.env, signal });
}

export function execute(command: Command): Promise<ExitCode> {
  const options = command.opts<Options>();
  const file = resolve(command.args[0] ?? '');
  const root = findProjectRoot(process.cwd());
  const [suite] = loadValidSuites([file], root) as [Suite];
  return unlessCancelled(options.json, async (signal) => {
    const { cases, warnings, advice } = await makeDraft(root, suite, options, signal);
    // Read now, since the file may have been edited while the judge worked, and with any byte order mark, to keep it.
    const text = readFileSync(file, 'utf8');
    const edit = appendCases(file, text, cases, { root });
    const written = !options.dryRun && options.distractor === undefined;
    if (written) writeFileSync(file, applyEdit(text, edit));

    if (options.json) printJson({ cases, warnings, advice, written });
    else {
      print(plain(writeCaseList(cases)).trimEnd());
      const keep = `Nothing was written. Save what you want to keep, then: casetrace draft ${command.args[0]} --add FILE`;
      const outcome = written ? `Added ${plural(cases.length, 'case')} to ${suite.file}.` : keep;
      for (const note of [...warnings, advice, outcome].filter(Boolean)) printNote(note);
    }
    return EXIT.passed;
  });
}
