import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { projectWithRuns, SUITE } from '../insight/stored-run';
import { openEditor } from './support/editor';

const results = (statuses) =>
  [...statuses].map((attempts, index) => ({ attempts, traits: [index < 2 ? 'refusal' : 'spec_lookup'] }));

test('the overview leads to its results, to a comparison and its diff, and to an export', async () => {
  const { root, path, store } = projectWithRuns({ [SUITE]: 'cases: []\n' });
  for (const statuses of ['ff', 'pf', 'pp', 'ppff', 'pppp']) store(results(statuses));
  const { header } = store(results('fppp'));
  const editor = await openEditor(root);
  await editor.openFile(SUITE);
  await editor.runCommand('Casetrace: Open latest run');
  const panel = editor.panel();
  const back = () => panel.getByRole('button', { name: 'Back', exact: true }).click();

  await panel.getByRole('button', { name: /^Since the run of .*: 1 regressed$/ }).waitFor();
  await panel.getByText('Where the line breaks').waitFor();
  expect(await panel.locator('.ov-plot polyline').count()).toBe(2);
  expect(await panel.locator('.ov-compare option').nth(1).innerText()).toMatch(/^shop · 4 passed · /);
  await editor.screenshot('overview-since');
  await panel.getByRole('button', { name: 'Weakest trait: refusal passes 1 of 2' }).click();
  await panel.getByText('2 results').waitFor();
  await back();

  await panel.getByLabel('Compare with another run').selectOption({ index: 1 });
  await panel.getByText('1 regressed and 0 fixed, of 4.').waitFor();
  await editor.screenshot('overview-comparison');
  await panel.getByRole('option', { name: 'case-1' }).click();
  await panel.getByRole('heading', { level: 1, name: 'case-1' }).waitFor();
  await back();
  await panel.getByText('1 regressed and 0 fixed, of 4.').waitFor();
  await back();

  await panel.getByRole('button', { name: 'Export…' }).click();
  await editor.pick('HTML');
  await editor.page.getByRole('button', { name: 'OK', exact: true }).click();
  await editor.notification('Exported the run').waitFor();
  expect(existsSync(path(`casetrace-${header.id}.html`))).toBe(true);
});
