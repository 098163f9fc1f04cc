import * as vscode from 'vscode';

/** Shows a line, from 0. With the panel's `column`, the file opens beside the panel and never over it. */
export async function showLine(uri: vscode.Uri, line: number, column?: vscode.ViewColumn): Promise<vscode.TextEditor> {
  const document = await vscode.workspace.openTextDocument(uri);
  const { range, firstNonWhitespaceCharacterIndex } = document.lineAt(
    Math.max(0, Math.min(line, document.lineCount - 1)),
  );
  const shown = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
  const beside = column === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One;
  return vscode.window.showTextDocument(document, {
    viewColumn: shown?.viewColumn ?? (column && beside),
    selection: range.with(range.start.translate(0, firstNonWhitespaceCharacterIndex)),
  });
}
