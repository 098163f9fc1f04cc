import { execFile } from 'node:child_process';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { FORMAT_NAMES, FORMATS } from '../../core/export/formats';
import { bundlePath } from '../../core/system/files';
import { UserError } from '../../core/util/errors';
import { notify } from '../faults';

/** Asks for a format and a file. The CLI writes it, so that a large run cannot block the editor. */
export async function exportRun(root: string, id: string): Promise<void> {
  const choices = FORMAT_NAMES.map((name) => ({ name, ...FORMATS[name] }));
  const format = await vscode.window.showQuickPick(choices, { title: 'Export the run as' });
  if (!format) return;
  const file = await vscode.window.showSaveDialog({
    defaultUri: vscode.Uri.file(join(root, `casetrace-${id}.${format.extension}`)),
    filters: { [format.label]: [format.extension] },
  });
  if (!file) return;

  const args = [bundlePath('cli.mjs'), 'report', `--${format.name}`, file.fsPath, '--', id];
  const options = { cwd: root, env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } };
  const written = new Promise<void>((resolve, reject) =>
    execFile(process.execPath, args, options, (error, _stdout, stderr) =>
      error ? reject(new UserError(stderr.trim() || error.message)) : resolve(),
    ),
  );
  await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: 'Exporting' }, () => written);
  notify('info', `Exported the run to ${vscode.workspace.asRelativePath(file)}.`);
}
