import * as vscode from 'vscode';
import { checkOfCall, fieldsToBan } from '../../core/draft/from-call';
import type { Step } from '../../core/trace/trace';
import { UserError } from '../../core/util/errors';
import { asText } from '../../core/util/json';
import { addCheckRequest } from '../../server/protocol';
import type { IntentOf } from '../../webview/protocol/intents';
import { answered } from '../faults';
import { showLine } from '../show-line';
import { inertLine } from '../text';
import type { IntentContext } from './intents';
import { suiteUri } from './suite-uri';

/** A ban on all the fields would pass as soon as one of them, such as a time, was different. */
async function pickFields(call: Step): Promise<string[] | undefined> {
  const choices = fieldsToBan(call).map(([key, value]) => ({
    key,
    label: inertLine(key),
    description: inertLine(asText(value)),
  }));
  if (choices.length < 2) return undefined;
  const picked = await answered(
    vscode.window.showQuickPick(choices, {
      title: 'Which fields show that this call went wrong?',
      placeHolder: 'The check fails only where all of them match, so pick few',
      canPickMany: true,
    }),
  );
  if (picked.length === 0) throw new UserError('No check was added. Tick a field that the result must not have.');
  return picked.map(({ key }) => key);
}

export async function addCheck({ ref, step, check }: IntentOf<'addCheck'>, context: IntentContext): Promise<void> {
  const { store, services } = context;
  const result = await store.call('result', ref);
  const call = await store.call('step', ref, step);
  if (call?.kind !== 'tool') throw new UserError(`Step ${step} is not a tool call.`);
  const uri = suiteUri(store.root, result.suite);
  const fields = check === 'not_returned' ? await pickFields(call) : undefined;
  const document = await vscode.workspace.openTextDocument(uri);
  const { version } = document;
  const params = { uri: uri.toString(), case: result.case, ...checkOfCall(check, call, fields) };
  const edits = await services.sendRequest(addCheckRequest, params);
  if (!edits) throw new UserError(`${result.suite} no longer has the case ${result.case}.`);

  const edit = new vscode.WorkspaceEdit();
  for (const { range, newText } of edits) {
    edit.replace(
      uri,
      new vscode.Range(range.start.line, range.start.character, range.end.line, range.end.character),
      newText,
    );
  }
  if (document.version !== version || !(await vscode.workspace.applyEdit(edit))) {
    throw new UserError(`${result.suite} changed while the check was being added. Try again.`);
  }
  const [first] = edits;
  const linesBefore = first?.newText.split(params.key)[0]?.split('\n').length ?? 1;
  await showLine(uri, (first?.range.start.line ?? (result.line ?? 1) - 1) + linesBefore - 1, context.column);
}
