import * as vscode from 'vscode';
import { isSuiteFile } from '../../core/suite/find';
import { Batch } from '../batch';
import { guarded } from '../faults';
import type { Projects } from '../projects';
import { nodesOf } from './suite-tests';

/** "Save all" is one change. */
const SETTLE_MS = 400;

/**
 * Runs the items that each save may affect: a suite's own for a suite, and its project's for any other file.
 * It follows saves and not the disk, where an agent that writes a log would start itself again for ever.
 */
export function runOnSave(
  projects: Projects,
  items: () => Promise<readonly vscode.TestItem[]>,
  run: (items: vscode.TestItem[], token: vscode.CancellationToken) => Promise<unknown>,
  until: vscode.CancellationToken,
): void {
  let current: { source: vscode.CancellationTokenSource; items: vscode.TestItem[] } | undefined;
  const affects = (saved: vscode.Uri, item: vscode.TestItem) =>
    isSuiteFile(saved.fsPath)
      ? saved.fsPath === item.uri?.fsPath
      : vscode.workspace.getWorkspaceFolder(saved) && projects.ofSuite(saved) === nodesOf([item])[0]?.suite.project;

  const saves = new Batch<vscode.Uri>(SETTLE_MS, async (saved) => {
    const affected = (await items()).filter((item) => saved.some((uri) => affects(uri, item)));
    if (affected.length === 0 || until.isCancellationRequested) return;
    // The run under way is of older files. What it was running is run again with the rest.
    current?.source.cancel();
    const next = {
      source: new vscode.CancellationTokenSource(),
      items: [...new Set([...affected, ...(current?.items ?? [])])],
    };
    current = next;
    void guarded(() => run(next.items, next.source.token)).then(() => current === next && (current = undefined));
  });
  const listener = vscode.workspace.onDidSaveTextDocument(({ uri }) => saves.add(uri));
  until.onCancellationRequested(() => {
    vscode.Disposable.from(listener, saves).dispose();
    current?.source.cancel();
  });
}
