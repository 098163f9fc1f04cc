import { expect, test } from 'vitest';
import { REVIEW_FILE } from '../../core/store/review-store';
import { HOSTILE } from '../insight/stored-run';
import { shop } from '../review/shop';
import { openLivePanel } from './live-panel';
import { openFile, soon, textsOf } from './open-panel';

const refTo = (run, id) => ({ run, suite: 'shop.cases.yaml', case: id, config: null });
const button = (page, name) => page.getByRole('button', { name, exact: true });

test('a failure is triaged by keyboard, and its cell in the heatmap leads back to it', async () => {
  const { root, run, review } = await shop();
  const { page } = await openLivePanel(root, { page: 'overview', run });
  await button(page, 'constraint_satisfaction with hard_constraint_violation: 1 suggested').press('Enter');
  await textsOf(page.getByRole('option')).toEqual([
    expect.stringContaining('weak suggested: hard_constraint_violation'),
  ]);
  await page.keyboard.press('Enter');

  const triage = page.getByRole('region', { name: 'Triage' });
  await triage.getByText('suggested: hard_constraint_violation').waitFor();
  for (const key of ['Shift+D', 'Shift+L', 'w']) await page.keyboard.press(key);
  await page.keyboard.type('Do not rank by price');
  await page.keyboard.press('Enter');
  const saved = { route: 'data', label: 'hard_constraint_violation', note: 'Do not rank by price' };
  await soon(async () => (await review('weak')).triage).toEqual(saved);
  expect(await triage.getByText('suggested').count()).toBe(0);
  expect(await button(page, 'Data').getAttribute('aria-pressed')).toBe('true');

  await page.keyboard.press('Backspace');
  await page.getByRole('listbox', { name: 'Failures' }).press('Backspace');
  await button(page, 'spec_lookup with hard_constraint_violation: 1 failure').waitFor();
  await button(page, 'Data: 1 failure').waitFor();
  await button(page, 'Not routed: 2 failures').click();
  await textsOf(page.getByRole('option')).toEqual([
    expect.stringMatching(/^partial/),
    expect.stringMatching(/^no-specs/),
  ]);
});

test('after a label is picked, the next key is a shortcut again, and a half-written note is kept', async () => {
  const { root, run, review } = await shop();
  const { page } = await openLivePanel(root, { page: 'result', ...refTo(run, 'weak') });
  const label = page.getByRole('combobox', { name: 'Failure label' });
  await label.focus();
  await label.selectOption('rude');
  await page.keyboard.press('w');
  await page.keyboard.type('Half a tho');
  await button(page, 'Next failure').click();
  await page.getByRole('heading', { name: 'partial' }).waitFor();
  await soon(async () => (await review('weak')).triage).toEqual({ label: 'rude', note: 'Half a tho' });
  expect((await review('partial')).triage).toBeNull();
});

test("a blind review shows nothing of the judge's verdict until every assertion has the reviewer's", async () => {
  const { root, run, lines } = await shop();
  const { page, answers } = await openLivePanel(root, {
    page: 'review',
    ref: refTo(run, 'weak'),
    sampling: {},
    blind: true,
  });
  const item = page.getByRole('listitem', { name: 'Forbidden: Recommends a 65 W monitor' });
  await item.waitFor();
  await page.keyboard.press('y');
  await page.getByText('you: met').waitFor();
  const verdictSigns = /contradicted|It is met|judge:|score|Failed|Passed|Triage|tone-fail|<mark|Override/;
  for (const tab of await page.getByRole('tab').all()) {
    await tab.click();
    expect(await page.locator('main').innerHTML()).not.toMatch(verdictSigns);
  }
  expect(JSON.stringify(answers)).not.toMatch(/contradicted|It is met/);

  await page.keyboard.press('y');
  await item.getByText('judge: violated').waitFor();
  expect(await item.getByRole('button', { name: 'Override' }).getAttribute('aria-pressed')).toBe('true');
  await page.keyboard.press('Shift+W');
  await page.keyboard.type('It only mentions it.');
  await page.keyboard.press('Enter');
  const marks = () =>
    lines()
      .map((line) => JSON.parse(line))
      .filter(({ kind }) => kind === 'mark');
  const markOn = (id) => marks().find(({ finding }) => finding === id);
  await soon(() => markOn('a2')).toMatchObject({
    human: 'pass',
    judge: 'fail',
    blind: true,
    note: 'It only mentions it.',
  });

  // A verdict that is changed in sight of the judge's is no longer a blind one.
  await page.keyboard.press('a');
  await soon(() => markOn('a2').human).toBe('fail');
  expect([markOn('a1').blind, markOn('a2').blind]).toEqual([true, undefined]);
});

