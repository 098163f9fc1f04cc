import * as vscode from 'vscode';
import { attemptsAt, runOfOrigin } from '../../core/draft/origin';
import { labelOf } from '../../core/trace/result-key';
import { UserError } from '../../core/util/errors';
import type { LensArgument } from '../../server/protocol';
import { resultRoute } from '../../webview/protocol/routes';
import { answered, notify } from '../faults';
import type { Services } from '../services';
import { inertLine } from '../text';

/** Opens the trace that a case was made from. */
export async function openOrigin({ projects, panel }: Services, { uri, origin = '' }: LensArgument): Promise<void> {
  const id = runOfOrigin(origin);
  const nearestFirst = [projects.ofSuite(vscode.Uri.parse(uri)), ...projects.all()];
  const project = nearestFirst.find(({ store }) => store.runIds().includes(id));
  if (!project) {
    const cause = `Run ${id} was deleted, or is stored on another machine.`;
    return notify('warning', `The trace that this case was made from is gone. ${cause} The case works without it.`);
  }

  const choices = attemptsAt(project.store.read(project.store.folderOf(id)), origin).map((attempt) => ({
    label: inertLine(labelOf(attempt)),
    description: inertLine(attempt.suite),
    attempt,
  }));
  const [first] = choices;
  if (!first) throw new UserError(`Run ${id} holds no trace that fits "from_trace: ${origin}".`);
  const title = 'Several traces of that run have this id';
  const { attempt } = choices.length === 1 ? first : await answered(vscode.window.showQuickPick(choices, { title }));
  panel.show(project.root, resultRoute(id, attempt));
}
