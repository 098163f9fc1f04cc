import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { RunEvent } from '../../core/run/events';
import { UserError } from '../../core/util/errors';
import { plural } from '../../core/util/format';
import { guarded, requireTrust } from '../faults';
import type { Projects } from '../projects';
import type { JobOptions, Runner } from '../runner/runner';
import { inert } from '../text';
import { Badges } from './badges';
import { runOnSave } from './continuous';
import { Reporter } from './reporter';
import { TestResults } from './results';
import { sharesOf, type Share } from './selection';
import type { ShownRun } from './shown-run';
import { matrixTag } from './suite-tests';
import { TestTree } from './tree';

/** What a run profile does. */
interface Mode {
  kind: 'run' | 'regrade';
  /** The one matrix entry that it keeps to. */
  config?: string;
  /** In place of the suite's own. */
  repeats?: number;
}

type RunOptions = Pick<JobOptions, 'token' | 'quiet' | 'onEvent'>;

function titleOf({ kind }: Mode, { suites, selection }: Share): string {
  const cases = [...new Set(selection.results?.map((key) => key.case))];
  const [subject] = selection.results ? cases : suites.map(({ name }) => name);
  const [count, noun] = selection.results ? [cases.length, 'case'] : [suites.length, 'suite'];
  return `${kind === 'run' ? 'Running' : 'Re-grading'} ${count === 1 ? subject : plural(count, noun)}`;
}

/** The Test Explorer. Lenses and the panel run cases through it too, so that the gutter shows every run. */
export class TestExplorer implements vscode.Disposable {
  readonly tree: TestTree;
  private readonly controller = vscode.tests.createTestController('casetrace', 'Casetrace');
  readonly badges = new Badges();
  private readonly results: TestResults;
  private readonly profiles: Record<Mode['kind'], vscode.TestRunProfile>;
  private readonly matrixProfiles = new Map<string, vscode.TestRunProfile>();

  constructor(
    private readonly projects: Projects,
    private readonly runner: Runner,
    client: LanguageClient,
  ) {
    this.tree = new TestTree(this.controller, projects, client);
    this.profiles = {
      run: this.addProfile('Run', { kind: 'run' }, true),
      regrade: this.addProfile('Re-grade stored traces', { kind: 'regrade' }),
    };
    this.results = new TestResults(this.controller, this.profiles.run, this.tree, this.badges, projects);
    this.controller.refreshHandler = () => guarded(() => this.refresh());
    this.tree.onDidChange(() => this.updateMatrixProfiles());
  }

  run(mode: Mode, items: vscode.TestItem[], onEvent?: RunOptions['onEvent']): Promise<void> {
    return this.carryOut(new vscode.TestRunRequest(items, undefined, this.profiles[mode.kind]), mode, { onEvent });
  }

  dispose(): void {
    vscode.Disposable.from(this.results, this.badges, this.tree, this.controller).dispose();
  }

  private async refresh(): Promise<void> {
    await this.tree.reload();
    this.projects.refresh(this.projects.all());
    this.results.showAllAgain();
  }

  private addProfile(label: string, mode: Mode, isDefault = false): vscode.TestRunProfile {
    const handle = (request: vscode.TestRunRequest, token: vscode.CancellationToken) =>
      guarded(() => (request.continuous ? this.watch(request, mode, token) : this.carryOut(request, mode, { token })));
    const tag = mode.config === undefined ? undefined : matrixTag(mode.config);
    return this.controller.createRunProfile(label, vscode.TestRunProfileKind.Run, handle, isDefault, tag, true);
  }

  private updateMatrixProfiles(): void {
    const names = new Set(this.tree.all().flatMap(({ matrix }) => matrix));
    for (const [name, profile] of this.matrixProfiles) {
      if (names.delete(name)) continue;
      profile.dispose();
      this.matrixProfiles.delete(name);
    }
    for (const config of names) {
      this.matrixProfiles.set(config, this.addProfile(`Run [${inert(config)}]`, { kind: 'run', config }));
    }
  }

  private async itemsOf({ include }: vscode.TestRunRequest): Promise<readonly vscode.TestItem[]> {
    return include ?? (await this.tree.discover()).map(({ item }) => item);
  }

  private watch(request: vscode.TestRunRequest, mode: Mode, until: vscode.CancellationToken): void {
    requireTrust();
    const run = (items: vscode.TestItem[], token: vscode.CancellationToken) =>
      this.carryOut(new vscode.TestRunRequest(items, request.exclude, request.profile, true), mode, { token });
    runOnSave(this.projects, () => this.itemsOf(request), run, until);
  }

  private async carryOut(request: vscode.TestRunRequest, mode: Mode, { token, onEvent }: RunOptions): Promise<void> {
    requireTrust();
    const shares = await sharesOf(await this.itemsOf(request), request.exclude ?? [], mode.config);
    if (shares.length === 0) throw new UserError('No case is selected, so nothing was run.');

    const run = this.results.createRun(request);
    const cancel = new vscode.CancellationTokenSource();
    const listeners = [run.token, token].map((each) => each?.onCancellationRequested(() => cancel.cancel()));
    if (token?.isCancellationRequested) cancel.cancel();
    try {
      const options = { token: cancel.token, quiet: request.continuous, onEvent };
      for (const share of shares) await this.results.holding(() => this.perform(run, mode, share, options));
    } finally {
      for (const listener of listeners) listener?.dispose();
      run.end();
    }
  }

  private async perform(run: ShownRun, mode: Mode, share: Share, options: RunOptions): Promise<void> {
    const { project, suites, selection } = share;
    const reporter = new Reporter(run, suites, this.results);
    const job = { kind: mode.kind, files: suites.map(({ uri }) => uri.fsPath), selection, repeats: mode.repeats };
    const onEvent = (event: RunEvent) => {
      reporter.record(event);
      options.onEvent?.(event);
    };
    try {
      await this.runner.perform(project, job, { ...options, title: titleOf(mode, share), onEvent });
    } catch (error) {
      reporter.fail(error);
      throw error;
    } finally {
      reporter.end();
    }
  }
}
