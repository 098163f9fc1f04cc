import * as vscode from 'vscode';
import { CodeLensRequest, type LanguageClient } from 'vscode-languageclient/node';
import { LANGUAGE } from './language-client';

/** An editor that loses the focus drops its pending lens refresh, as when a run ends and the panel opens beside it. */
export function keepLensesFresh(client: LanguageClient): vscode.Disposable {
  return vscode.window.onDidChangeActiveTextEditor(() => {
    const suite = vscode.window.visibleTextEditors.find(({ document }) => document.languageId === LANGUAGE);
    if (suite) client.getFeature(CodeLensRequest.method).getProvider(suite.document)?.onDidChangeCodeLensEmitter.fire();
  });
}
