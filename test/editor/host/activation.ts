import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually, hostTests } from '../support/host-tests';

const [{ uri: root }] = vscode.workspace.workspaceFolders;
const isActive = () => vscode.extensions.getExtension('casetrace.casetrace').isActive;
const show = (name) => vscode.window.showTextDocument(vscode.Uri.joinPath(root, name));

export const run = hostTests({
  async 'other YAML, code and the Testing view do not wake it'() {
    await show('compose.yaml');
    await show('agent.mjs');
    await vscode.commands.executeCommand('workbench.view.extension.test');
    assert.equal(isActive(), false);
  },

  async 'opening a new suite does'() {
    await vscode.workspace.fs.writeFile(vscode.Uri.joinPath(root, 'a.cases.yaml'), Buffer.from('cases: []\n'));
    await show('a.cases.yaml');
    await eventually(() => assert.equal(isActive(), true));
  },
});
