import * as vscode from 'vscode';
import { registerCommands } from '../faults';
import { exportRun } from '../panel/export';
import type { Services } from '../services';
import {
  compare,
  deleteRuns,
  open,
  openFolder,
  openLatest,
  pickProject,
  pickRun,
  prune,
  regradeRun,
  resume,
} from './actions';
import type { Node, RunNode } from './nodes';
import { RunsProvider } from './provider';

/** A menu gives the node that was clicked and, if it is one of several that are selected, all of those. */
function runsAmong(clicked?: Node, selected?: Node[]): RunNode[] {
  return (selected ?? [clicked]).filter((node) => node?.kind === 'run');
}

export function registerRunsView(services: Services): vscode.Disposable {
  const { projects } = services;
  const provider = new RunsProvider(services);
  const view = vscode.window.createTreeView<Node>('casetrace.runs', {
    canSelectMany: true,
    treeDataProvider: provider,
  });
  const catchUp = () => view.visible && provider.catchUp();
  /** A menu's command gets no row if it is chosen in the instant that a run comes or goes, so then the user is asked. */
  const chosen = async (node: RunNode | undefined, verb: string) =>
    node ?? pickRun(services, await pickProject(services), `${verb} which run?`);
  return vscode.Disposable.from(
    view,
    provider,
    projects.onDidChangeRuns(catchUp),
    view.onDidChangeVisibility(catchUp),
    registerCommands({
      'casetrace.openLatestRun': () => openLatest(services),
      'casetrace.runs.open': async (node?: Node) => open(services, node ?? (await chosen(node, 'Open'))),
      'casetrace.runs.compare': (node?: Node, nodes?: Node[]) => compare(services, runsAmong(node, nodes)),
      'casetrace.runs.resume': async (node?: RunNode) => resume(services, await chosen(node, 'Resume')),
      'casetrace.runs.regrade': async (node?: RunNode) => regradeRun(services, await chosen(node, 'Re-grade')),
      'casetrace.runs.export': async (node?: RunNode) => {
        const { project, id } = await chosen(node, 'Export');
        return exportRun(project.root, id);
      },
      'casetrace.runs.delete': async (node?: RunNode, nodes?: Node[]) => {
        const [first, ...others] = runsAmong(node, nodes);
        return deleteRuns(services, await chosen(first, 'Delete'), others);
      },
      'casetrace.runs.prune': () => prune(services),
      'casetrace.runs.openFolder': (folder?: unknown) => openFolder(services, folder),
      'casetrace.runs.refresh': () => {
        provider.reload();
        projects.refresh(projects.all());
      },
    }),
  );
}
