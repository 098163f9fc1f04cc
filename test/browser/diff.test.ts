import { expect, test } from 'vitest';
import { projectWithRuns, verdict } from '../insight/stored-run';
import { FAILING, KEY, PASSING, storeCase } from '../panel/stored-traces';
import { openPanel, textsOf } from './open-panel';

const answering = (attempt, output) => ({ ...attempt, trace: { ...attempt.trace, output } });

async function openDiff(root) {
  const page = await openPanel(root);
  await page.getByRole('button', { name: 'Diff with the last pass' }).click();
  return page;
}

test('sets a failure against the last pass, and marks where they part', async () => {
  const { root } = projectWithRuns();
  storeCase(root, answering(PASSING, 'An old pass.'));
  storeCase(root, answering(PASSING, 'Take the big Orin today.'));
  storeCase(root, answering(FAILING, 'A later failure.'));
  storeCase(root, answering(FAILING, 'Take the small Vela today.'));
  const page = await openDiff(root);

  await textsOf(page.getByRole('region', { name: 'Answer' }).locator('del, ins')).toEqual(['big Orin', 'small Vela']);
  await textsOf(page.locator('.verdict-change strong')).toEqual(['called:', 'correctness:']);
  const detail = page.getByRole('region', { name: 'Step difference' });
  await textsOf(detail.locator('.card-title')).toEqual(['search_catalog first divergence']);
  await textsOf(detail.locator('del, ins')).toEqual(['"max_price": 400,']);

  await detail.getByRole('button', { name: 'Open step 4 of the first' }).click();
  await page.getByText('3 verdicts passed').waitFor();
  await textsOf(page.getByRole('treeitem', { selected: true })).toEqual([expect.stringContaining('max_price: 400')]);
  await page.goBack();
  await page.getByLabel('First trace').selectOption({ index: 3 });
  await page.getByText('An old pass.').waitFor();
  await page.getByRole('button', { name: 'Back' }).click();
  await page.getByRole('article', { name: 'called' }).waitFor();
});

test('says so where there is no pass, the case was edited, or a trajectory is unknown', async () => {
  const { root, store } = projectWithRuns();
  store([{ ...KEY, inputs_fingerprint: 'earlier', attempts: 'f' }]);
  storeCase(root, FAILING);
  const page = await openDiff(root);
  await page.getByText('No stored trace of this case has passed').waitFor();
  await page.getByText("The case's inputs changed").waitFor();
  await page.getByText('the steps cannot be compared').waitFor();
  expect(await page.getByRole('listbox').count()).toBe(0);
});

test('a check that was added above another does not take its place', async () => {
  const { root, store } = projectWithRuns();
  const price = verdict('contains', 'pass', { reason: 'It holds "$349".' });
  const stand = verdict('contains', 'fail', { reason: 'It lacks "stand".' });
  store([{ ...KEY, grading_fingerprint: 'earlier', attempts: [{ ...PASSING, verdicts: [price] }] }]);
  storeCase(root, { ...PASSING, verdicts: [stand, price] });
  const changes = (await openDiff(root)).locator('.verdict-change');
  await textsOf(changes.locator('p')).toEqual(['contains: It lacks "stand".']);
  expect(await changes.locator('.tone-pass').count()).toBe(0);
});

test('says so where there is only one trace', async () => {
  const { root } = projectWithRuns();
  storeCase(root, FAILING);
  await textsOf((await openDiff(root)).locator('.state strong')).toEqual(['Nothing to compare with']);
});
