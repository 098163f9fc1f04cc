import { once } from 'node:events';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Command } from 'commander';
import { EXIT, type ExitCode } from '../command';
import { createServer } from '../mcp/server';
import { interruptible } from '../run/interrupt';

export function define(command: Command): void {
  command.addHelpText('after', '\nIt speaks on stdin and stdout, and serves the project in the working folder.');
}

export function execute(): Promise<ExitCode> {
  return interruptible(async (signal) => {
    const server = createServer(process.cwd());
    await server.connect(new StdioServerTransport());
    await Promise.race([once(process.stdin, 'end'), once(signal, 'abort')]);
    // Closing aborts the calls under way, so that their agents stop and their runs are closed.
    await server.close();
    return signal.aborted ? EXIT.cancelled : EXIT.passed;
  });
}
