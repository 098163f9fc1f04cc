import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { checkOfCall } from '../../core/draft/from-call';
import { isInside } from '../../core/system/files';
import { keyOnly } from '../../core/trace/result-key';
import { UserError } from '../../core/util/errors';
import { addCheckRequest, outlineRequest } from '../../server/protocol';
import type { Intent, IntentOf } from '../../webview/protocol/intents';
import { caseLocation, lineNow } from '../stored-line';
import { exportRun } from './export';
import type { PanelServices } from './services';
import { showLine } from '../show-line';
import type { PanelStore } from './store-thread';

export interface IntentContext {
  store: PanelStore;
  services: PanelServices;
  /** Where the panel is, so that a file opens beside it and never over it. */
  column: vscode.ViewColumn | undefined;
}

export async function carryOut(intent: Intent, context: IntentContext): Promise<void> {
  const { store, services, column } = context;
  switch (intent.kind) {
    case 'review':
    case 'shareText':
    case 'suggestLabel':
    case 'rejudge':
      return services.review(store, intent);
    case 'export':
      return exportRun(store.root, await store.call('runId', intent.run));
    case 'runCase':
      return runCase(intent, context);
    case 'makeCase':
      return services.makeCase(store.root, intent.ref, column);
    case 'gradeImport':
      return services.gradeImport(store.root, await store.call('runId', intent.run));
    case 'regradeBase':
      return services.regradeBase(store.root, await store.call('runId', intent.base), intent.next);
    case 'setUpJudge':
      return services.setUpJudge();
    case 'openSource':
      return openSource(intent, context);
    case 'addCheck':
      return addCheck(intent, context);
  }
}

/** A run may have been copied from anywhere, so a path in it counts only if it names a YAML file of this project. */
function suiteUri(root: string, path: string): vscode.Uri {
  const file = resolve(root, path);
  if (!isInside(root, file) || !/\.ya?ml$/.test(file)) {
    throw new UserError(`${path} is not a suite of this project.`);
  }
  if (!existsSync(file)) throw new UserError(`${path} has been moved or deleted since this run.`);
  return vscode.Uri.file(file);
}

async function runCase({ ref }: IntentOf<'runCase'>, { store, services }: IntentContext): Promise<void> {
  const result = await store.call('result', ref);
  suiteUri(store.root, result.suite);
  await services.runCase(store.root, keyOnly(result));
}

async function openSource({ ref, verdict, finding }: IntentOf<'openSource'>, context: IntentContext): Promise<void> {
  const { store, services } = context;
  const result = await store.call('result', ref);
  const decided = verdict === undefined ? undefined : await store.call('verdict', ref, verdict);
  const at = decided?.findings?.find(({ id }) => id === finding)?.at ?? decided?.at ?? caseLocation(result);
  const uri = suiteUri(store.root, at.file);
  const outline = at.file === result.suite ? await services.sendRequest(outlineRequest, { uri: uri.toString() }) : null;
  const range = outline?.cases.find(({ id }) => id === result.case)?.range;
  await showLine(uri, lineNow(at, result, range).line, context.column);
}

async function addCheck({ ref, step, check }: IntentOf<'addCheck'>, context: IntentContext): Promise<void> {
  const { store, services } = context;
  const result = await store.call('result', ref);
  const call = await store.call('step', ref, step);
  if (call?.kind !== 'tool') throw new UserError(`Step ${step} is not a tool call.`);
  const uri = suiteUri(store.root, result.suite);
  const document = await vscode.workspace.openTextDocument(uri);
  const { version } = document;
  const params = { uri: uri.toString(), case: result.case, ...checkOfCall(check, call) };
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
