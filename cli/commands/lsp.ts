import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import { bundlePath } from '../../core/system/files';
import { EXIT, type ExitCode } from '../command';

export function define(command: Command): void {
  command
    .requiredOption('--stdio', 'talk to the editor on stdin and stdout')
    .option('--clientProcessId <pid>', 'end when this process does');
}

/** The server keeps the process alive, and ends it when the editor says so. */
export async function execute(): Promise<ExitCode> {
  await import(pathToFileURL(bundlePath('server.mjs')).href);
  return EXIT.passed;
}
