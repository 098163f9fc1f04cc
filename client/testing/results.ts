import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { PastResult } from '../../core/store/history';
import { missingAttempts } from '../../core/store/results';
import { UserError } from '../../core/util/errors';
import { Batch } from '../batch';
import type { Project, Projects } from '../projects';
import { messagesOf } from './messages';
import type { SuiteTests } from './suite-tests';
import type { TestTree } from './tree';

const SETTLE_MS = 100;
/** The suites of this many runs show their results unasked. Any other does once it is expanded or opened. */
const RECENT_RUNS = 20;
/** The extension host is shared with every other extension, so it gets a turn this often. */
const RESULTS_PER_TURN = 500;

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

/** Shows each result's latest state. The store is the one memory, so a reload or a run in a terminal is no different. */
export class TestResults implements vscode.Disposable {
  private readonly shown = new WeakMap<vscode.TestItem, string>();
  private readonly behind = new Batch(SETTLE_MS, () => this.catchUp());
  private readonly parts: vscode.Disposable[];
  private holds = 0;

  constructor(
    private readonly controller: vscode.TestController,
    private readonly tree: TestTree,
    projects: Projects,
  ) {
    const note = () => this.behind.add();
    this.parts = [this.behind, tree.onDidChange(note), projects.onDidChangeRuns(note)];
  }

  report(run: vscode.TestRun, project: Project, item: vscode.TestItem, past: PastResult): void {
    const { status, shown } = past.result;
    const duration = shown?.stats.latency_ms;
    this.shown.set(item, stampOf(past));
    if (status === 'pass') run.passed(item, duration);
    else if (status === 'fail') run.failed(item, messagesOf(project, past, item), duration);
    // Not "skipped" for an ungraded result: the editor would tick its case and its suite as passed.
    else run.errored(item, messagesOf(project, past, item), duration);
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
    const suites = this.tree.all();
    const recent = new Map(
      [...new Set(suites.map(({ project }) => project))].map((each) => [each, recentSuites(each)]),
    );
    let run: vscode.TestRun | undefined;
    let seen = 0;
    try {
      for (const suite of suites.filter(({ isLoaded, project, file }) => isLoaded || recent.get(project)?.has(file))) {
        await suite.load();
        for (const { item, past } of latestOf(suite)) {
          if (this.holds > 0) return;
          if (this.shown.get(item) !== stampOf(past)) {
            run ??= this.controller.createTestRun(new vscode.TestRunRequest(), 'Stored results', false);
            this.report(run, suite.project, item, past);
          }
          if (++seen % RESULTS_PER_TURN === 0) await nextTurn();
        }
      }
    } finally {
      run?.end();
    }
  }
}

function* latestOf(suite: SuiteTests): Generator<{ item: vscode.TestItem; past: PastResult }> {
  for (const key of suite.keysOf({})) {
    const past = suite.project.history.latest(key.suite, key.case, key.config);
    // A result that is still open for want of its other attempts has nothing to show yet.
    if (!past || (past.result.status === 'ungraded' && missingAttempts(past.result).length > 0)) continue;
    const item = suite.resultItem(key);
    if (item) yield { item, past };
  }
}
