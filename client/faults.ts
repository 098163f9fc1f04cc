import * as vscode from 'vscode';
import { messageOf, UserError } from '../core/util/errors';
import { log } from './log';
import { inertLine } from './text';

/** A button on a message. */
export interface Remedy {
  title: string;
  apply(): unknown;
}

/** A fault that comes with the way to mend it. */
export class MendableError extends UserError {
  constructor(
    message: string,
    readonly remedy: Remedy,
  ) {
    super(message);
  }
}

export const SHOW_LOG: Remedy = { title: 'Show log', apply: () => log.show(true) };

const SHOW = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

/** Every notification goes through here, as any of them may quote an agent. It does not wait for the user. */
export function notify(level: keyof typeof SHOW, message: string, ...remedies: Remedy[]): void {
  void SHOW[level](inertLine(message, 900), ...remedies).then((remedy) => remedy && guarded(() => remedy.apply()));
}

export function reportFault(error: unknown): void {
  if (error instanceof vscode.CancellationError) return;
  if (error instanceof UserError) {
    log.warn(error.message);
    // The editor cuts a message with no button to one line.
    notify('error', error.message, error instanceof MendableError ? error.remedy : SHOW_LOG);
  } else {
    log.error(error instanceof Error ? error : messageOf(error));
    notify('error', `Casetrace met a fault of its own: ${messageOf(error)}`, SHOW_LOG);
  }
}

export async function guarded(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    reportFault(error);
  }
}

/** Registers commands whose faults reach the user as sentences. */
export function registerCommands(handlers: Record<string, (...args: never[]) => unknown>): vscode.Disposable {
  return vscode.Disposable.from(
    ...Object.entries(handlers).map(([id, handler]) =>
      vscode.commands.registerCommand(id, (...args: never[]) => guarded(() => handler(...args))),
    ),
  );
}

/** The user's answer to a prompt. Dismissing the prompt ends the command quietly. */
export async function answered<Answer>(prompt: Thenable<Answer | undefined>): Promise<Answer> {
  const answer = await prompt;
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}

/** Hiding a command does not stop a key binding or a link from invoking it, so each way in must pass here. */
export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  throw new MendableError('Casetrace runs no agent, evaluator or judge until you trust this workspace.', {
    title: 'Manage trust',
    apply: () => vscode.commands.executeCommand('workbench.trust.manage'),
  });
}
