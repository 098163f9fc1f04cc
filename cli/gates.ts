import type { Command } from 'commander';
import { checkGates, type GateResult, type Gates } from '../core/insight/gates';
import type { Run } from '../core/store/records';
import type { Store } from '../core/store/store';
import { UserError } from '../core/util/errors';
import { EXIT, type ExitCode } from './command';
import { share } from './options';
import { plain, print, statusMark } from './output';

export interface Decision {
  exitCode: ExitCode;
  /** A sentence for each gate. Empty where none is set. */
  gates: GateResult[];
}

export function defineGates(command: Command): void {
  command
    .option('--min-pass-rate <share>', 'succeed if at least this share passes, such as 0.9 or 90%', share)
    .option('--baseline <run>', 'succeed if all that passed in this run (an id, a folder or "latest") still passes');
}

/** Call it before a run starts, so that "latest" is the earlier run and a bad name costs nothing. */
export function resolveGates(command: Command, store: Store): Gates {
  const { minPassRate, baseline: name } = command.opts<{ minPassRate?: number; baseline?: string }>();
  const baseline = name === undefined ? undefined : store.read(name);
  if (baseline && baseline.state !== 'finished') {
    throw new UserError(
      `The baseline ${baseline.header.id} did not finish, so regressions could pass unseen. Name a finished run.`,
    );
  }
  return { minPassRate, baseline };
}

export function decide(run: Run, settings: Gates): Decision {
  const gates = checkGates(run, settings);
  return { exitCode: exitCodeOf(run, gates), gates };
}

function exitCodeOf({ state, summary, damage }: Run, gates: GateResult[]): ExitCode {
  if (state === 'cancelled') return EXIT.cancelled;
  if (gates.length > 0 && gates.every(({ held }) => held)) return EXIT.passed;
  if (summary.fail > 0) return EXIT.failed;
  if (summary.pass < summary.total || damage.length > 0) return EXIT.undecided;
  // All passed, so a gate that did not hold was given the wrong baseline.
  return gates.length > 0 ? EXIT.usage : EXIT.passed;
}

export function printGates(gates: readonly GateResult[]): void {
  for (const { held, message } of gates) print(`${statusMark(held ? 'pass' : 'fail')} ${plain(message)}`);
}
