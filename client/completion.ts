import * as vscode from 'vscode';
import type { Middleware } from 'vscode-languageclient/node';

/**
 * While the editor waits for a list it asks for no other, and an empty one closes it. So a word that is typed before
 * the answer to the space ahead of it would get no list.
 */
export const askAgainIfOvertaken: Middleware['provideCompletionItem'] = async (document, at, context, token, next) => {
  const { version } = document;
  const answer = await next(document, at, context, token);
  const items = answer instanceof vscode.CompletionList ? answer.items : answer;
  const editor = vscode.window.activeTextEditor;
  const isOvertaken = !items?.length && document.version !== version && !token.isCancellationRequested;
  if (isOvertaken && editor?.document === document && document.getWordRangeAtPosition(editor.selection.active)) {
    void vscode.commands.executeCommand('editor.action.triggerSuggest', { auto: true });
  }
  return answer;
};