test('the queue is worked through by keyboard, and ends in the calibration', async () => {
  const { root, run } = await shop();
  const { page } = await openLivePanel(root, { page: 'queue', run }, { width: 480 });
  await page.getByRole('combobox').selectOption({ label: 'Sample 100%' });
  await page.getByText('3 at random, 0 forced').waitFor();
  const list = page.getByRole('listbox', { name: 'Review queue' });
  expect(await list.innerHTML()).not.toMatch(/Failed|Passed|threshold/);
  await list.press('b');
  await list.getByText('random sample, score near the threshold').waitFor();
  await list.press('Enter');

  for (const place of [1, 2, 3]) {
    await page.getByText(`Entry ${place} of 3, ${place - 1} reviewed`).waitFor();
    await button(page, 'Agree').first().waitFor();
    const isLenient = (await page.getByRole('heading', { level: 1 }).innerText()) === 'Review: partial';
    for (const key of isLenient ? ['a', 'o'] : ['g']) await page.keyboard.press(key);
    await page.getByText(`, ${place} reviewed`).waitFor();
    await page.keyboard.press('n');
  }
  await button(page, 'Queue done: see the calibration').click();
  await textsOf(page.getByRole('group', { name: 'Agreement' })).toEqual([expect.stringContaining('83.3%')]);
  await textsOf(page.getByRole('table', { name: 'Confusion table' }).locator('tbody td')).toEqual([
    '4 both pass',
    '1 false fail',
    '0 false pass',
    '1 both fail',
  ]);
  await textsOf(page.getByRole('table', { name: 'Agreement by source' }).locator('tbody tr')).toEqual([
    'Random sample 6 83.3% 0.57',
  ]);
  expect(await page.locator('.page-body').evaluate((body) => body.scrollWidth - body.clientWidth)).toBe(0);

  await page.getByRole('region', { name: 'Disagreements' }).getByRole('button', { name: 'partial' }).click();
  await button(page, 'All verdicts').click();
  await page.getByText('Overridden to pass: Gives the price').waitFor();
});

test('a review file from a newer version leaves the result readable', async () => {
  const { root, run, write } = await shop();
  write(REVIEW_FILE, '{"v":9}\n');
  const { page } = await openLivePanel(root, { page: 'result', ...refTo(run, 'weak') });
  await page.getByText('Upgrade to use its reviews').waitFor();
  await page.getByRole('article', { name: 'correctness' }).waitFor();
});

test('the report shows triage, as text, with no means to change it', async () => {
  const { review, cli, path } = await shop();
  await review('weak', '--route', 'agent', '--accept', '--note', HOSTILE.replace('\0', ''));
  await cli(['report', 'latest', '--html', 'report.html']);
  const page = await openFile(path('report.html'));
  await button(page, 'Agent: 1 failure').click();
  await page.getByRole('option').click();
  const triage = page.getByRole('region', { name: 'Triage' });
  await textsOf(triage).toEqual([expect.stringContaining('agent hard_constraint_violation =1+1</script><img')]);
  expect(await triage.locator('button, select, textarea, img').count()).toBe(0);
  expect(await button(page, 'Review the judge').count()).toBe(0);
});

test('a forbidden entry that the agent broke reads as violated', async () => {
  const { root, run } = await shop();
  const { page } = await openLivePanel(root, { page: 'result', ...refTo(run, 'weak') });
  await page.getByRole('button', { name: 'Recommends a 65 W monitor forbidden violated' }).waitFor();
});
