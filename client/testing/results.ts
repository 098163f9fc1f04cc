import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { PastResult } from '../../core/store/history';
import { isBeingWritten } from '../../core/store/lock';
import { missingAttempts } from '../../core/store/results';
import { skippingDamage } from '../../core/util/damage';
import { byUrgency } from '../../core/trace/urgency';
import { groupBy } from '../../core/util/collections';
import { Batch } from '../batch';
import type { Project, Projects } from '../projects';
import { windowCaughtUp } from '../window';
import type { Badges } from './badges';
import { MOST_IN_DETAIL, ShownRun } from './shown-run';
import { notesOn, standingOf, type Standing } from './standing';
import type { SuiteTests } from './suite-tests';
import type { TestTree } from './tree';

const SETTLE_MS = 100;
/** The suites of this many runs show their results unasked. Any other does once it is expanded or opened. */
const RECENT_RUNS = 20;
/** The extension host and its line to the window are shared with every other extension, which get a turn this often. */
const RESULTS_PER_TURN = 500;

/** The editor drops all but its last 128 runs, with the states that they gave, so all is shown again before then. */
const RUNS_REMEMBERED = 100;

type Stored = Standing & { past: PastResult };
type Reported = Omit<Stored, 'isEdited'> & { isEdited?: boolean };

const isStored = (standing: Standing): standing is Stored => standing.past !== undefined;
const stampOf = ({ run, result }: PastResult) => `${run.header.id}/${result.attempts.length}`;

function recentSuites({ store }: Project): Set<string> {
  // The Runs view reports a damaged run.
  const suitesOf = (id: string) => skippingDamage(() => store.header(store.folderOf(id)).suites) ?? [];
  return new Set(
    store
      .runIds()
      .slice(0, RECENT_RUNS)
      .flatMap(suitesOf)
      .map(({ file }) => file),
  );
}

/** A result that waits for its other attempts has nothing to show yet. Once its run has stopped, it is ungraded. */
function isOpen({ run, result }: PastResult): boolean {
  return result.status === 'ungraded' && missingAttempts(result).length > 0 && isBeingWritten(run.folder);
}

async function inTurns<Item>(items: readonly Item[], pause: () => Promise<unknown>, handle: (item: Item) => unknown) {
  for (const [index, item] of items.entries()) {
    handle(item);
    if ((index + 1) % RESULTS_PER_TURN === 0) await pause();
  }
}

/** Shows each result's latest state. The store is the one memory, so a reload or a run in a terminal is no different. */
export class TestResults implements vscode.Disposable {
  /** The stored result that each item shows. What was shown in an earlier `era` has to be shown again. */
  private readonly shown = new WeakMap<vscode.TestItem, { stamp: string; era: number; isEdited?: boolean }>();
  private readonly behind = new Batch(SETTLE_MS, () => this.catchUp());
  private readonly parts: vscode.Disposable[];
  private era = 0;
  private holds = 0;
  private runCount = 0;
  private last?: { run: ShownRun; request: vscode.TestRunRequest };

  /** `profile` is the one that runs stored results again. */
  constructor(
    private readonly controller: vscode.TestController,
    private readonly profile: vscode.TestRunProfile,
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
    const run = new ShownRun(this.controller.createTestRun(request, name, false), this.badges.startRun());
    this.last = { run, request };
    return run;
  }

