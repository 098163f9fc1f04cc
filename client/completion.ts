import * as vscode from 'vscode';
import type { Middleware } from 'vscode-languageclient/node';
import { guarded } from './faults';
import { windowCaughtUp } from './window';

async function askAgain(document: vscode.TextDocument, askedAt: number): Promise<void> {
  await windowCaughtUp();
  const editor = vscode.window.activeTextEditor;
  if (document.version === askedAt || editor?.document !== document) return;
  if (!document.getWordRangeAtPosition(editor.selection.active)) return;
  await vscode.commands.executeCommand('editor.action.triggerSuggest', { auto: true });
}

/**
 * While the editor waits for a list it asks for no other, and an empty one closes it. So a word that is typed before
 * the answer to the space ahead of it would get no list.
 */
export const askAgainIfOvertaken: Middleware['provideCompletionItem'] = async (document, at, context, token, next) => {
  const { version } = document;
  const answer = await next(document, at, context, token);
  const items = answer instanceof vscode.CompletionList ? answer.items : answer;
  if (!items?.length && context.triggerCharacter && !token.isCancellationRequested) {
    // In a later turn, so that the answer goes first.
    setImmediate(() => void guarded(() => askAgain(document, version)));
  }
  return answer;
};
