import type { RunInfo } from '../../core/store/records';
import { byUrgency } from '../../core/trace/urgency';
import { UserError } from '../../core/util/errors';
import type { StoreSource } from '../panel/store-source';

/** A list longer than this goes on under a last node, as the editor draws every child of a node at once. */
export const PAGE = 200;

/** A run that cannot be read has a `fault` and no `info`, so that it can still be seen and deleted. */
export interface RunReading {
  id: string;
  info?: RunInfo;
  fault?: string;
}

/** What the Runs view asks of the store's thread, since a large run would hold up every extension of the window. */
export const RUNS_VIEW_CALLS = {
  readings: (source: StoreSource, ids: string[]) =>
    ids.map((id): RunReading => {
      try {
        return { id, info: source.info(id) };
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        return { id, fault: error.message };
      }
    }),
  resultsPage: (source: StoreSource, id: string, from: number) => {
    const { results, damage } = source.run(id);
    return {
      damage: from === 0 ? damage.slice(0, PAGE) : [],
      results: results.toSorted(byUrgency).slice(from, from + PAGE),
      total: results.length,
    };
  },
};
