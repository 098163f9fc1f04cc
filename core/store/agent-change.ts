import type { TargetSettings } from '../suite/schema/target';
import type { MatrixEntry } from '../suite/suite';
import { fingerprint } from '../system/fingerprint';
import type { SuiteRecord } from './records';

const known = new WeakMap<object, string>();
const NO_TARGET = {};

/** Every case of a suite asks about the same settings. */
function fingerprintOnce(settings: object | undefined): string {
  const key = settings ?? NO_TARGET;
  const digest = known.get(key) ?? fingerprint(settings);
  known.set(key, digest);
  return digest;
}

/** What is written otherwise now than when a run's traces were made. Undefined too where the run does not say. */
export function agentChange(
  then: SuiteRecord,
  target: TargetSettings | undefined,
  entry: MatrixEntry | undefined,
): 'target' | 'matrix entry' | undefined {
  if (then.written_target_fingerprint === undefined) return undefined;
  if (then.written_target_fingerprint !== fingerprintOnce(target)) return 'target';
  return entry && !then.written_entry_fingerprints?.includes(fingerprintOnce(entry)) ? 'matrix entry' : undefined;
}
