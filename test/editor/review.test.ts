import { expect, test } from 'vitest';
import { judgeAll } from '../support/model-server';
import { shop, shopJudge } from '../review/shop';
import { openEditor } from './support/editor';

async function openFailure(root, options) {
  const editor = await openEditor(root, options);
  await editor.openFile('shop.cases.yaml');
  await editor.runCommand('Casetrace: Open latest run');
  const panel = editor.panel();
  await panel.getByRole('button', { name: 'numeric_grounding with no label: 1 failure' }).click();
  await panel.getByRole('listbox', { name: 'Failures' }).getByRole('option').click();
  return { editor, panel };
}

test('the judge suggests a label and judges again through the runner, and the panel follows the review file', async () => {
  const { root, review } = await shop((request) =>
    request.body.model === 'kind' ? judgeAll(request) : shopJudge(request),
  );
  const { editor, panel } = await openFailure(root);
  await panel.getByRole('button', { name: 'Ask the judge for a label' }).click();
  await panel.getByText('suggested: ignored_evidence').waitFor();
  await panel.getByRole('button', { name: 'Accept' }).click();
  await panel.getByText('suggested: ignored_evidence').waitFor({ state: 'hidden' });
  expect((await review('partial')).triage).toEqual({ label: 'ignored_evidence' });

  await review('partial', '--agree', 'a1', '--override', 'a2');
  await panel.getByText('Overridden to pass: Gives the price').waitFor();

  await editor.runCommand('Casetrace: Open judge calibration');
  const agreement = panel.getByRole('group', { name: 'Agreement' }).locator('strong');
  await agreement.getByText('50%').waitFor();
  await panel.getByRole('button', { name: 'Judge again…' }).click();
  await editor.answer('kind');
  await agreement.getByText('100%').waitFor();
});

test('an untrusted workspace can be triaged, and its judge is not called', async () => {
  const { root, judge, review } = await shop();
  const asked = judge.requests.length;
  const { editor, panel } = await openFailure(root, { trusted: false });
  await panel.getByRole('button', { name: 'Agent', exact: true }).click();
  await editor.notification('Reviews go in casetrace.reviews.jsonl').waitFor();
  await panel.getByRole('button', { name: 'Ask the judge for a label' }).click();
  await editor.notification('until you trust this workspace').waitFor();
  expect(judge.requests).toHaveLength(asked);
  expect((await review('partial')).triage).toEqual({ route: 'agent' });
});
