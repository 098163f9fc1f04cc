import * as vscode from 'vscode';

/**
 * The editor draws each message of its latest test run as a badge at the end of the message's line, over any live
 * verdict. This keeps track of those lines, so that only one of the two is shown at a time.
 */
export class Badges implements vscode.Disposable {
  private lines = new Map<string, Set<number>>();
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly edits = vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
    if (contentChanges.length > 0) this.withdraw(document.uri);
  });

  readonly onDidChange = this.changes.event;
  /** They no longer fit their file, and wait for a newer run to take them away. */
  areOutdated = false;

  /** Gives the way to add a new run's messages. Those of an earlier run that is still under way count no more. */
  startRun(): (messages: readonly vscode.TestMessage[]) => void {
    const lines = (this.lines = new Map<string, Set<number>>());
    this.areOutdated = false;
    this.changes.fire();
    return (messages) => {
      for (const { uri, range } of messages.flatMap(({ location }) => location ?? [])) {
        lines.set(uri.fsPath, (lines.get(uri.fsPath) ?? new Set<number>()).add(range.start.line));
      }
      this.changes.fire();
    };
  }

  has(uri: vscode.Uri, line: number): boolean {
    return this.lines.get(uri.fsPath)?.has(line) ?? false;
  }

  /** Asks for the file to be left to live verdicts. */
  withdraw(uri: vscode.Uri): void {
    if (!this.lines.has(uri.fsPath) || this.areOutdated) return;
    this.areOutdated = true;
    this.changes.fire();
  }

  dispose(): void {
    vscode.Disposable.from(this.edits, this.changes).dispose();
  }
}
