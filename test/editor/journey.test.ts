import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Store } from '../../core/store/store';
import { project, REPOSITORY } from '../support/project';
import { openEditor } from './support/editor';
import { lineOf, PATIENCE, textAfter } from './views';

test('from a misspelt trait to the failing tool call, and on to a live verdict', async () => {
  const catalog = project();
  cpSync(join(REPOSITORY, 'examples/catalog'), catalog.root, {
    recursive: true,
    filter: (path) => !path.endsWith('.casetrace'),
  });
  const suite = catalog.read('catalog.cases.yaml');
  const editor = await openEditor(catalog.root);
  const { page } = editor;
  const line = (text) => page.locator('.view-line', { hasText: text }).first();
  await editor.openFile('catalog.cases.yaml');
  await page.locator('.codelens-decoration a', { hasText: 'Run case' }).first().waitFor();

  // A trait completes.
  await editor.goTo(lineOf(suite, 'traits: ['), '      traits: ['.length + 1);
  await editor.type(', ');
  await editor.press('ArrowLeft');
  await editor.press('ArrowLeft');
  await editor.type('spec_');
  await page.locator('.suggest-widget .monaco-list-row.focused', { hasText: 'spec_lookup' }).waitFor();
  await editor.screenshot('journey-1-completion');
  await editor.press('Enter');
  await line('[spec_lookup, constraint_satisfaction').waitFor();

  // A misspelt one is an error, and keeps the suite from running.
  await editor.type('p');
  await editor.press('Escape');
  await page.locator('.squiggly-error').first().waitFor({ state: 'attached' });
  const nextProblem = () => editor.press('F8').then(() => page.locator('.marker-widget').allInnerTexts());
  await expect.poll(nextProblem, PATIENCE).toEqual([expect.stringMatching(/spec_lookupp.*spec_lookup/)]);
  await editor.runCommand('Casetrace: Run suite');
  await editor.notification(`Nothing was run. catalog.cases.yaml:${lineOf(suite, 'traits: [')}:16`).waitFor();
  await editor.screenshot('journey-2-diagnostic');
  await page.getByRole('button', { name: 'Go to problem' }).click();

  // The quick fix mends it.
  await editor.press('ControlOrMeta+.');
  await page.locator('.action-widget .monaco-list-row.focused', { hasText: '"spec_lookup"' }).waitFor();
  await editor.screenshot('journey-3-quick-fix');
  await editor.press('Enter');
  await line('[spec_lookup, constraint_satisfaction').waitFor();
  await page.locator('.squiggly-error').first().waitFor({ state: 'detached' });
  await editor.press('Escape');

  // Run case opens the failing matrix entry, with its verdict and its tool call.
  await editor.clickLens('Run case', { above: 'id: monitor-usb-c-90w' });
  await editor.panel().getByRole('article', { name: 'contains' }).filter({ hasText: 'Vela 27C' }).first().waitFor();
  await editor.panel().getByText('get_specs').first().waitFor();
  await editor.panel().getByText('search_catalog').first().waitFor();
  await page.locator('.test-error-content-widget', { hasText: 'does not contain "Vela 27C"' }).waitFor();
  await page.locator('.codelens-decoration a', { hasText: 'naive: fail' }).waitFor();
  await editor.screenshot('journey-4-result');

  // A check is graded again as it is typed, with no new run.
  await editor.goTo(lineOf(suite, 'contains: Vela 27C'), '        - contains: '.length + 1);
  await editor.press('Shift+End');
  await editor.type('I recommend');
  await expect.poll(() => textAfter(line('contains: I recommend')), PATIENCE).toMatch(/✓/);
  await editor.screenshot('journey-5-live-verdict');
  await editor.type(' nothing');
  await expect.poll(() => textAfter(line('contains: I recommend nothing')), PATIENCE).toMatch(/✗/);
  expect(new Store(catalog.root).runIds()).toHaveLength(1);
});
