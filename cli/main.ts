import { Command, CommanderError } from 'commander';
import { codeOf, UserError } from '../core/util/errors';
import { version } from '../package.json';
import { EXIT, type CommandModule, type ExitCode } from './command';
import { printJson, printNote } from './output';

const COMMANDS = {
  init: 'Create a suite and a starter agent, or convert existing tests',
  validate: 'Check suite files without running them',
  run: 'Run cases against the agent and grade them',
  grade: "Grade a stored run's traces again, with no call to the agent",
  import: 'Store trace files as a run',
  show: "Print a stored run, or one case's trajectory",
  runs: 'List, delete or prune stored runs',
  report: "Print or export a run's scorecard",
  compare: 'Compare two runs, or two matrix entries',
  merge: 'Join the shards of a run',
  review: "Triage failures and review the judge's verdicts",
  calibrate: 'Measure how well the judge agrees with people',
  monitor: 'Report on production traces and raise alerts',
  draft: 'Draft a case from a trace, or variants of a case',
  doctor: 'Run one case and say what arrived from the agent and the judge',
  schema: 'Print the JSON Schema of suite files',
  lsp: 'Start the language server',
  mcp: 'Start the MCP server for coding agents',
};

export async function main(args: string[]): Promise<ExitCode> {
  // A reader such as `head` may close the pipe early, which must not end a run.
  process.stdout.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') throw error;
  });
  let exitCode: ExitCode = EXIT.passed;
  const program = new Command('casetrace').description('Evals for AI agents.').version(version).exitOverride();
  const wanted = args[0] === 'help' ? args[1] : args[0];
  for (const [name, summary] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    // Only the command in use is loaded, which keeps start-up short.
    if (name !== wanted) continue;
    const module = (await import(`./commands/${name}.ts`)) as CommandModule;
    module.define(command);
    command.action(async () => {
      exitCode = await module.execute(command);
    });
  }

  try {
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return EXIT.passed;
    if (!(error instanceof CommanderError || error instanceof UserError)) throw error;
    if (error instanceof UserError) printNote(error.message);
    if (args.includes('--json')) printJson({ error: error.message });
    return EXIT.usage;
  }
}
