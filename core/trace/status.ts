import type { Status, Verdict } from './verdict';

export const MAX_REPEATS = 1000;
export const PASS_RULES = ['majority', 'all', 'any'] as const;
export type PassRule = (typeof PASS_RULES)[number];

export function attemptStatus(verdicts: readonly Pick<Verdict, 'status' | 'gate'>[]): Status {
  const statuses = verdicts.filter((verdict) => verdict.gate !== false).map((verdict) => verdict.status);
  if (statuses.length === 0) return 'ungraded';
  return (['fail', 'error', 'ungraded'] as const).find((status) => statuses.includes(status)) ?? 'pass';
}

/** Folds repeats into one status. Attempts that broke, were not graded or never ran could have gone either way. */
export function foldStatuses(statuses: readonly Status[], rule: PassRule, planned = statuses.length): Status {
  const total = Math.max(planned, statuses.length, 1);
  const needed = { all: total, any: 1, majority: Math.floor(total / 2) + 1 }[rule];
  const count = (status: Status) => statuses.filter((each) => each === status).length;
  if (count('pass') >= needed) return 'pass';
  if (total - count('fail') < needed) return 'fail';
  return count('error') > 0 ? 'error' : 'ungraded';
}

export interface Summary extends Record<Status, number> {
  total: number;
  /** Passes over all results, so errors never raise it. Null where there are none. */
  pass_rate: number | null;
}

export function tally(results: Iterable<{ status: Status }>): Summary {
  const counts = { total: 0, pass: 0, fail: 0, error: 0, ungraded: 0 };
  for (const { status } of results) {
    counts.total++;
    counts[status]++;
  }
  return { ...counts, pass_rate: counts.total === 0 ? null : counts.pass / counts.total };
}
