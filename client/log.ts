import * as vscode from 'vscode';

/** The one log channel, shared by the extension, the language server and the runner. */
export const log = vscode.window.createOutputChannel('Casetrace', { log: true });
