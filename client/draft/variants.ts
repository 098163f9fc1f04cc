import * as vscode from 'vscode';
import { DEFAULT_VARIANTS } from '../../core/draft/draft';
import { loadSuite } from '../../core/suite/load';
import { turnsOf, type Case, type Suite } from '../../core/suite/suite';
import { UserError } from '../../core/util/errors';
import { plural } from '../../core/util/format';
import { caseOf, suiteOf, type Subject } from '../commands/subject';
import { answered, notify, requireTrust } from '../faults';
import { unsavedSuites } from '../runner/runner';
import type { Services } from '../services';
import type { SuiteTests } from '../testing/suite-tests';
import { inertLine } from '../text';
import { addCases } from './add-cases';
import type { DraftPreview } from './preview';

function read({ uri, project, file }: SuiteTests): Suite {
  const { suite } = loadSuite(uri.fsPath, { root: project.root, overlay: unsavedSuites() });
  if (!suite) throw new UserError(`${file} has errors. Mend them first: the Problems view lists them.`);
  if (suite.cases.length === 0) throw new UserError(`${file} has no case to vary.`);
  return suite;
}

async function pickCase({ cases }: Suite): Promise<Case> {
  const choices = cases.map((each) => ({
    label: inertLine(each.id),
    description: inertLine(turnsOf(each.inputs)[0] ?? ''),
    each,
  }));
  const options = { title: 'Draft variants of which case?', matchOnDescription: true };
  return (await answered(vscode.window.showQuickPick(choices, options))).each;
}

async function pickDistractor({ distractors }: Suite, { id }: Case): Promise<string> {
  const choices = Object.entries(distractors).map(([name, meaning]) => ({
    label: inertLine(name),
    description: inertLine(meaning),
    name,
  }));
  const options = {
    title: `Draft variants of ${inertLine(id)}`,
    placeHolder: 'Which distractor should they lay?',
    matchOnDescription: true,
  };
  return (await answered(vscode.window.showQuickPick(choices, options))).name;
}

/** Has the judge draft variants of the case at the cursor, and adds those that the user keeps. */
export async function draftVariants({ explorer, runner }: Services, preview: DraftPreview, subject: Subject) {
  requireTrust();
  const tests = await suiteOf(subject, explorer.tree);
  const atCursor = await caseOf(undefined, tests);
  const suite = read(tests);
  const original = suite.cases.find(({ id }) => id === atCursor) ?? (await pickCase(suite));
  const distractor = await pickDistractor(suite, original);

  const request = { kind: 'variants' as const, case: original.id, distractor, count: DEFAULT_VARIANTS };
  const job = { kind: 'draft' as const, file: tests.uri.fsPath, request, unjudged: false };
  const { draft } = await runner.perform(tests.project, job, { title: `Drafting variants of ${original.id}` });
  if (!draft) return;
  const kept = await preview.choose(draft, tests.file);
  if (kept.length === 0) return;
  await addCases(tests, kept);
  notify('info', `Added ${plural(kept.length, 'variant')} to ${tests.file}.`);
}
