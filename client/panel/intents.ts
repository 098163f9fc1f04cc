import type * as vscode from 'vscode';
import { keyOnly } from '../../core/trace/result-key';
import { outlineRequest } from '../../server/protocol';
import type { Intent, IntentOf } from '../../webview/protocol/intents';
import { caseLocation, lineNow } from '../stored-line';
import { addCheck } from './add-check';
import { exportRun } from './export';
import type { PanelServices } from './services';
import { showLine } from '../show-line';
import type { PanelStore } from './store-thread';
import { suiteUri } from './suite-uri';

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

async function runCase({ ref, repeats }: IntentOf<'runCase'>, { store, services }: IntentContext): Promise<void> {
  const result = await store.call('result', ref);
  suiteUri(store.root, result.suite);
  await services.runCase(store.root, keyOnly(result), repeats);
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
