import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, UserError } from '../util/errors';
import { STORE_FOLDER } from './layout';
import { lock, unlock } from './lock';
import { latestEntries, readReviewLines, writeReviewLines, type Line } from './review-file';
import type { Entry, Reviews } from './review-records';
import { Store } from './store';

export const REVIEW_FILE = 'casetrace.reviews.jsonl';
export const LOCAL_REVIEW_FILE = `${STORE_FOLDER}/reviews/local.jsonl`;

const LOCK_TRIES = 200;

export interface ReviewWrite {
  /** For the file that is committed. */
  shared?: Entry[];
  /** For this machine alone. */
  local?: Entry[];
}

function reviewsFrom(shared: Line[], local: Line[]): Reviews {
  const committed = latestEntries(shared);
  const entries = latestEntries(local);
  for (const [id, entry] of committed) {
    const held = entries.get(id);
    entries.set(id, held?.kind === entry.kind ? ({ ...entry, text: entry.text ?? held.text } as Entry) : entry);
  }
  // A verdict is the committed file's to give. Its local copy only lends the text, and outlives a switch of branch.
  const holds = ({ id, kind }: Entry) => committed.has(id) || (kind !== 'mark' && kind !== 'triage');
  return {
    entries: [...entries.values()].filter(holds),
    shared: new Set([...committed.values()].filter(({ text }) => text).map(({ trace }) => trace)),
    damage: shared
      .filter(({ entry }) => !entry)
      .map(({ number }) => `Line ${number} of ${REVIEW_FILE} is damaged, and was left out. Mend or delete it.`),
  };
}

/** A project's reviews: one file that is committed, and one beside the runs for text that must not be. */
export class ReviewStore {
  private readonly file: string;
  private readonly localFile: string;
  private sharedLines: Line[] = [];
  private localLines: Line[] = [];
  private last?: { stamp: string; reviews: Reviews };

  constructor(readonly root: string) {
    this.file = join(root, REVIEW_FILE);
    this.localFile = join(root, LOCAL_REVIEW_FILE);
  }

  /** The same object until a file changes. */
  read(): Reviews {
    const stats = [this.file, this.localFile].map((file) => statSync(file, { throwIfNoEntry: false }));
    const stamp = stats.map((each) => [each?.ino, each?.size, each?.mtimeMs]).join();
    if (this.last?.stamp !== stamp) this.last = { stamp, reviews: this.readAfresh() };
    return this.last.reviews;
  }

  /** Reads and writes under a lock, so that the editor and the command line cannot undo each other's work. */
  update(change: (reviews: Reviews) => ReviewWrite): void {
    const folder = dirname(this.localFile);
    this.saving(() => {
      new Store(this.root).ensure();
      mkdirSync(folder, { recursive: true });
      awaitLock(folder);
    });
    try {
      const { shared = [], local = [] } = change(this.readAfresh());
      this.saving(() => {
        if (local.length > 0) writeReviewLines(this.localFile, this.localLines, local);
        if (shared.length === 0) return;
        if (!existsSync(this.file)) this.addMergeRule();
        writeReviewLines(this.file, this.sharedLines, shared);
      });
    } finally {
      this.last = undefined;
      unlock(folder);
    }
  }

  private readAfresh(): Reviews {
    this.sharedLines = readReviewLines(this.file, this.sharedLines);
    this.localLines = readReviewLines(this.localFile, this.localLines);
    return reviewsFrom(this.sharedLines, this.localLines);
  }

  private saving(write: () => void): void {
    try {
      write();
    } catch (error) {
      throw new UserError(`The review could not be saved in ${this.root}: ${messageOf(error)}`);
    }
  }

  /** Order alone cannot keep apart two branches that both create the file, or that change neighbouring lines. */
  private addMergeRule(): void {
    const file = join(this.root, '.gitattributes');
    const rules = existsSync(file) ? readFileSync(file, 'utf8') : '';
    if (rules.includes(REVIEW_FILE)) return;
    const newline = rules.includes('\r\n') ? '\r\n' : '\n';
    appendFileSync(file, `${/[^\n]$/.test(rules) ? newline : ''}/${REVIEW_FILE} merge=union${newline}`);
  }
}

function awaitLock(folder: string): void {
  for (let tries = 0; tries < LOCK_TRIES; tries++) {
    try {
      return lock(folder);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 40);
    }
  }
  throw new Error(`another process is saving one. If none is, delete the .lock file in ${folder}.`);
}
