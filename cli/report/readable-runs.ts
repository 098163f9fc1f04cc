import type { RunInfo } from '../../core/store/records';
import type { Store } from '../../core/store/store';
import { UserError } from '../../core/util/errors';

/** Newest first, read only as far as they are iterated. One that cannot be read is left to the run list to report. */
export function* readableRuns(store: Store): Generator<RunInfo> {
  for (const id of store.runIds()) {
    try {
      yield store.info(id);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  }
}
