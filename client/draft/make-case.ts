import * as vscode from 'vscode';
import type { TraceRef } from '../../webview/protocol/routes';
import { notify } from '../faults';
import type { Services } from '../services';
import { addCases } from './add-cases';
import { withSuite } from './with-suite';

/** Drafts a case from a stored trace and adds it to a suite. Without the workspace's trust, no judge is asked. */
export function makeCase(services: Services, root: string, ref: TraceRef, panelColumn?: vscode.ViewColumn) {
  const { run, attempt, ...key } = ref;
  return withSuite(services, 'A case needs a suite', async (suite) => {
    // By its folder, as the suite may belong to another project of the workspace.
    const request = { kind: 'trace' as const, run: services.projects.at(root).store.folderOf(run), key, attempt };
    const unjudged = !vscode.workspace.isTrusted;
    const job = { kind: 'draft' as const, file: suite.uri.fsPath, request, unjudged };
    const { draft } = await services.runner.perform(suite.project, job, { title: 'Drafting a case' });
    if (!draft) return;

    await addCases(suite, draft.cases, panelColumn);
    const untrusted = unjudged ? ' No judge was asked, as this workspace is not trusted.' : '';
    const message = [`Added a case to ${suite.file}.${untrusted}`, ...draft.warnings, draft.advice].join(' ');
    notify(draft.warnings.length > 0 ? 'warning' : 'info', message, {
      title: 'Run case',
      apply: () => {
        const lens = { uri: suite.uri.toString(), case: draft.cases[0]?.id };
        return vscode.commands.executeCommand('casetrace.runCase', lens);
      },
    });
  });
}
