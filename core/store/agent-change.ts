import type { TargetSettings } from '../suite/schema/target';
import type { MatrixEntry } from '../suite/suite';
import { fingerprint } from '../system/fingerprint';
import type { SuiteRecord } from './records';

/** What is written otherwise now than when a run's traces were made. Undefined too where the run does not say. */
export function agentChange(
  then: SuiteRecord,
  target: TargetSettings | undefined,
  entry: MatrixEntry | undefined,
): 'target' | 'matrix entry' | undefined {
  if (then.written_target_fingerprint === undefined) return undefined;
  if (then.written_target_fingerprint !== fingerprint(target)) return 'target';
  return entry && !then.written_entry_fingerprints?.includes(fingerprint(entry)) ? 'matrix entry' : undefined;
}
