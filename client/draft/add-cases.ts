import * as vscode from 'vscode';
import { appendCases } from '../../core/draft/append';
import { writeCaseList } from '../../core/draft/case-list';
import { UserError } from '../../core/util/errors';
import type { JsonObject } from '../../core/util/json';
import { MendableError } from '../faults';
import { showLine } from '../show-line';
import { unsavedSuites } from '../runner/runner';
import type { SuiteTests } from '../testing/suite-tests';

/** Gives the line of the first new case, from 0. */
async function append({ uri, project, file }: SuiteTests, cases: JsonObject[]): Promise<number> {
  const document = await vscode.workspace.openTextDocument(uri);
  const options = { root: project.root, overlay: unsavedSuites() };
  const { start, end, text, line } = appendCases(uri.fsPath, document.getText(), cases, options);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(uri, new vscode.Range(document.positionAt(start), document.positionAt(end)), text);
  if (!(await vscode.workspace.applyEdit(edit))) throw new UserError(`Nothing was added: ${file} could not be edited.`);
  return line - 1;
}

/** One undoable edit to the suite as it stands now, which may not be as it stood when drafting began. */
export async function addCases(suite: SuiteTests, cases: JsonObject[], panelColumn?: vscode.ViewColumn): Promise<void> {
  const line = await append(suite, cases).catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    throw new MendableError(error.message, {
      title: 'Open the draft',
      apply: async () =>
        vscode.window.showTextDocument(
          await vscode.workspace.openTextDocument({ language: 'yaml', content: writeCaseList(cases) }),
        ),
    });
  });
  const editor = await showLine(suite.uri, line, panelColumn);
  editor.selection = new vscode.Selection(editor.selection.end, editor.selection.end);
  const whole = new vscode.Range(line, 0, editor.document.lineCount, 0);
  editor.revealRange(whole, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}