  showAllAgain(): void {
    this.era++;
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

  report(run: ShownRun, { suite, item, past, isEdited }: Reported, withMessages = true): void {
    this.shown.set(item, { stamp: stampOf(past), era: this.era, isEdited });
    // The gutter redraws an icon only for another state, so dimming alone would leave the tick as it was.
    if (isEdited && past.result.status === 'pass') run.skip(item);
    // The lines that an edited case's messages were about may be gone.
    else run.finish(item, past, withMessages && !isEdited ? suite.project : undefined);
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
    let standings: Standing[] = [];
    for (const suite of this.holds > 0 ? [] : this.suitesWorthLoading()) {
      await suite.load();
      const own: Standing[] = [];
      await inTurns(suite.keysOf({}), nextTurn, (key) => {
        const standing = standingOf(suite, key);
        if (standing) own.push(standing);
      });
      if (this.holds > 0) break;
      suite.labels.setNotes(notesOn(own));
      standings = standings.concat(own);
    }
    if (this.holds > 0) return;

    const stored = standings.filter(isStored);
    const unseen = stored.filter((each) => this.isNews(each));
    const deleted = standings.filter(({ item, past }) => !past && this.shown.has(item));
    if (unseen.length + deleted.length > 0) await this.showStored(unseen, deleted);
    const turned = new Set(stored.filter((each) => this.hasTurned(each)));
    if (this.badges.areOutdated || turned.size > 0) await this.repeatLast(stored, turned);
  }

  private async showStored(unseen: Stored[], deleted: Standing[]): Promise<void> {
    const items = [...unseen, ...deleted].map(({ item }) => item);
    const run = this.createRun(new vscode.TestRunRequest(items, undefined, this.profile), 'Stored results');
    run.expect(items.length);
    // So that a suite with a failure does not look passed while the rest are on their way.
    unseen.sort((a, b) => byUrgency(a.past.result, b.past.result));
    try {
      await inTurns(deleted, windowCaughtUp, ({ item }) => this.shown.delete(item) && run.skip(item));
      await inTurns(unseen, windowCaughtUp, (each) => this.isNews(each) && this.report(run, each));
    } finally {
      run.end();
    }
    this.dim(unseen);
  }

  /**
   * Only a newer run takes badges away, or changes a state. This one repeats the last without its messages, so that the
   * editor's commands for the last run do what they did. Of a large run it repeats only what did not pass or has `turned`.
   */
  private async repeatLast(stored: Stored[], turned: ReadonlySet<Stored>): Promise<void> {
    if (!this.last) return;
    const { run: last, request } = this.last;
    const isRepeated = ({ item, past }: Stored) =>
      last.hasFinished(item) && !(last.isLarge && past.result.status === 'pass');
    const repeated = stored.filter((each) => turned.has(each) || isRepeated(each));
    const canWait = !this.badges.areOutdated && [...turned].every(({ isEdited }) => isEdited);
    // So many would hold up the user's typing, and dimming is one message.
    if (canWait && repeated.length > MOST_IN_DETAIL) {
      for (const { item, past } of turned)
        this.shown.set(item, { stamp: stampOf(past), era: this.era, isEdited: true });
      return this.dim([...turned]);
    }
    const name = last.isLarge ? 'Not passed before the edit' : 'Before the edit';
    const run = this.createRun(new vscode.TestRunRequest(request.include, request.exclude, request.profile), name);
    run.expect(repeated.length);
    try {
      await inTurns(repeated, windowCaughtUp, (each) => this.holds === 0 && this.report(run, each, false));
    } finally {
      run.end();
    }
    this.dim(repeated);
  }

  private dim(reported: Stored[]): void {
    const items = reported.flatMap(({ item, isEdited }) => (isEdited ? item : []));
    if (items.length > 0) this.controller.invalidateTestResults(items);
  }

  /** The case was edited since its result was shown, or the edit was undone. */
  private hasTurned({ item, past, isEdited }: Stored): boolean {
    const shown = this.shown.get(item);
    return shown?.stamp === stampOf(past) && Boolean(shown.isEdited) !== isEdited;
  }

  /** An edited case gets no tick. */
  private isNews({ item, past, isEdited }: Stored): boolean {
    const shown = this.shown.get(item);
    if (shown?.stamp === stampOf(past) && shown.era === this.era) return false;
    return !isOpen(past) && !(isEdited && past.result.status === 'pass' && !shown);
  }

  private suitesWorthLoading(): SuiteTests[] {
    return [...groupBy(this.tree.all(), ({ project }) => project)].flatMap(([project, suites]) => {
      const recent = recentSuites(project);
      return suites.filter(({ isLoaded, file }) => isLoaded || recent.has(file));
    });
  }
}
