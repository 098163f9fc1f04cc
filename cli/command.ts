import type { Command } from 'commander';
import { UserError } from '../core/util/errors';

export const EXIT = { passed: 0, failed: 1, usage: 2, undecided: 3, cancelled: 130 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** What each file in commands/ exports. */
export interface CommandModule {
  /** Declares the arguments and options. */
  define(command: Command): void;
  /** Does the work, given the parsed command. A thrown UserError is printed, and exits with `usage`. */
  execute(command: Command): ExitCode | Promise<ExitCode>;
}

/** A UserError with further fields for the `--json` document. */
export class DetailedError extends UserError {
  constructor(
    message: string,
    readonly details: object,
  ) {
    super(message);
  }
}
