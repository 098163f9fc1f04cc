import * as vscode from 'vscode';
import { Batch } from '../batch';
import { guarded } from '../faults';
import type { Project } from '../projects';
import type { Services } from '../services';
import { itemOf } from './items';
import { resultNodes, type Node } from './nodes';
import { RunList } from './run-list';

/**
 * While the editor refreshes a whole list it knows none of its rows, and a command from a row's menu gets nothing. So
 * that is asked for only when runs come or go. Otherwise just the rows that changed are drawn again.
 */
export class RunsProvider implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<Node[] | undefined>();
  private readonly behind = new Batch(0, () => this.update());
  private lists = new Map<Project, RunList>();
  private firstUpdate?: Promise<unknown>;

  readonly onDidChangeTreeData = this.changes.event;
  readonly getTreeItem = itemOf;

  constructor(private readonly services: Services) {}

  async getChildren(node?: Node): Promise<Node[]> {
    if (node?.kind === 'run') return resultNodes(this.services.panel.thread, node);
    if (node?.kind === 'project') return (await this.lists.get(node.project)?.nodes()) ?? [];
    if (node) return node.kind === 'more' ? node.rest() : [];

    await (this.firstUpdate ??= guarded(() => this.updateLists()));
    const withRuns = [...this.lists.values()].filter(({ ids }) => ids.length > 0);
    // The empty view offers to run a suite only where there is one.
    if (withRuns.length === 0) void guarded(() => this.services.explorer.tree.discover());
    // Projects get a level of their own only where several have runs.
    if (withRuns.length > 1) return withRuns.map(({ project }) => ({ kind: 'project', project }));
    return (await withRuns[0]?.nodes()) ?? [];
  }

  catchUp(): void {
    this.behind.add();
  }

  /** Forgets all that was read. */
  reload(): void {
    this.lists = new Map();
    this.firstUpdate = undefined;
    this.changes.fire(undefined);
  }

  dispose(): void {
    vscode.Disposable.from(this.behind, this.changes).dispose();
  }

  private async update(): Promise<void> {
    if (!this.firstUpdate) return;
    await this.firstUpdate;
    const changed = await this.updateLists();
    if (changed?.length !== 0) this.changes.fire(changed);
  }

  /** Gives the rows that changed, or undefined where the list itself did. */
  private async updateLists(): Promise<Node[] | undefined> {
    const { projects, panel } = this.services;
    const before = this.lists;
    this.lists = new Map(projects.all().map((each) => [each, before.get(each) ?? new RunList(each, panel.thread)]));
    const updates = await Promise.all([...this.lists.values()].map((list) => list.update()));
    const hasLostProject = [...before.keys()].some((project) => !this.lists.has(project));
    if (hasLostProject || updates.some(({ isRelisted }) => isRelisted)) return undefined;
    return updates.flatMap(({ changed }) => changed);
  }
}
