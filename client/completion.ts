import * as vscode from 'vscode';
import type { Middleware } from 'vscode-languageclient/node';
import { guarded } from './faults';
import { windowCaughtUp } from './window';

const AFTER_A_SPACE = { triggerKind: vscode.CompletionTriggerKind.TriggerCharacter, triggerCharacter: ' ' };
let asksUnderWay = 0;

function followsWord(document: vscode.TextDocument, at: vscode.Position): boolean {
  return document.getWordRangeAtPosition(at)?.start.isBefore(at) === true;
}

async function askAgain(document: vscode.TextDocument, askedAt: number): Promise<void> {
  await windowCaughtUp();
  const editor = vscode.window.activeTextEditor;
  if (document.version === askedAt || editor?.document !== document) return;
  if (!followsWord(document, editor.selection.active)) return;
  asksUnderWay++;
  try {
    await vscode.commands.executeCommand('editor.action.triggerSuggest', { auto: true });
    await windowCaughtUp();
  } finally {
    asksUnderWay--;
  }
}

/**
 * While the editor waits for a list it asks for no other, and an empty one closes it. So a word that is typed before
 * the answer to the space ahead of it would get no list.
 */
export const askAgainIfOvertaken: Middleware['provideCompletionItem'] = async (document, at, given, token, next) => {
  const { version } = document;
  // Enter may reach the window before our request does. A list on the new line would then take the next Enter.
  const hasLeftWord = asksUnderWay > 0 && !given.triggerCharacter && !followsWord(document, at);
  const context = hasLeftWord ? AFTER_A_SPACE : given;
  const answer = await next(document, at, context, token);
  const items = answer instanceof vscode.CompletionList ? answer.items : answer;
  if (!items?.length && context.triggerCharacter && !token.isCancellationRequested) {
    // In a later turn, so that the answer goes first.
    setImmediate(() => void guarded(() => askAgain(document, version)));
  }
  return answer;
};
