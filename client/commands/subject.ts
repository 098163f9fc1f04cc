import * as vscode from 'vscode';
import { isSuiteFile } from '../../core/suite/find';
import { UserError } from '../../core/util/errors';
import type { LensArgument } from '../../server/protocol';
import { answered, MendableError } from '../faults';
import { nodeOf, type SuiteTests } from '../testing/suite-tests';
import type { TestTree } from '../testing/tree';

/** A lens gives its argument, a menu gives a file, and the palette gives nothing. */
export type Subject = LensArgument | vscode.Uri | undefined;

function uriOf(subject: Subject): vscode.Uri | undefined {
  if (subject) return subject instanceof vscode.Uri ? subject : vscode.Uri.parse(subject.uri);
  const active = vscode.window.activeTextEditor?.document.uri;
  return active && isSuiteFile(active.fsPath) ? active : undefined;
}

/** The suite that a command is about: the one named, else the one being edited, else the one that the user picks. */
export async function suiteOf(subject: Subject, tree: TestTree): Promise<SuiteTests> {
  const uri = uriOf(subject);
  if (uri?.scheme === 'file' && isSuiteFile(uri.fsPath)) return tree.suiteAt(uri);
  if (uri) throw new UserError('Save this as a file whose name ends in .cases.yaml first.');
  const suites = await tree.discover();
  const [first] = suites;
  if (!first) {
    throw new MendableError('This workspace has no suite. A suite is a file whose name ends in .cases.yaml.', {
      title: 'Create suite',
      apply: () => vscode.commands.executeCommand('casetrace.createSuite'),
    });
  }
  if (suites.length === 1) return first;
  const choices = suites.map((suite) => ({ label: suite.name, suite }));
  return (await answered(vscode.window.showQuickPick(choices, { title: 'Which suite?' }))).suite;
}

/** The case that a command is about: the one that its lens names or, from the palette, the one at the cursor. */
export async function caseOf(subject: Subject, suite: SuiteTests): Promise<string | undefined> {
  if (subject) return subject instanceof vscode.Uri ? undefined : subject.case;
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.fsPath !== suite.uri.fsPath) return undefined;
  await suite.load();
  const item = suite.caseAt(editor.selection.active.line);
  return item && nodeOf(item)?.case;
}
