import type { Command } from 'commander';
import { jsonSchemaOf } from '../../core/suite/schema/json-schema';
import { EXIT, type ExitCode } from '../command';
import { print } from '../output';

export function define(command: Command): void {
  command
    .option('--defaults', 'print the schema of casetrace.yaml instead')
    .option('--json', 'the output is JSON with or without this');
}

export function execute(command: Command): ExitCode {
  const { defaults } = command.opts<{ defaults?: boolean }>();
  print(JSON.stringify(jsonSchemaOf(defaults ? 'config' : 'suite'), null, 2));
  return EXIT.passed;
}
