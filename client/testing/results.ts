import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { PastResult } from '../../core/store/history';
import { missingAttempts } from '../../core/store/results';
import type { ResultKey } from '../../core/trace/result-key';
import { groupBy } from '../../core/util/collections';
import { UserError } from '../../core/util/errors';
import { Batch } from '../batch';
import type { Project, Projects } from '../projects';
import type { Badges } from './badges';
import { messagesOf } from './messages';
import type { SuiteTests } from './suite-tests';
import type { TestTree } from './tree';

const SETTLE_MS = 100;
/** The suites of this many runs show their results unasked. Any other does once it is expanded or opened. */
const RECENT_RUNS = 20;
/** The extension host is shared with every other extension, so it gets a turn this often. */
const RESULTS_PER_TURN = 500;

/** The editor drops all but its last 128 runs, with the states that they gave, so all is shown again before then. */
const RUNS_REMEMBERED = 100;

const stampOf = ({ run, result }: PastResult) => `${run.header.id}/${result.attempts.length}`;

function recentSuites({ store }: Project): Set<string> {
  const suitesOf = (id: string) => {
    try {
      return store.header(store.folderOf(id)).suites.map(({ file }) => file);
    } catch (error) {
      // The Runs view reports a damaged run.
      if (error instanceof UserError) return [];
      throw error;
    }
  };
  return new Set(store.runIds().slice(0, RECENT_RUNS).flatMap(suitesOf));
}

interface Latest {
  project: Project;
  item: vscode.TestItem;
  past: PastResult;
}

function latestOf(suite: SuiteTests, key: ResultKey): Latest | undefined {
  const { project } = suite;
  const past = project.history.latest(key.suite, key.case, key.config);
  // A result that is still open for want of its other attempts has nothing to show yet.
  if (!past || (past.result.status === 'ungraded' && missingAttempts(past.result).length > 0)) return undefined;
  const item = suite.resultItem(key);
  return item && { project, item, past };
}

async function inTurns<Item>(items: readonly Item[], handle: (item: Item) => unknown): Promise<void> {
  for (const [index, item] of items.entries()) {
    handle(item);
    if ((index + 1) % RESULTS_PER_TURN === 0) await nextTurn();
  }
}

/** Shows each result's latest state. The store is the one memory, so a reload or a run in a terminal is no different. */
export class TestResults implements vscode.Disposable {
  private shown = new WeakMap<vscode.TestItem, string>();
  private readonly behind = new Batch(SETTLE_MS, () => this.catchUp());
  private readonly parts: vscode.Disposable[];
  private holds = 0;
  private runCount = 0;

  constructor(
    private readonly controller: vscode.TestController,
    private readonly tree: TestTree,
    private readonly badges: Badges,
    projects: Projects,
  ) {
    const note = () => this.behind.add();
    this.parts = [this.behind, tree.onDidChange(note), projects.onDidChangeRuns(note)];
  }

  /** The editor is not asked to keep the run across a reload, as the store does that. */
  createRun(request: vscode.TestRunRequest, name?: string): vscode.TestRun {
    if (++this.runCount % RUNS_REMEMBERED === 0) this.showAllAgain();
    this.badges.clear();
    return this.controller.createTestRun(request, name, false);
  }

  showAllAgain(): void {
    this.shown = new WeakMap();
    this.behind.add();
  }

  /** If its run is cancelled, the item gets its stored result back. */
  enqueue(run: vscode.TestRun, item: vscode.TestItem): void {
    this.shown.delete(item);
    run.enqueued(item);
  }

  report(run: vscode.TestRun, project: Project, item: vscode.TestItem, past: PastResult): void {
    const { status, shown } = past.result;
    const duration = shown?.stats.latency_ms;
    this.shown.set(item, stampOf(past));
    if (status === 'pass') return run.passed(item, duration);
    const messages = messagesOf(project, past, item);
    if (status === 'fail') run.failed(item, messages, duration);
    // Not "skipped" for an ungraded result: the editor would tick its case and its suite as passed.
    else run.errored(item, messages, duration);
    this.badges.add(item, messages);
  }

  /** Keeps stored results back while `action` reports its own as they come. */
  async holding<Value>(action: () => Promise<Value>): Promise<Value> {
    this.holds++;
    try {
      return await action();
    } finally {
      this.holds--;
      this.behind.add();
    }
  }

  dispose(): void {
    vscode.Disposable.from(...this.parts).dispose();
  }

  private async catchUp(): Promise<void> {
    if (this.holds > 0) return;
    const unseen: Latest[] = [];
    for (const suite of this.suitesWorthLoading()) {
      await suite.load();
      await inTurns(suite.keysOf({}), (key) => {
        const latest = latestOf(suite, key);
        if (latest && this.isNews(latest)) unseen.push(latest);
      });
    }
    if (unseen.length === 0 || this.holds > 0) return;
    const run = this.createRun(new vscode.TestRunRequest(unseen.map(({ item }) => item)), 'Stored results');
    try {
      await inTurns(unseen, (each) => this.isNews(each) && this.report(run, each.project, each.item, each.past));
    } finally {
      run.end();
    }
  }

  private isNews({ item, past }: Latest): boolean {
    return this.shown.get(item) !== stampOf(past);
  }

  private suitesWorthLoading(): SuiteTests[] {
    return [...groupBy(this.tree.all(), ({ project }) => project)].flatMap(([project, suites]) => {
      const recent = recentSuites(project);
      return suites.filter(({ isLoaded, file }) => isLoaded || recent.has(file));
    });
  }
}
