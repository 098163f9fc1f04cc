import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { ReviewChange } from '../../core/review/record';
import { REVIEW_FILE } from '../../core/store/review-store';
import type { IntentOf } from '../../webview/protocol/intents';
import type { TraceRef } from '../../webview/protocol/routes';
import { answered, notify, registerCommands, requireTrust } from '../faults';
import type { PanelStore } from '../panel/store-thread';
import { pickProject } from '../runs-view/actions';
import type { Services } from '../services';

export type ReviewIntent = IntentOf<'review' | 'shareText' | 'suggestLabel' | 'rejudge'>;

async function confirmSharing(): Promise<ReviewChange> {
  const detail = `Its conversation, tool results and the judge's reasons go into ${REVIEW_FILE}. Once that is pushed, anyone with the repository can read them.`;
  await answered(
    vscode.window.showWarningMessage("Commit this production trace's text?", { modal: true, detail }, 'Add the text'),
  );
  return { share: true };
}

async function save({ judge }: Services, store: PanelStore, ref: TraceRef, change: ReviewChange): Promise<void> {
  const file = vscode.Uri.file(join(store.root, REVIEW_FILE));
  const isFirst = !existsSync(file.fsPath);
  await store.call('review', ref, change, (await judge.read()).storedKeys);
  if (isFirst && existsSync(file.fsPath)) {
    notify('info', `Reviews go in ${REVIEW_FILE}. Commit it, with its merge rule in .gitattributes.`, {
      title: 'Open it',
      apply: () => vscode.window.showTextDocument(file),
    });
  }
}

async function rejudge({ projects, runner, panel }: Services, root: string): Promise<void> {
  requireTrust();
  const typed = await answered(
    vscode.window.showInputBox({
      title: 'Judge the reviewed items again',
      prompt: "Name another model at your judge's endpoint, or leave this empty for the judge as it is set up today.",
    }),
  );
  const job = { kind: 'rejudge', model: typed.trim() || undefined } as const;
  const { judge } = await runner.perform(projects.at(root), job, { title: 'Judging the reviewed items again' });
  if (judge === undefined) notify('warning', 'Nothing was judged again: what the judge needs is not on this machine.');
  else panel.show(root, { page: 'calibration', judge });
}

/** Saving a review only writes data. Whatever calls a model goes through the runner, which demands trust. */
export async function carryOutReview(services: Services, store: PanelStore, intent: ReviewIntent): Promise<void> {
  switch (intent.kind) {
    case 'review':
    case 'shareText': {
      const change = intent.kind === 'review' ? intent : await confirmSharing();
      return save(services, store, intent.ref, change);
    }
    case 'suggestLabel': {
      const job = { kind: 'suggestLabel', ref: intent.ref } as const;
      await services.runner.perform(services.projects.at(store.root), job, { title: 'Asking the judge for a label' });
      return;
    }
    case 'rejudge':
      return rejudge(services, store.root);
  }
}

export function registerReviewCommands(services: Services): vscode.Disposable {
  const { projects, panel } = services;
  return registerCommands({
    'casetrace.openReviewQueue': async () => {
      const { root, store } = await pickProject(services);
      panel.show(root, { page: 'queue', run: store.header('latest').id }, { focus: true });
    },
    // Reviews come with the repository, so a fresh clone has a calibration before it has a run.
    'casetrace.openCalibration': () =>
      panel.show(
        projects.home(vscode.window.activeTextEditor?.document.uri).root,
        { page: 'calibration' },
        { focus: true },
      ),
  });
}
