import type { Status, Verdict } from './verdict';

export const MAX_REPEATS = 1000;
export const PASS_RULES = ['majority', 'all', 'any'] as const;
export type PassRule = (typeof PASS_RULES)[number];

export function attemptStatus(verdicts: readonly Pick<Verdict, 'status' | 'gate'>[]): Status {
  const statuses = verdicts.filter((verdict) => verdict.gate !== false).map((verdict) => verdict.status);
  if (statuses.length === 0) return 'ungraded';
  return (['fail', 'error', 'ungraded'] as const).find((status) => statuses.includes(status)) ?? 'pass';
}

export type StatusCounts = Record<Status, number>;

export function noCounts(): StatusCounts {
  return { pass: 0, fail: 0, error: 0, ungraded: 0 };
}

function countsOf(statuses: Iterable<Status>): StatusCounts {
  const counts = noCounts();
  for (const status of statuses) counts[status]++;
  return counts;
}

const totalOf = ({ pass, fail, error, ungraded }: StatusCounts) => pass + fail + error + ungraded;

/** Folds repeats into one status. Attempts that broke, were not graded or never ran could have gone either way. */
export function foldCounts(counts: StatusCounts, rule: PassRule, planned = 0): Status {
  const total = Math.max(planned, totalOf(counts), 1);
  const needed = { all: total, any: 1, majority: Math.floor(total / 2) + 1 }[rule];
  if (counts.pass >= needed) return 'pass';
  if (total - counts.fail < needed) return 'fail';
  return counts.error > 0 ? 'error' : 'ungraded';
}

export function foldStatuses(statuses: readonly Status[], rule: PassRule, planned?: number): Status {
  return foldCounts(countsOf(statuses), rule, planned);
}

export interface Summary extends StatusCounts {
  total: number;
  /** Passes over all results, so errors never raise it. Null where there are none. */
  pass_rate: number | null;
}

export function summaryOf(counts: StatusCounts): Summary {
  const total = totalOf(counts);
  return { total, ...counts, pass_rate: total === 0 ? null : counts.pass / total };
}

export function tally(results: Iterable<{ status: Status }>): Summary {
  return summaryOf(countsOf(Array.from(results, ({ status }) => status)));
}
