import type { ViewColumn } from 'vscode';
import type { RequestType } from 'vscode-languageserver-protocol';
import type { ResultKey } from '../../core/trace/result-key';
import type { ReviewIntent } from '../review/reviewing';
import type { TraceRef } from '../../webview/protocol/routes';
import type { PanelStore } from './store-thread';

/** What the panel needs from the rest of the extension. */
export interface PanelServices {
  sendRequest<Params, Answer>(type: RequestType<Params, Answer, void>, params: Params): Promise<Answer>;
  review(store: PanelStore, intent: ReviewIntent): Promise<void>;
  /** Runs one case in one matrix entry, and shows its result. It checks the workspace's trust itself. */
  runCase(root: string, key: ResultKey, repeats?: number): Promise<void>;
  makeCase(root: string, ref: TraceRef, panelColumn: ViewColumn | undefined): Promise<void>;
  gradeImport(root: string, run: string): Promise<void>;
  regradeBase(root: string, base: string, next: string): Promise<void>;
  setUpJudge(): Promise<void>;
}
