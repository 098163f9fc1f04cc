import * as vscode from 'vscode';
import { guarded, registerCommands } from '../faults';
import { exportRun } from '../panel/export';
import type { Services } from '../services';
import { chosen, compare, deleteRuns, open, openFolder, openLatest, prune, regradeRun, resume } from './actions';
import { itemOf } from './items';
import { childrenOf, topNodes, type Node, type RunNode } from './nodes';

/** A menu gives the node that was clicked and, if it is one of several that are selected, all of those. */
function runsAmong(clicked?: Node, selected?: Node[]): RunNode[] {
  return (selected ?? [clicked]).filter((node) => node?.kind === 'run');
}

export function registerRunsView(services: Services): vscode.Disposable {
  const { projects, explorer } = services;
  const changes = new vscode.EventEmitter<void>();
  let showsRunning = false;
  const view = vscode.window.createTreeView<Node>('casetrace.runs', {
    canSelectMany: true,
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getChildren(node) {
        if (node) return childrenOf(node);
        const nodes = topNodes(projects.all());
        // The empty view offers to run a suite only where there is one.
        if (nodes.length === 0) void guarded(() => explorer.tree.discover());
        return nodes;
      },
      getTreeItem(node) {
        showsRunning ||= node.kind === 'run' && node.info?.state === 'running';
        return itemOf(node);
      },
    },
  });
  return vscode.Disposable.from(
    view,
    changes,
    changes.event(() => (showsRunning = false)),
    projects.onDidChangeRuns(() => changes.fire()),
    // A run that is killed changes no file, so that is noticed only by looking again. A needless refresh would make
    // the editor forget the row whose menu is open.
    view.onDidChangeVisibility(({ visible }) => visible && showsRunning && changes.fire()),
    registerCommands({
      'casetrace.openLatestRun': () => openLatest(services),
      'casetrace.runs.open': (node: Node) => open(services, node),
      'casetrace.runs.compare': (node?: Node, nodes?: Node[]) => compare(services, runsAmong(node, nodes)),
      'casetrace.runs.resume': (node?: RunNode) => resume(services, chosen(node)),
      'casetrace.runs.regrade': (node?: RunNode) => regradeRun(services, chosen(node)),
      'casetrace.runs.export': (node?: RunNode) => {
        const { project, id } = chosen(node);
        return exportRun(project.root, id);
      },
      'casetrace.runs.delete': (node: Node, nodes?: Node[]) => deleteRuns(services, runsAmong(node, nodes)),
      'casetrace.runs.prune': () => prune(services),
      'casetrace.runs.openFolder': (folder?: unknown) => openFolder(services, folder),
      'casetrace.runs.refresh': () => projects.refresh(projects.all()),
    }),
  );
}
