import type { Result } from '../core/store/records';
import type { Location } from '../core/trace/verdict';

interface Lines {
  start: { line: number };
  end: { line: number };
}

/** Where a result's case began when it ran. */
export function caseLocation({ suite, line = 1 }: Pick<Result, 'suite' | 'line'>): Location {
  return { file: suite, line };
}

/**
 * Lines were stored when the case ran, and one inside the case has moved as far as the case has since.
 * `caseNow` and the answer count from 0, as the editor does.
 */
export function lineNow(
  at: Location,
  result: Pick<Result, 'suite' | 'line'>,
  caseNow: Lines | undefined,
): { line: number; inCase: boolean } {
  const offset = at.line - caseLocation(result).line;
  if (caseNow && at.file === result.suite && offset >= 0 && offset <= caseNow.end.line - caseNow.start.line) {
    return { line: caseNow.start.line + offset, inCase: true };
  }
  return { line: Math.max(0, at.line - 1), inCase: false };
}
