import * as vscode from 'vscode';

/** Ends once the window has read all that was sent to it, and all that it did before then has arrived here. */
export async function windowCaughtUp(): Promise<void> {
  await vscode.commands.executeCommand('noop');
}
