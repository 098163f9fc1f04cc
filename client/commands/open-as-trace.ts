import { basename } from 'node:path';
import * as vscode from 'vscode';
import { UserError } from '../../core/util/errors';
import { plural } from '../../core/util/format';
import { resultRoute } from '../../webview/protocol/routes';
import { answered } from '../faults';
import type { Services } from '../services';

const TRACE_FILE = /\.(json|jsonl|ndjson|pb|binpb|gz|eval)$/i;

/** The explorer's menu gives the file that was clicked and all that are selected. Other menus give one file. */
async function filesOf(clicked: unknown, selected: unknown): Promise<vscode.Uri[]> {
  const given = (Array.isArray(selected) ? selected : [clicked]).filter((each) => each instanceof vscode.Uri);
  if (given.length > 0) return given;
  const active = vscode.window.activeTextEditor?.document.uri;
  if (active && TRACE_FILE.test(active.path)) return [active];
  return answered(vscode.window.showOpenDialog({ title: 'Open as trace', canSelectMany: true }));
}

/** Imports trace files as a run, and opens its one trace or its overview. */
export async function openAsTrace({ projects, runner, panel }: Services, clicked: unknown, selected: unknown) {
  const uris = await filesOf(clicked, selected);
  const [first] = uris;
  if (!first) return;
  const files = uris.map(({ fsPath }) => fsPath);
  const unsaved = vscode.workspace.textDocuments.find(({ uri, isDirty }) => isDirty && files.includes(uri.fsPath));
  if (unsaved) throw new UserError(`${basename(unsaved.fileName)} has unsaved changes. Save it first.`);

  const project = projects.home(first);
  const title = `Reading ${files.length === 1 ? basename(first.fsPath) : plural(files.length, 'file')}`;
  const [run] = (await runner.perform(project, { kind: 'import', files }, { title })).runs;
  if (run === undefined) return;
  const folder = project.store.folderOf(run);
  const [only] = project.store.info(folder).summary.total === 1 ? project.store.read(folder).results : [];
  panel.show(project.root, only ? resultRoute(run, only) : { page: 'overview', run });
}
