import type { Attempt, Run } from '../store/records';

/** The `from_trace` of a case made from this attempt. */
export function originOf(run: string, { case: id, attempt }: Attempt): string {
  return `${run}/${id}${attempt > 1 ? `#${attempt}` : ''}`;
}

export function runOfOrigin(origin: string): string {
  return origin.split('/', 1).join();
}

/**
 * Several where the run has that id in more than one file or matrix entry. Origins are compared, never taken apart,
 * as an id may itself hold "/" and "#".
 */
export function attemptsAt(run: Run, origin: string): Attempt[] {
  return run.results.flatMap(({ attempts }) => attempts.filter((each) => originOf(run.header.id, each) === origin));
}
