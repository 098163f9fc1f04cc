import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { isInside } from '../../core/system/files';
import { UserError } from '../../core/util/errors';

/** A run may have been copied from anywhere, so a path in it counts only if it names a YAML file of this project. */
export function suiteUri(root: string, path: string): vscode.Uri {
  const file = resolve(root, path);
  if (!isInside(root, file) || !/\.ya?ml$/.test(file)) {
    throw new UserError(`${path} is not a suite of this project.`);
  }
  if (!existsSync(file)) throw new UserError(`${path} has been moved or deleted since this run.`);
  return vscode.Uri.file(file);
}
