import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { History } from '../core/store/history';
import { Store } from '../core/store/store';
import { findProjectRoot } from '../core/system/files';
import { Batch } from './batch';

/** A folder with its own store of runs. */
export class Project {
  readonly name: string;
  readonly store: Store;
  readonly history: History;

  constructor(readonly root: string) {
    this.name = basename(root);
    this.store = new Store(root);
    this.history = new History(this.store);
  }
}

const SETTLE_MS = 400;

/** The projects of the workspace, and of files opened from outside it. */
export class Projects implements vscode.Disposable {
  private readonly known = new Map<string, { project: Project; watcher: vscode.Disposable }>();
  private readonly changes = new vscode.EventEmitter<readonly Project[]>();
  private readonly touched = new Batch<Project>(SETTLE_MS, (projects) => this.refresh(projects));
  private readonly folders = vscode.workspace.onDidChangeWorkspaceFolders(({ removed }) => {
    for (const { uri } of removed) this.forget(findProjectRoot(uri.fsPath));
    this.refresh(this.all());
  });

  /** Runs were added, extended or deleted, by the editor or by the command line. */
  readonly onDidChangeRuns = this.changes.event;

  /** `spareRoot` keeps what is imported while no folder is open. */
  constructor(private readonly spareRoot: string) {}

  all(): Project[] {
    for (const { uri } of vscode.workspace.workspaceFolders ?? []) this.at(findProjectRoot(uri.fsPath));
    return [...this.known.values()].map(({ project }) => project);
  }

  ofSuite(uri: vscode.Uri): Project {
    return this.at(findProjectRoot(vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? dirname(uri.fsPath)));
  }

  /** Where a run from a file is stored. A folder outside the workspace, such as Downloads, is never written to. */
  home(uri?: vscode.Uri): Project {
    const folder = (uri && vscode.workspace.getWorkspaceFolder(uri)) ?? vscode.workspace.workspaceFolders?.[0];
    return this.at(folder ? findProjectRoot(folder.uri.fsPath) : this.spareRoot);
  }

  at(root: string): Project {
    const known = this.known.get(root);
    if (known) return known.project;
    const project = new Project(root);
    const runs = new vscode.RelativePattern(vscode.Uri.file(project.store.runsFolder), '**');
    const watcher = vscode.workspace.createFileSystemWatcher(runs);
    for (const on of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) {
      on(() => this.touched.add(project));
    }
    this.known.set(root, { project, watcher });
    return project;
  }

  /** Announces a change at once, without waiting for the watcher. */
  refresh(projects: readonly Project[]): void {
    for (const { history } of projects) history.refresh();
    this.changes.fire(projects);
  }

  dispose(): void {
    for (const root of this.known.keys()) this.forget(root);
    vscode.Disposable.from(this.folders, this.touched, this.changes).dispose();
  }

  private forget(root: string): void {
    this.known.get(root)?.watcher.dispose();
    this.known.delete(root);
  }
}
