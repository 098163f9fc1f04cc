import { join } from 'node:path';
import { stampOf } from '../system/stamp';
import { FILES, regradesAmong } from './layout';
import { skippingDamage } from '../util/damage';
import type { Store } from './store';

/** Of this many of the newest runs, and as many re-grades, new results are noticed as they are stored. */
const RUNS_FOLLOWED = 20;

/** Changes when the run grows, ends or is resumed. */
export function stampOfRun({ runsFolder }: Store, id: string): string {
  return stampOf(join(runsFolder, id)) + stampOf(join(runsFolder, id, FILES.attempts));
}

/** Notices runs that come, grow, end or go. It is polled, as file watchers miss a store that is made after they start. */
export class StoreChanges {
  private newest: string[] = [];
  private folderStamp = '';
  private stamp = '';

  /** A change to any of `otherFiles` counts too. */
  constructor(
    private readonly store: Store,
    private readonly otherFiles: string[] = [],
  ) {
    this.poll();
  }

  get hasRuns(): boolean {
    return this.newest.length > 0;
  }

  /** Whether anything has changed since this was last asked. */
  poll(): boolean {
    const { store, stamp: before } = this;
    const folderStamp = stampOf(store.runsFolder);
    if (folderStamp !== this.folderStamp) {
      this.folderStamp = folderStamp;
      const ids = skippingDamage(() => store.runIds()) ?? [];
      this.newest = [...new Set([ids, regradesAmong(ids)].flatMap((list) => list.slice(0, RUNS_FOLLOWED)))];
    }
    const runs = this.newest.map((id) => stampOfRun(store, id));
    this.stamp = [folderStamp, ...runs, ...this.otherFiles.map(stampOf)].join();
    return this.stamp !== before;
  }
}
