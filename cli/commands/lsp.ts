import type { Command } from 'commander';
import { startServer } from '../../server/start';
import { EXIT, type ExitCode } from '../command';

export function define(command: Command): void {
  command
    .requiredOption('--stdio', 'talk to the editor on stdin and stdout')
    .option('--clientProcessId <pid>', 'end when this process does');
}

/** The server keeps the process alive, and ends it when the editor says so. */
export function execute(): ExitCode {
  startServer();
  return EXIT.passed;
}
