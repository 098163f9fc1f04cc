import type { Run } from '../store/records';
import { BUILT_IN_FAILURE_LABELS } from '../suite/schema/built-ins';
import type { ResultKey } from '../trace/result-key';

export function suiteRecordOf({ header }: Run, { suite }: ResultKey) {
  return header.suites.find(({ file }) => file === suite);
}

/** The labels, with their descriptions, that the result's suite had when it ran. An import has the built-in ones. */
export function failureLabelsOf(run: Run, key: ResultKey): Record<string, string> {
  return { ...BUILT_IN_FAILURE_LABELS, ...suiteRecordOf(run, key)?.failure_labels };
}

/** The project path of the suite whose judge graded a result. */
export function gradedBy({ header }: Run, { suite }: ResultKey): string | undefined {
  return header.imported ? header.graded_by : suite;
}
