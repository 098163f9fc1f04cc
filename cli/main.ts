import { inspect } from 'node:util';
import { Command, CommanderError } from 'commander';
import { codeOf, messageOf, UserError } from '../core/util/errors';
import { version } from '../package.json';
import { DetailedError, EXIT, type CommandModule, type ExitCode } from './command';
import { printJson, printNote } from './output';

const COMMANDS: Record<string, [load: () => Promise<CommandModule>, summary: string]> = {
  init: [() => import('./commands/init'), 'Create a suite and a starter agent, or convert existing tests'],
  validate: [() => import('./commands/validate'), 'Check suite files without running them'],
  run: [() => import('./commands/run'), 'Run cases against the agent and grade them'],
  grade: [() => import('./commands/grade'), "Grade a stored run's traces again, with no call to the agent"],
  import: [() => import('./commands/import'), 'Store trace files as a run'],
  show: [() => import('./commands/show'), "Print a stored run, or one case's trajectory"],
  runs: [() => import('./commands/runs'), 'List, delete or prune stored runs'],
  report: [() => import('./commands/report'), "Print or export a run's scorecard"],
  compare: [() => import('./commands/compare'), 'Compare two runs, or two matrix entries'],
  merge: [() => import('./commands/merge'), 'Join the shards of a run'],
  review: [() => import('./commands/review'), "Triage failures and review the judge's verdicts"],
  calibrate: [() => import('./commands/calibrate'), 'Measure how well the judge agrees with people'],
  monitor: [() => import('./commands/monitor'), 'Report on production traces and raise alerts'],
  draft: [() => import('./commands/draft'), 'Draft a case from a trace, or variants of a case'],
  doctor: [() => import('./commands/doctor'), 'Run one case and say what arrived from the agent and the judge'],
  schema: [() => import('./commands/schema'), 'Print the JSON Schema of suite files'],
  lsp: [() => import('./commands/lsp'), 'Start the language server'],
  mcp: [() => import('./commands/mcp'), 'Start the MCP server for coding agents'],
};

export async function main(args: string[]): Promise<ExitCode> {
  // A reader such as `head` may close the pipe early, which must not end a run.
  process.stdout.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') throw error;
  });
  let exitCode: ExitCode = EXIT.passed;
  const program = new Command('casetrace').description('Evals for AI agents.').version(version).exitOverride();
  const wanted = args[0] === 'help' ? args[1] : args[0];
  for (const [name, [load, summary]] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    // Only the command in use is loaded, which keeps start-up short.
    if (name !== wanted) continue;
    const module = await load();
    module.define(command);
    command.action(async () => {
      exitCode = await module.execute(command);
    });
  }

  try {
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    return reportFault(error, args.includes('--json'));
  }
}

function reportFault(error: unknown, json: boolean): ExitCode {
  if (error instanceof CommanderError && error.exitCode === 0) return EXIT.passed;
  const expected = error instanceof CommanderError || error instanceof UserError;
  if (error instanceof UserError) printNote(error.message);
  if (!expected) printNote(`Casetrace broke, which is a fault of its own. Please report this:\n${inspect(error)}`);
  if (json) printJson({ error: messageOf(error), ...(error instanceof DetailedError && error.details) });
  // Exit code 1 would say that a case failed.
  return expected ? EXIT.usage : EXIT.undecided;
}
