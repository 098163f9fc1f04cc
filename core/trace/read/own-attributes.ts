import type { ResultKey } from '../result-key';
import type { Step, Trace } from '../trace';
import type { Verdict } from '../verdict';

/** What our OTLP export adds to the GenAI conventions, so that importing it gives back the same attempts. */
export const OWN = {
  run: 'casetrace.run',
  suite: 'casetrace.suite',
  case: 'casetrace.case',
  config: 'casetrace.config',
  attempt: 'casetrace.attempt',
  status: 'casetrace.status',
  /** JSON: the store's records of the result, its suite and the attempt's figures. */
  planned: 'casetrace.planned',
  suiteRecord: 'casetrace.suite_record',
  stats: 'casetrace.stats',
  /** JSON: the list of verdicts. */
  verdicts: 'casetrace.verdicts',
  /** JSON: the trace, with the number of its steps in place of the steps. */
  trace: 'casetrace.trace',
  /** JSON: the step. */
  step: 'casetrace.step',
} as const;

/** The attributes of an attempt's root span, which stands for no step. */
export function attemptAttributes(
  attempt: ResultKey & { attempt: number },
  trace: Trace,
  verdicts: readonly Verdict[],
): Record<string, string | number> {
  return {
    [OWN.suite]: attempt.suite,
    [OWN.case]: attempt.case,
    ...(attempt.config !== null && { [OWN.config]: attempt.config }),
    [OWN.attempt]: attempt.attempt,
    [OWN.verdicts]: JSON.stringify(verdicts),
    [OWN.trace]: JSON.stringify({ ...trace, steps: trace.steps.length }),
  };
}

export function stepAttributes(step: Step): Record<string, string> {
  return { [OWN.step]: JSON.stringify(step) };
}
