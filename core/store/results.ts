import { groupBy } from '../util/collections';
import { keyOf } from '../trace/result-key';
import { foldStatuses } from '../trace/status';
import type { Attempt, Planned, Result } from './records';

export function foldResult(planned: Planned, stored: readonly Attempt[]): Result {
  const attempts = stored.toSorted((a, b) => a.attempt - b.attempt);
  const statuses = attempts.map((attempt) => attempt.status);
  const status = foldStatuses(statuses, planned.pass_if, planned.repeats);
  return {
    ...planned,
    status,
    attempts,
    shown: attempts.find((attempt) => attempt.status === status) ?? attempts[0],
    flaky: statuses.includes('pass') && statuses.includes('fail'),
  };
}

export function foldResults(plan: readonly Planned[], attempts: readonly Attempt[]): Result[] {
  const byResult = groupBy(attempts, keyOf);
  return plan.map((planned) => foldResult(planned, byResult.get(keyOf(planned)) ?? []));
}

/** The numbers of the attempts that a result still lacks. */
export function missingAttempts({ repeats = 0, attempts }: Pick<Result, 'repeats' | 'attempts'>): number[] {
  const stored = new Set(attempts.map(({ attempt }) => attempt));
  return Array.from({ length: repeats }, (_, index) => index + 1).filter((attempt) => !stored.has(attempt));
}
