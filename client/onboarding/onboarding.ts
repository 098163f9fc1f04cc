import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { registerCommands } from '../faults';
import { createSuite } from './create-suite';
import { registerMcpProvider } from './mcp-provider';

/** It asks twice: the editor loads extensions' walkthroughs at the first request, and answers that with its own. */
async function openWalkthrough(id: string): Promise<void> {
  await vscode.commands.executeCommand('workbench.action.openWalkthrough', id);
  await sleep(300);
  await vscode.commands.executeCommand('workbench.action.openWalkthrough', id);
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
