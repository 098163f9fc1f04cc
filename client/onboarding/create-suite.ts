import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { DEFAULT_FOLDER, DEFAULT_NAME, objectionTo, scaffold } from '../../core/scaffold/scaffold';
import { STARTER_KINDS, STARTERS } from '../../core/scaffold/starters/starters';
import { answered, MendableError, notify, requireTrust } from '../faults';

const PROMPT = { title: 'Create suite', ignoreFocusOut: true };

async function chooseFolder(): Promise<string> {
  const [first, ...others] = vscode.workspace.workspaceFolders ?? [];
  if (!first) {
    throw new MendableError('A suite is created inside a project. Open its folder first.', {
      title: 'Open folder',
      apply: () => vscode.commands.executeCommand('vscode.openFolder'),
    });
  }
  const folder = others.length === 0 ? first : await answered(vscode.window.showWorkspaceFolderPick());
  return join(folder.uri.fsPath, DEFAULT_FOLDER);
}

function startServer(file: string): void {
  requireTrust();
  const options = { cwd: dirname(file), shellPath: process.execPath, shellArgs: [file] };
  vscode.window.createTerminal({ name: 'Starter agent', env: { ELECTRON_RUN_AS_NODE: '1' }, ...options }).show(true);
}

/** Asks for a kind of agent and a name, then writes a starter and opens its suite. `clicked` is an Explorer folder. */
export async function createSuite(clicked?: unknown): Promise<void> {
  const folder = clicked instanceof vscode.Uri ? clicked.fsPath : await chooseFolder();
  const choices = STARTER_KINDS.map((starter) => ({ starter, ...STARTERS[starter] }));
  const { starter } = await answered(
    vscode.window.showQuickPick(choices, { ...PROMPT, placeHolder: 'What kind of agent do you want to test?' }),
  );
  const name = await answered(
    vscode.window.showInputBox({
      ...PROMPT,
      prompt: `Name the suite. It and a starter agent go in the folder "${vscode.workspace.asRelativePath(folder)}".`,
      value: DEFAULT_NAME,
      validateInput: (name) => objectionTo({ folder, name, starter }),
    }),
  );

  const { suite, agent } = scaffold({ folder, name, starter });
  await vscode.commands.executeCommand('setContext', 'casetrace.createdSuite', true);
  await vscode.window.showTextDocument(vscode.Uri.file(suite), { preview: false });
  if (starter === 'http' && agent) {
    notify('info', 'The HTTP starter must be running before its cases can run.', {
      title: 'Start it',
      apply: () => startServer(agent),
    });
  }
}
