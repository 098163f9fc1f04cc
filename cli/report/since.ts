import { summariseChanges } from '../../core/insight/compare';
import type { RunPoint } from '../../core/insight/trend';
import type { Run } from '../../core/store/records';
import { skippingDamage } from '../../core/util/damage';
import type { Store } from '../../core/store/store';

/** An earlier run that cannot be read must not cost this one its report. */
export function changesSince({ id }: RunPoint, run: Run, store: Store): string {
  return skippingDamage(() => summariseChanges(store.read(id), run)) ?? 'unknown';
}
