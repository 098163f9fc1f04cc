import { StoreChanges } from '../core/store/changes';
import { History } from '../core/store/history';
import type { Attempt, Body } from '../core/store/records';
import { SeenTools } from '../core/store/seen-tools';
import { Store } from '../core/store/store';

const BODY_CACHE_BYTES = 32_000_000;

/** The stored runs of one project root, read as far as they are asked for. */
export class Project {
  readonly store: Store;
  readonly history: History;
  /** Goes up whenever the runs change. */
  version = 0;
  private readonly changes: StoreChanges;
  private readonly tools = new Map<string | undefined, SeenTools>();
  private readonly bodies = new Map<string, { body: Body; bytes: number }>();
  private bodyBytes = 0;

  constructor(readonly root: string) {
    this.store = new Store(root);
    this.history = new History(this.store);
    this.changes = new StoreChanges(this.store);
  }

  get hasRuns(): boolean {
    return this.changes.hasRuns;
  }

  /** Looks for new, longer and deleted runs. */
  refresh(): void {
    if (!this.changes.poll()) return;
    this.history.refresh();
    this.tools.clear();
    this.version++;
  }

  seenTools(suite: string | undefined): SeenTools {
    const seen = this.tools.get(suite) ?? new SeenTools(this.store, suite);
    this.tools.set(suite, seen);
    return seen;
  }

  /** Those used most lately are kept, since each keystroke in a check grades the same ones again. */
  body(run: { folder: string }, attempt: Attempt): Body {
    const key = `${run.folder}/${attempt.body[0]}`;
    const known = this.bodies.get(key);
    const entry = known ?? { body: this.store.body(run, attempt), bytes: attempt.body[1] };
    this.bodies.delete(key);
    this.bodies.set(key, entry);
    if (!known) this.bodyBytes += entry.bytes;
    for (const [oldKey, { bytes }] of this.bodies) {
      if (this.bodyBytes <= BODY_CACHE_BYTES || oldKey === key) break;
      this.bodies.delete(oldKey);
      this.bodyBytes -= bytes;
    }
    return entry.body;
  }
}
