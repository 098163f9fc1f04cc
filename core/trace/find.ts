import type { ResultKey } from './result-key';

export function findByKey<Result extends ResultKey>(results: readonly Result[], key: ResultKey): Result | undefined {
  return results.find((each) => each.case === key.case && each.config === key.config && each.suite === key.suite);
}

/** With no number, the attempt that stands for the result. */
export function findAttempt<Attempt extends { attempt: number }>(
  result: { shown?: Attempt; attempts: readonly Attempt[] } | undefined,
  number: number | undefined,
): Attempt | undefined {
  return number === undefined ? result?.shown : result?.attempts.find(({ attempt }) => attempt === number);
}
