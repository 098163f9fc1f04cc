import * as vscode from 'vscode';
import { writeCaseList } from '../../core/draft/case-list';
import type { Draft } from '../../core/draft/draft';
import { turnsOf, type Inputs } from '../../core/suite/suite';
import { oneLine } from '../../core/util/format';
import { asText, type JsonObject } from '../../core/util/json';
import { inertLine } from '../text';

const SCHEME = 'casetrace-draft';
/** The list of choices covers about this many lines at the top of the window. */
const COVERED_LINES = 9;

/** Shows drafted cases in full, in a document that cannot be edited or saved, while the user picks among them. */
export class DraftPreview implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => this.texts.get(query),
  });

  /** The cases to keep, which are none where the user dismisses the question. */
  async choose({ cases, warnings, advice }: Draft, file: string): Promise<JsonObject[]> {
    let text = `${'\n'.repeat(COVERED_LINES)}# Nothing has been written yet.\n# ${oneLine(advice, 300)}\n\n`;
    const choices = cases.map((each) => {
      const id = asText(each.id);
      const warning = warnings.find((sentence) => sentence.startsWith(`${id} `));
      const line = text.split('\n').length - 1;
      text += `${writeCaseList([each])}\n`;
      return {
        label: inertLine(turnsOf(each.inputs as Inputs).join(' / ')),
        detail: warning ? `$(warning) ${inertLine(warning)}` : inertLine(id),
        picked: !warning,
        line,
        each,
      };
    });

    const uri = vscode.Uri.from({ scheme: SCHEME, path: '/Drafted variants.yaml', query: crypto.randomUUID() });
    this.texts.set(uri.query, text);
    try {
      // Not as a preview tab, which would take the place of a suite that is open as one.
      const editor = await vscode.window.showTextDocument(uri, { preview: false });
      const kept = await vscode.window.showQuickPick(choices, {
        title: `Add which variants to ${inertLine(file)}?`,
        placeHolder: 'Space keeps or drops one, and Enter adds them',
        canPickMany: true,
        ignoreFocusOut: true,
        onDidSelectItem(item) {
          const line = choices.find((choice) => choice === item)?.line ?? COVERED_LINES;
          editor.selection = new vscode.Selection(line, 0, line, 0);
          editor.revealRange(new vscode.Range(line - COVERED_LINES, 0, line, 0), vscode.TextEditorRevealType.AtTop);
        },
      });
      return choices.filter((choice) => kept?.includes(choice)).map(({ each }) => each);
    } finally {
      await closeTabsOf(uri);
      this.texts.delete(uri.query);
    }
  }

  dispose(): void {
    this.provider.dispose();
  }
}

async function closeTabsOf(uri: vscode.Uri): Promise<void> {
  const { tabGroups } = vscode.window;
  const shows = ({ input }: vscode.Tab) => input instanceof vscode.TabInputText && input.uri.query === uri.query;
  await tabGroups.close(tabGroups.all.flatMap(({ tabs }) => tabs.filter(shows)));
}
