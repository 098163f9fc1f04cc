import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { StoreChanges } from '../core/store/changes';
import { History } from '../core/store/history';
import { LOCAL_REVIEW_FILE, REVIEW_FILE } from '../core/store/review-store';
import { Store } from '../core/store/store';
import { findProjectRoot } from '../core/system/files';

const POLL_MS = 500;

/** A folder with its own store of runs. */
export class Project {
  readonly name: string;
  readonly store: Store;
  readonly history: History;
  readonly changes: StoreChanges;

  constructor(readonly root: string) {
    this.name = basename(root);
    this.store = new Store(root);
    this.history = new History(this.store);
    const reviews = [REVIEW_FILE, LOCAL_REVIEW_FILE].map((file) => join(root, file));
    this.changes = new StoreChanges(this.store, reviews);
  }
}

/** The projects of the workspace, and of files opened from outside it. */
export class Projects implements vscode.Disposable {
  private readonly known = new Map<string, Project>();
  private readonly changes = new vscode.EventEmitter<readonly Project[]>();
  private readonly poll = setInterval(() => {
    const changed = [...this.known.values()].filter(({ changes }) => changes.poll());
    if (changed.length > 0) this.refresh(changed);
  }, POLL_MS);
  private readonly folders = vscode.workspace.onDidChangeWorkspaceFolders(({ removed }) => {
    const left = removed.map(({ uri }) => findProjectRoot(uri.fsPath));
    const kept = this.workspaceRoots();
    for (const root of left) if (!kept.includes(root)) this.known.delete(root);
    this.refresh(this.all());
  });

  /** Runs or reviews were added, extended or deleted, by the editor or by the command line. */
  readonly onDidChangeRuns = this.changes.event;

  /** `spareRoot` keeps what is imported while no folder is open. */
  constructor(private readonly spareRoot: string) {
    this.all();
  }

  all(): Project[] {
    for (const root of this.workspaceRoots()) this.at(root);
    return [...this.known.values()];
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
    const project = this.known.get(root) ?? new Project(root);
    this.known.set(root, project);
    return project;
  }

  /** Announces a change at once, without waiting for the next poll. */
  refresh(projects: readonly Project[]): void {
    for (const { history } of projects) history.refresh();
    this.changes.fire(projects);
  }

  dispose(): void {
    clearInterval(this.poll);
    vscode.Disposable.from(this.folders, this.changes).dispose();
  }

  private workspaceRoots(): string[] {
    return (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => findProjectRoot(uri.fsPath));
  }
}
