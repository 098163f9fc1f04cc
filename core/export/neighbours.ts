import type { RunInfo } from '../store/records';
import type { Store } from '../store/store';
import { UserError } from '../util/errors';

/** Bounds the work of a trend, however many runs are stored. */
const RUNS_BEFORE = 100;
const RUNS_AFTER = 20;

/** The stored runs around this one, for its overview. One that cannot be read is left to the run list to report. */
export function neighboursOf(store: Store, id: string): RunInfo[] {
  const ids = store.runIds();
  const place = ids.filter((other) => other > id).length;
  return ids.slice(Math.max(0, place - RUNS_AFTER), place + RUNS_BEFORE).flatMap((other) => {
    try {
      return other === id ? [] : store.info(other);
    } catch (error) {
      if (error instanceof UserError) return [];
      throw error;
    }
  });
}
