import { hasGoneWrong } from '../../../core/insight/results';
import { whenRan } from '../../../core/trace/run-time';
import type { Result } from '../../../core/store/records';
import { oneLine } from '../../../core/util/format';
import { refOf, type TraceRef } from '../../protocol/routes';
import { findResult, type DataSource } from '../../protocol/source';

/** A result's place in its run. It opens no trace, and changes while the run is under way. */
export function headingOf(source: DataSource, ref: TraceRef) {
  const { run, result, attempt } = findResult(source, ref);
  const { results, header } = run;
  const { id, kind, git, imported } = header;
  const at = results.indexOf(result);
  const failures = results.filter(hasGoneWrong);
  const refTo = (other: Result | undefined) => other && refOf(ref.run, other);
  return {
    run: { id, kind, ran_at: whenRan(header), git, imported, state: run.state },
    /** An imported trace's id means little to a reader, so it goes by its question. */
    title: (imported && oneLine(result.question)) || undefined,
    suite: header.suites.find(({ file }) => file === result.suite),
    result: {
      ...result,
      shown: undefined,
      attempts: result.attempts.map(({ attempt, status }) => ({ attempt, status })),
    },
    attempt: attempt && { ...attempt, verdicts: undefined, graded: attempt.verdicts.length > 0 },
    entries: results
      .filter((each) => each.case === result.case && each.suite === result.suite)
      .map(({ config, status }) => ({ config, status })),
    failures: {
      count: failures.length,
      place: failures.indexOf(result) + 1,
      previous: refTo(results.findLast((each, index) => index < at && hasGoneWrong(each))),
      next: refTo(results.find((each, index) => index > at && hasGoneWrong(each))),
    },
    damage: run.damage.slice(0, 3),
  };
}

export type Heading = ReturnType<typeof headingOf>;
