import * as vscode from 'vscode';
import { registerCommands } from '../faults';
import { createSuite } from './create-suite';
import { registerMcpProvider } from './mcp-provider';

export function registerOnboarding({ extension }: vscode.ExtensionContext): vscode.Disposable {
  return vscode.Disposable.from(
    registerCommands({
      'casetrace.createSuite': createSuite,
      'casetrace.getStarted': () =>
        vscode.commands.executeCommand('workbench.action.openWalkthrough', `${extension.id}#gettingStarted`),
    }),
    ...registerMcpProvider(),
  );
}
