import { statSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../util/collections';
import { UserError } from '../util/errors';
import { FILES, originOf } from './layout';
import { lineStartOf, parseRecord, readHeader, readLines } from './reader';
import { attemptSchema, plannedSchema, type Result, type RunHeader } from './records';
import { foldResults } from './results';
import type { Store } from './store';

/** How far back a suite's history reaches, which bounds the cost of asking about a case that has never run. */
const HISTORY_ATTEMPTS = 100_000;

export interface PastResult {
  run: { header: RunHeader; folder: string };
  result: Result;
}

/** No other grading can have more of its attempts, so none need be read. */
const isWhole = ({ result }: PastResult) => result.attempts.length === result.repeats;

/** A JSON string, so that a quote inside a name does not end the match. */
const LINE_START = /^\{"suite":"(?:[^"\\]|\\.)*","case":"(?:[^"\\]|\\.)*"/;
const startOfLine = (line: string) => LINE_START.exec(line)?.[0] ?? '';

/** One run's lines by case, parsed only when that case is asked for. */
class RunIndex {
  readonly attemptCount: number;
  private readonly size: number;
  private readonly plan: Map<string, string[]>;
  private readonly attempts: Map<string, string[]>;
  private readonly parsed = new Map<string, Result[]>();

  constructor(private readonly folder: string) {
    this.size = this.sizeNow();
    const attempts = readLines(join(folder, FILES.attempts));
    this.attemptCount = attempts.length;
    this.attempts = groupBy(attempts, startOfLine);
    this.plan = groupBy(readLines(join(folder, FILES.plan)), startOfLine);
  }

  isCurrent(): boolean {
    return this.size === this.sizeNow();
  }

  resultsAt(lineStart: string): Result[] {
    const lines = this.attempts.get(lineStart);
    if (!lines) return [];
    let results = this.parsed.get(lineStart);
    if (!results) {
      const plan = (this.plan.get(lineStart) ?? []).flatMap((line) => parseRecord(plannedSchema, line) ?? []);
      const attempts = lines.flatMap((line) => parseRecord(attemptSchema, line) ?? []);
      results = foldResults(plan, attempts).filter((result) => result.attempts.length > 0);
      this.parsed.set(lineStart, results);
    }
    return results;
  }

  private sizeNow(): number {
    return statSync(join(this.folder, FILES.attempts), { throwIfNoEntry: false })?.size ?? -1;
  }
}

interface KnownRun {
  header: RunHeader;
  folder: string;
  index?: RunIndex;
}

/** What cases did in earlier runs. It reads newest first and only as far as it is asked, and keeps what it read. */
export class History {
  /** For each run of the agent, the ids of its re-grades and then its own. */
  private gradings?: string[][];
  /** Null for a run that cannot be read, which the run list reports. */
  private readonly runs = new Map<string, KnownRun | null>();

  constructor(private readonly store: Store) {}

  /** Call it when runs were added, extended or deleted. */
  refresh(): void {
    this.gradings = undefined;
    for (const [id, run] of this.runs) if (!run || run.index?.isCurrent() === false) this.runs.delete(id);
  }

  /**
   * A case's results in every matrix entry, newest first, each in the last grading that reached the most attempts.
   * Stop iterating as soon as you have enough.
   */
  *of(suite: string, caseId: string): Generator<PastResult> {
    const lineStart = lineStartOf(suite, caseId);
    let passed = 0;
    for (const ids of (this.gradings ??= [...groupBy(this.store.runIds(), originOf).values()])) {
      const fullest = new Map<string | null, PastResult>();
      for (const id of ids) {
        const run = this.open(id, suite);
        if (!run) continue;
        for (const result of run.index.resultsAt(lineStart)) {
          if (result.attempts.length <= (fullest.get(result.config)?.result.attempts.length ?? 0)) continue;
          const past = { run: { header: run.header, folder: run.folder }, result };
          fullest.set(result.config, past);
          if (isWhole(past)) yield past;
        }
        passed += run.index.attemptCount;
        if (passed >= HISTORY_ATTEMPTS) break;
      }
      for (const past of fullest.values()) if (!isWhole(past)) yield past;
      if (passed >= HISTORY_ATTEMPTS) return;
    }
  }

  /** Up to `limit` results of one matrix entry, newest first. */
  recent(suite: string, caseId: string, config: string | null, limit: number): PastResult[] {
    const found: PastResult[] = [];
    for (const past of this.of(suite, caseId)) {
      if (past.result.config === config && found.push(past) >= limit) break;
    }
    return found;
  }

  latest(suite: string, caseId: string, config: string | null): PastResult | undefined {
    return this.recent(suite, caseId, config, 1)[0];
  }

  /** The run with its index, if it holds the suite. */
  private open(id: string, suite: string): Required<KnownRun> | undefined {
    try {
      let run = this.runs.get(id);
      if (run === undefined) {
        const folder = this.store.folderOf(id);
        run = { header: readHeader(folder), folder };
        this.runs.set(id, run);
      }
      if (!run?.header.suites.some(({ file }) => file === suite)) return undefined;
      return { ...run, index: (run.index ??= new RunIndex(run.folder)) };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.runs.set(id, null);
      return undefined;
    }
  }
}
