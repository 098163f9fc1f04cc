import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { MARKS } from '../core/insight/marks';
import { oneLine } from '../core/util/format';
import { verdictsNotification, viewportNotification, type LineVerdict } from '../server/protocol';
import { Batch } from './batch';
import { LANGUAGE } from './language-client';
import type { Badges } from './testing/badges';
import { withoutControls } from './text';

const SETTLE_MS = 30;
/** By then the server has seen the run that a badge is from. */
const CATCH_UP_MS = 2000;

const COLORS: Record<LineVerdict['status'], string> = {
  pass: 'charts.green',
  fail: 'errorForeground',
  error: 'editorWarning.foreground',
  ungraded: 'editorCodeLens.foreground',
  stale: 'editorCodeLens.foreground',
};

function decorationOf(document: vscode.TextDocument, { line, status, text }: LineVerdict): vscode.DecorationOptions {
  const { end } = document.lineAt(line).range;
  const contentText = `${MARKS[status]} ${withoutControls(oneLine(text, 160))}`;
  return {
    range: new vscode.Range(end, end),
    renderOptions: { after: { contentText, color: new vscode.ThemeColor(COLORS[status]) } },
  };
}

/** Draws the verdicts that the language server sends at the ends of their lines, and tells it what is on screen. */
export function registerLiveVerdicts(client: LanguageClient, badges: Badges): vscode.Disposable {
  const decoration = vscode.window.createTextEditorDecorationType({
    after: { margin: '0 0 0 2ch', fontStyle: 'italic' },
    rangeBehavior: vscode.DecorationRangeBehavior.OpenOpen,
  });
  const latest = new Map<string, { version: number; lines: LineVerdict[] }>();
  const uriOf = (document: vscode.TextDocument) => client.code2ProtocolConverter.asUri(document.uri);
  const suiteEditors = () =>
    vscode.window.visibleTextEditors.filter(({ document }) => document.languageId === LANGUAGE);

  function draw(): void {
    const enabled = vscode.workspace.getConfiguration('casetrace').get('liveVerdicts');
    for (const editor of suiteEditors()) {
      const { document } = editor;
      const verdicts = latest.get(uriOf(document));
      if (!enabled) editor.setDecorations(decoration, []);
      // Verdicts for older text would land on the wrong lines, and newer ones are on their way.
      else if (verdicts?.version === document.version) {
        const lines = verdicts.lines.filter(({ line }) => line < document.lineCount && !badges.has(document.uri, line));
        editor.setDecorations(
          decoration,
          lines.map((verdict) => decorationOf(document, verdict)),
        );
      }
    }
  }

  /** The badge of a stored result must not hide that its check has been edited since, and now passes or is stale. */
  function withdrawOvertaken(): void {
    for (const { document } of suiteEditors()) {
      const lines = latest.get(uriOf(document))?.lines.filter(({ line }) => badges.has(document.uri, line));
      if (lines?.some(({ status }) => status === 'pass' || status === 'stale')) badges.withdraw(document.uri);
    }
    draw();
  }

  function drawAndRecheck(): void {
    draw();
    agreed.refresh();
  }

  const agreed = setTimeout(withdrawOvertaken, CATCH_UP_MS);
  const covered = new Batch(SETTLE_MS, drawAndRecheck);
  const scrolled = new Batch<vscode.TextDocument>(SETTLE_MS, async (documents) => {
    for (const document of documents) {
      const ranges = suiteEditors()
        .filter((editor) => editor.document === document)
        .flatMap((editor) => editor.visibleRanges)
        .map(({ start, end }) => ({ start: start.line, end: end.line }));
      if (ranges.length > 0 && client.isRunning()) {
        await client.sendNotification(viewportNotification, { uri: uriOf(document), ranges });
      }
    }
  });
  function showAll(): void {
    for (const { document } of suiteEditors()) scrolled.add(document);
    draw();
  }

  return vscode.Disposable.from(
    decoration,
    scrolled,
    covered,
    { dispose: () => clearTimeout(agreed) },
    badges.onDidChange(() => covered.add()),
    client.onNotification(verdictsNotification, ({ uri, version, lines }) => {
      latest.set(uri, { version, lines });
      drawAndRecheck();
    }),
    client.onDidChangeState(showAll),
    vscode.window.onDidChangeVisibleTextEditors(showAll),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => scrolled.add(textEditor.document)),
    vscode.workspace.onDidCloseTextDocument((document) => latest.delete(uriOf(document))),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('casetrace') && draw()),
  );
}
