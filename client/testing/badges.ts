import * as vscode from 'vscode';

/**
 * The editor draws each message of its latest test run as a badge at the end of the message's line, over any live
 * verdict. This keeps track of those lines, so that only one of the two is shown at a time.
 */
export class Badges implements vscode.Disposable {
  private readonly files = new Map<string, { lines: Set<number>; items: Set<vscode.TestItem> }>();
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly edits = vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
    if (contentChanges.length > 0) this.withdraw(document.uri);
  });

  readonly onDidChange = this.changes.event;
  /** They no longer fit their file, and wait for a newer run to take them away. */
  areOutdated = false;

  constructor(private readonly controller: vscode.TestController) {}

  add(item: vscode.TestItem, messages: readonly vscode.TestMessage[]): void {
    for (const { uri, range } of messages.flatMap(({ location }) => location ?? [])) {
      const file = this.files.get(uri.fsPath) ?? { lines: new Set(), items: new Set() };
      this.files.set(uri.fsPath, file);
      file.lines.add(range.start.line);
      file.items.add(item);
    }
    this.changes.fire();
  }

  has(uri: vscode.Uri, line: number): boolean {
    return this.files.get(uri.fsPath)?.lines.has(line) ?? false;
  }

  /** Marks the file's results as outdated, so that it is left to live verdicts. */
  withdraw(uri: vscode.Uri): void {
    const file = this.files.get(uri.fsPath);
    if (!file || this.areOutdated) return;
    this.areOutdated = true;
    this.controller.invalidateTestResults([...file.items]);
    this.changes.fire();
  }

  /** A new run has taken the place of the last. */
  clear(): void {
    this.files.clear();
    this.areOutdated = false;
    this.changes.fire();
  }

  dispose(): void {
    vscode.Disposable.from(this.edits, this.changes).dispose();
  }
}
