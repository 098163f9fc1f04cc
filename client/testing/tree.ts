import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { CONFIG_NAME, findSuiteFiles, isConfigFile, isSuiteFile, SUITE_GLOB } from '../../core/suite/find';
import { outlineRequest } from '../../server/protocol';
import { Batch } from '../batch';
import { guarded } from '../faults';
import type { Projects } from '../projects';
import { nodeOf, SuiteTests } from './suite-tests';

const SETTLE_MS = 500;

const isSuite = ({ scheme, fsPath }: vscode.Uri) => scheme === 'file' && isSuiteFile(fsPath);

/** The suites of the workspace as test items, kept in step with files and open documents. */
export class TestTree implements vscode.Disposable {
  private readonly suites = new Map<string, SuiteTests>();
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly moved = new Batch(SETTLE_MS, () => this.rediscover());
  private readonly edited = new Batch<SuiteTests>(SETTLE_MS, (suites) =>
    Promise.all(suites.map((each) => each.load())),
  );
  private readonly parts: vscode.Disposable[];
  private discovery?: Promise<void>;

  /** Suites or their cases came, went or moved. */
  readonly onDidChange = this.changes.event;

  constructor(
    private readonly controller: vscode.TestController,
    private readonly projects: Projects,
    private readonly client: LanguageClient,
  ) {
    controller.resolveHandler = (item) => guarded(() => this.resolve(item));
    const suites = vscode.workspace.createFileSystemWatcher(SUITE_GLOB);
    const configs = vscode.workspace.createFileSystemWatcher(`**/${CONFIG_NAME}`);
    // A folder that is deleted or renamed is one event, with none for the suites inside it.
    const anything = vscode.workspace.createFileSystemWatcher('**', true, true, false);
    const touch = (uri: vscode.Uri) => this.touch(uri);
    this.parts = [
      this.onDidChange(() => vscode.commands.executeCommand('setContext', 'casetrace.hasSuites', this.suites.size > 0)),
      ...[suites, configs, anything, this.changes, this.moved, this.edited],
      suites.onDidCreate(() => this.moved.add()),
      ...[suites.onDidCreate, suites.onDidChange].map((on) => on(touch)),
      ...[configs.onDidCreate, configs.onDidChange, configs.onDidDelete].map((on) => on(touch)),
      anything.onDidDelete(({ path }) => this.all().some(({ uri }) => uri.path.startsWith(path)) && this.moved.add()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.moved.add()),
      vscode.workspace.onDidOpenTextDocument(({ uri }) => this.adopt(uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => touch(uri)),
      vscode.workspace.onDidChangeTextDocument(
        ({ document, contentChanges }) => contentChanges.length > 0 && touch(document.uri),
      ),
    ];
    for (const { uri } of vscode.workspace.textDocuments) this.adopt(uri);
  }

  all(): SuiteTests[] {
    return [...this.suites.values()];
  }

  /** Every suite, with the workspace searched first if it never was. */
  async discover(): Promise<SuiteTests[]> {
    await (this.discovery ?? this.rediscover());
    return this.all();
  }

  /** It also adds a suite that the search leaves out, such as one that git ignores. */
  suiteAt(uri: vscode.Uri): SuiteTests {
    let suite = this.suites.get(uri.fsPath);
    if (!suite) {
      const outline = () => this.client.sendRequest(outlineRequest, { uri: uri.toString() });
      suite = new SuiteTests(uri, this.projects.ofSuite(uri), this.controller, outline, () => this.changes.fire());
      this.suites.set(uri.fsPath, suite);
      this.controller.items.add(suite.item);
    }
    return suite;
  }

  async reload(): Promise<void> {
    for (const { uri } of this.all()) this.touch(uri);
    await this.rediscover();
  }

  dispose(): void {
    vscode.Disposable.from(...this.parts).dispose();
  }

  private async resolve(item: vscode.TestItem | undefined): Promise<void> {
    const node = item && nodeOf(item);
    if (!node) await this.discover();
    else if (node.case === undefined) await node.suite.load();
    else node.suite.addEntries(item);
  }

  private rediscover(): Promise<void> {
    const search = () => this.search();
    return (this.discovery = this.discovery?.then(search, search) ?? search());
  }

  private async search(): Promise<void> {
    const folders = vscode.workspace.workspaceFolders ?? [];
    // A folder of a saved workspace may be gone, which must not hide the suites of the others.
    const found = await Promise.all(folders.map(({ uri }) => findSuiteFiles([], uri.fsPath).catch(() => [])));
    const open = vscode.workspace.textDocuments
      .map(({ uri }) => uri)
      .filter((uri) => isSuite(uri) && existsSync(uri.fsPath));
    const kept = new Set(
      [...found.flat().map((file) => vscode.Uri.file(file)), ...open].map((uri) => this.suiteAt(uri)),
    );
    for (const [path, suite] of this.suites) {
      if (kept.has(suite)) continue;
      this.suites.delete(path);
      this.controller.items.delete(suite.item.id);
    }
    this.changes.fire();
  }

  /** An open suite is loaded at once, for the icons in its gutter. */
  private adopt(uri: vscode.Uri): void {
    if (isSuite(uri)) void guarded(() => this.suiteAt(uri).load());
  }

  private touch(uri: vscode.Uri): void {
    if (uri.scheme !== 'file') return;
    for (const suite of isConfigFile(uri.fsPath) ? this.all() : [this.suites.get(uri.fsPath)]) {
      suite?.markOutdated();
      if (suite?.isLoaded) this.edited.add(suite);
    }
  }
}
