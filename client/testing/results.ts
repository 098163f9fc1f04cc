import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { PastResult } from '../../core/store/history';
import { isBeingWritten } from '../../core/store/lock';
import { missingAttempts } from '../../core/store/results';
import type { ResultKey } from '../../core/trace/result-key';
import { byUrgency } from '../../core/trace/urgency';
import { groupBy } from '../../core/util/collections';
import { UserError } from '../../core/util/errors';
import { Batch } from '../batch';
import type { Project, Projects } from '../projects';
import type { Badges } from './badges';
import { ShownRun } from './shown-run';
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

/** A result that waits for its other attempts has nothing to show yet. Once its run has stopped, it is ungraded. */
function isOpen({ run, result }: PastResult): boolean {
  return result.status === 'ungraded' && missingAttempts(result).length > 0 && isBeingWritten(run.folder);
}

function latestOf(suite: SuiteTests, key: ResultKey): Latest | undefined {
  const { project } = suite;
  const past = project.history.latest(key.suite, key.case, key.config);
  if (!past || isOpen(past)) return undefined;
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
  private lastRequest?: vscode.TestRunRequest;

  constructor(
    private readonly controller: vscode.TestController,
    private readonly tree: TestTree,
    private readonly badges: Badges,
    projects: Projects,
  ) {
    const note = () => this.behind.add();
    const outdated = badges.onDidChange(() => badges.areOutdated && note());
    this.parts = [this.behind, outdated, tree.onDidChange(note), projects.onDidChangeRuns(note)];
  }

  /** The editor is not asked to keep the run across a reload, as the store does that. */
  createRun(request: vscode.TestRunRequest, name?: string): ShownRun {
    if (++this.runCount % RUNS_REMEMBERED === 0) this.showAllAgain();
    this.badges.clear();
    this.lastRequest = request;
    return new ShownRun(this.controller.createTestRun(request, name, false), this.badges);
  }

  showAllAgain(): void {
    this.shown = new WeakMap();
    this.behind.add();
  }

  /** If its run is cancelled, the item gets its stored result back. */
  enqueue(run: ShownRun, item: vscode.TestItem): void {
    this.shown.delete(item);
    run.enqueue(item);
  }

  start(run: ShownRun, item: vscode.TestItem): void {
    this.shown.delete(item);
    run.start(item);
  }

  report(run: ShownRun, project: Project, item: vscode.TestItem, past: PastResult): void {
    this.shown.set(item, stampOf(past));
    run.finish(project, item, past);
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
    if (this.holds > 0) return;
    if (unseen.length === 0) return this.dropOutdatedBadges();
    const run = this.createRun(new vscode.TestRunRequest(unseen.map(({ item }) => item)), 'Stored results');
    run.expect(unseen.length);
    // So that a suite with a failure does not look passed while the rest are on their way.
    unseen.sort((a, b) => byUrgency(a.past.result, b.past.result));
    try {
      await inTurns(unseen, (each) => this.isNews(each) && this.report(run, each.project, each.item, each.past));
    } finally {
      run.end();
    }
  }

  /** Only a newer run takes badges away. This one is empty, and asks for the same tests to suit "Rerun Last Run". */
  private dropOutdatedBadges(): void {
    if (!this.badges.areOutdated) return;
    const { include, exclude, profile } = this.lastRequest ?? {};
    this.createRun(new vscode.TestRunRequest(include, exclude, profile), 'Edited since the last run').end();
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
