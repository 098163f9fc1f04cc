import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { registerCommands } from '../faults';
import { createSuite } from './create-suite';
import { registerMcpProvider } from './mcp-provider';

let walkthroughsLoaded = false;

/** The editor loads extensions' walkthroughs at the first request, and answers that one with a tab of its own. */
async function openWalkthrough(id: string): Promise<void> {
  const open = () => vscode.commands.executeCommand('workbench.action.openWalkthrough', id);
  if (!walkthroughsLoaded) {
    walkthroughsLoaded = true;
    const { tabGroups } = vscode.window;
    const before = new Set(tabGroups.all.flatMap(({ tabs }) => tabs));
    await open();
    await sleep(300);
    const { activeTab } = tabGroups.activeTabGroup;
    if (activeTab && activeTab.input === undefined && !before.has(activeTab)) await tabGroups.close(activeTab);
  }
  await open();
}

export function registerOnboarding({ extension }: vscode.ExtensionContext): vscode.Disposable {
  return vscode.Disposable.from(
    registerCommands({
      'casetrace.createSuite': createSuite,
      'casetrace.getStarted': () => openWalkthrough(`${extension.id}#gettingStarted`),
    }),
    ...registerMcpProvider(),
  );
}
