import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { AttemptReview } from '../../core/insight/review/reviewed';
import { findReviewable } from '../../core/review/find';
import type { Reviewable } from '../../core/review/identity';
import { failureLabelsOf } from '../../core/review/labels';
import { reviewsOfRun } from '../../core/review/match';
import { History } from '../../core/store/history';
import { FILES } from '../../core/store/layout';
import type { Attempt, Body, Run, RunInfo } from '../../core/store/records';
import type { Reviews } from '../../core/store/review-records';
import { ReviewStore } from '../../core/store/review-store';
import { Store } from '../../core/store/store';
import type { TraceRef } from '../../webview/protocol/routes';
import type { DataSource } from '../../webview/protocol/source';

/** Enough for a comparison or a diff, and the page before it. */
const KEPT = 4;

function recently<Value>(cache: Map<string, Value>, key: string, read: () => Value): Value {
  const value = cache.get(key) ?? read();
  cache.delete(key);
  cache.set(key, value);
  for (const old of [...cache.keys()].slice(0, -KEPT)) cache.delete(old);
  return value;
}

/** A project's stored runs. It keeps the last few that it read, since one page asks many questions of each. */
export class StoreSource implements DataSource {
  readonly reviewStore: ReviewStore;
  readonly failureLabels = failureLabelsOf;
  private readonly store: Store;
  private readonly past: History;
  private readonly readRuns = new Map<string, Run>();
  private readonly readBodies = new Map<string, Body>();
  private matched?: { run: Run; all: Reviews; reviews: AttemptReview[] };

  constructor(readonly root: string) {
    this.store = new Store(root);
    this.reviewStore = new ReviewStore(root);
    this.past = new History(this.store);
  }

  refresh(): void {
    this.past.refresh();
    // A run stops being under way when its process dies, which changes no file.
    for (const [key, run] of this.readRuns) if (run.state === 'running') this.readRuns.delete(key);
  }

  runs(): Iterable<RunInfo> {
    return this.store.infos();
  }

  info(id: string): RunInfo {
    return this.store.info(this.store.folderOf(id));
  }

  run(id: string): Run {
    const folder = this.store.folderOf(id);
    const sizes = [FILES.attempts, FILES.end].map(
      (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size,
    );
    return recently(this.readRuns, [id, ...sizes].join(), () => this.store.read(folder));
  }

  body(id: string, attempt: Attempt): Body {
    const folder = this.store.folderOf(id);
    return recently(this.readBodies, [id, ...attempt.body].join(), () => this.store.body({ folder }, attempt));
  }

  projectReviews(): Reviews {
    return this.reviewStore.read();
  }

  reviews(id: string): AttemptReview[] {
    const run = this.run(id);
    const all = this.projectReviews();
    if (this.matched?.run !== run || this.matched.all !== all) {
      this.matched = { run, all, reviews: reviewsOfRun(run, all, (attempt) => this.store.body(run, attempt)) };
    }
    return this.matched.reviews;
  }

  reviewable(ref: TraceRef): Reviewable {
    return findReviewable(this.store, this.run(ref.run), ref, ref.attempt);
  }

  history(suite: string, caseId: string) {
    return this.past.of(suite, caseId);
  }
}
