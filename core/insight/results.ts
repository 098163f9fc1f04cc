import type { Attempt, Result } from '../store/records';
import type { ResultKey } from '../trace/result-key';
import type { Summary } from '../trace/status';
import type { Status } from '../trace/verdict';
import { groupBy, sum } from '../util/collections';

/** The small questions that every figure asks of results. */

export function isDecided({ status }: { status: Status }): boolean {
  return status === 'pass' || status === 'fail';
}

export function hasGoneWrong({ status }: { status: Status }): boolean {
  return status === 'fail' || status === 'error';
}

/** The pass rate, or null where nothing passed or failed: that is no evidence of 0%. */
export function knownRate({ pass, fail, pass_rate }: Summary): number | null {
  return pass + fail === 0 ? null : pass_rate;
}

export function passesOf({ attempts }: { attempts: readonly { status: Status }[] }): number {
  return attempts.reduce((passes, { status }) => passes + Number(status === 'pass'), 0);
}

/** Those that were planned, or for an import, those that its file held. */
export function attemptsDue({ attempts, repeats = 1 }: Result): number {
  return Math.max(attempts.length, repeats);
}

/** A loop, since flatMap takes ten times as long over a large run. */
export function attemptsOf(results: readonly Result[]): Attempt[] {
  const all: Attempt[] = [];
  for (const { attempts } of results) for (const attempt of attempts) all.push(attempt);
  return all;
}

/** A case's identity, which its matrix entries share. */
export function caseKeyOf(result: ResultKey): string {
  return JSON.stringify([result.suite, result.case]);
}

export function countCases(results: readonly ResultKey[]): number {
  const bySuite = groupBy(results, ({ suite }) => suite);
  return sum([...bySuite.values()].map((own) => new Set(own.map((result) => result.case)).size));
}
