import { basename, relative } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { Option, type Command } from 'commander';
import { convert, type Conversion } from '../../core/scaffold/convert/convert';
import { MATCHES, type DatasetOptions } from '../../core/scaffold/convert/dataset';
import { PARTIAL_TAG, slugOf } from '../../core/scaffold/convert/incoming';
import { DEFAULT_FOLDER, DEFAULT_NAME, objectionTo, scaffold } from '../../core/scaffold/scaffold';
import { DEFAULT_PORT, STARTER_KINDS, type StarterKind } from '../../core/scaffold/starters/starters';
import { groupBy } from '../../core/util/collections';
import { UserError } from '../../core/util/errors';
import { oneLine, plural } from '../../core/util/format';
import { EXIT, type ExitCode } from '../command';
import { collect, positiveInteger } from '../options';
import { colors, plain, print, printJson } from '../output';

const MOST_LISTED = 40;

interface Options extends DatasetOptions {
  name?: string;
  target?: StarterKind;
  port: number;
  from?: string;
  inputColumn?: string[];
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument('[folder]', 'where the files go', DEFAULT_FOLDER)
    .option('--name <name>', `the suite's name (default: "${DEFAULT_NAME}", or that of the --from file)`)
    .addOption(new Option('--target <kind>', 'the starter agent to write').choices(STARTER_KINDS))
    .option('--port <n>', 'the port of the HTTP starter', positiveInteger, DEFAULT_PORT)
    .option('--from <file>', 'convert a promptfoo config, or a CSV or JSON Lines dataset')
    .option('--query-column <name>', "the dataset's column with the question")
    .option('--expected-column <name>', "the dataset's column with the expected answer")
    .option('--input-column <name>', 'a further column to pass to the agent', collect)
    .addOption(
      new Option('--match <how>', 'how answers are compared with that column (default: "judge")').choices(
        Object.keys(MATCHES),
      ),
    )
    .option('--json', 'print one JSON document');
}

async function askForStarter(): Promise<StarterKind | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  try {
    for (;;) {
      const typed = await terminal.question(`Which kind of agent: ${STARTER_KINDS.join(', ')}? [js] `);
      const kind = STARTER_KINDS.find((each) => each.startsWith(typed.trim().toLowerCase()));
      if (kind) return kind;
    }
  } catch {
    // Ctrl+C or Ctrl+D.
    return undefined;
  } finally {
    terminal.close();
  }
}

function printConversion({ cases, notes, omissions }: Conversion): void {
  print(`\nConverted ${plural(cases, 'case')}. ${plain(notes.join(' '))}`.trimEnd());
  if (omissions.length === 0) return;
  print(`\n${colors.yellow('Not converted')} (a case that lost something has a comment and the tag ${PARTIAL_TAG}):`);
  const groups = [...groupBy(omissions, ({ what }) => what)];
  for (const [what, [first, ...others]] of groups.slice(0, MOST_LISTED)) {
    const more = others.length > 0 ? ` and ${others.length} more` : '';
    print(plain(`  ${first?.where}${more}: ${oneLine(what, 240)}`));
  }
  if (groups.length > MOST_LISTED) print(`  … and ${groups.length - MOST_LISTED} more, which --json lists.`);
}

function shown(path: string): string {
  const short = plain(relative(process.cwd(), path));
  return short.includes(' ') ? `"${short}"` : short;
}

export async function execute(command: Command): Promise<ExitCode> {
  const options = command.opts<Options>();
  const { from, port, json } = options;
  if (port > 65535) throw new UserError('--port must be at most 65535.');
  if (from === undefined && (options.match ?? options.queryColumn ?? options.expectedColumn ?? options.inputColumn)) {
    throw new UserError('--match and the column options apply to a dataset. Name one with --from.');
  }
  const folder = command.args[0] ?? DEFAULT_FOLDER;
  const name = options.name ?? ((from && slugOf(basename(from).replace(/\..*/, ''))) || DEFAULT_NAME);
  let starter = options.target;
  if (from === undefined) {
    starter ??= process.stdin.isTTY && process.stdout.isTTY && !json ? await askForStarter() : 'js';
    if (!starter) return EXIT.cancelled;
  }
  const objection = objectionTo({ folder, name, starter });
  if (objection) throw new UserError(`${objection} Nothing was changed; --name sets the name.`);

  const conversion = from === undefined ? undefined : convert(from, { ...options, inputColumns: options.inputColumn });
  const { suite, agent } = scaffold({ folder, name, starter, port, content: conversion });

  if (json) {
    const { cases, notes, omissions } = conversion ?? {};
    printJson({ suite, agent, cases, notes, not_converted: omissions });
    return EXIT.passed;
  }
  for (const file of [suite, agent]) if (file) print(`Created ${shown(file)}`);
  if (conversion) printConversion(conversion);
  print(`\n${colors.bold('Next')}`);
  if (!agent && !conversion?.target) print(`  Name your agent under "target" in ${shown(suite)}, then`);
  if (agent && conversion) print(`  Call your own agent from ${shown(agent)}, then`);
  if (agent && starter === 'http') print(`  node ${shown(agent)}    ${colors.dim('(in another terminal)')}`);
  print(`  casetrace run ${shown(suite)}`);
  return EXIT.passed;
}
