import type * as vscode from 'vscode';
import { createLanguageClient } from './language-client';
import { log } from './log';

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const client = createLanguageClient();
  context.subscriptions.push(client, log);
  await client.start();
}
