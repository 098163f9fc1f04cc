import * as vscode from 'vscode';
import { LENS_COMMANDS, type LensArgument } from '../../server/protocol';
import type { Subject } from '../commands/subject';
import { registerCommands } from '../faults';
import type { Services } from '../services';
import { openOrigin } from './open-origin';
import { DraftPreview } from './preview';
import { draftVariants } from './variants';

export function registerDrafting(services: Services): vscode.Disposable {
  const preview = new DraftPreview();
  return vscode.Disposable.from(
    preview,
    registerCommands({
      'casetrace.draftVariants': (subject: Subject) => draftVariants(services, preview, subject),
      [LENS_COMMANDS.openOrigin]: (lens: LensArgument) => openOrigin(services, lens),
    }),
  );
}
