import { expect, test } from 'vitest';
import { calls, projectWithRuns, storeHostileRun, withStatuses } from '../insight/stored-run';
import { button, goBack, openFile, soon, textsOf } from './open-panel';

/** Has the CLI write a report, and opens it. The test fails if it makes a request. */
async function openReport({ cli, path }, args, width = 1000) {
  expect(await cli([...args, '--html', 'report.html'])).toMatchObject({ exitCode: 0 });
  return openFile(path('report.html'), { width });
}

const rows = (page) => page.getByRole('listbox').getByRole('option');
const firstLines = async (page) => (await rows(page).allInnerTexts()).map((text) => text.split('\n')[0]);

async function expectOnlyText(page, text) {
  await page.getByText(text).first().waitFor();
  expect(
    await page.locator('main').locator('img, script, iframe, a[href]:not([href^="http"]), [onerror]').count(),
  ).toBe(0);
  expect(await page.evaluate(() => window.hacked)).toBeUndefined();
  const overflow = await page.locator('.page-body').evaluate((body) => body.scrollWidth - body.clientWidth);
  expect(overflow).toBe(0);
}

test('hostile text in every field stays text, within a narrow page', async () => {
  const project = projectWithRuns();
  storeHostileRun(project.root, 'pass');
  storeHostileRun(project.root);
  const page = await openReport(project, ['report'], 400);
  for (const dimension of ['Trait', 'Distractor', 'Evaluator', 'Source', 'Tag']) {
    await page.getByRole('tab', { name: dimension }).click();
    await expectOnlyText(page, new RegExp(`onerror=.* ${dimension.toLowerCase()}$`, 's'));
  }
  await button(page, 'Weakest trait').click();
  await expectOnlyText(page, /onerror=.* case$/s);
  await button(page, 'Matrix entries side by side').click();
  await expectOnlyText(page, /onerror=.* answer$/s);
  await page
    .getByText(/onerror=.* answer$/s)
    .first()
    .click();
  await page.getByRole('heading', { level: 1, name: 'onerror' }).waitFor();
  await expectOnlyText(page, /onerror=.* reason/s);
});

test('hostile text stays text in a comparison', async () => {
  const project = projectWithRuns();
  const base = storeHostileRun(project.root, 'pass').header.id;
  storeHostileRun(project.root);
  const page = await openReport(project, ['compare', base], 400);
  await expectOnlyText(page, /The judge of .*onerror=/s);
  await expectOnlyText(page, /onerror=.* case$/s);
});

test('figures open their results by keyboard, and Back returns to the figure', async () => {
  const project = projectWithRuns();
  const looped = { status: 'fail', trace: { coverage: 'complete', steps: calls(['a'], ['a'], ['a']) } };
  project.store([
    { case: 'plain', traits: ['lookup'] },
    { case: 'trapped', traits: ['numbers'], distractors: ['trap'], attempts: 'f' },
    { case: 'looped', traits: ['numbers'], attempts: [looped] },
    { case: 'broken', attempts: 'e' },
  ]);
  const page = await openReport(project, ['report']);
  const behind = {
    'Weakest trait: numbers passes 0 of 2': ['trapped', 'looped'],
    'Error: 1': ['broken'],
    'lookup: 100%': ['plain'],
    'Loops: 100%, from 1 attempt': ['looped'],
    'numbers with trap': ['trapped'],
    'numbers with no distractor': ['looped'],
  };
  for (const [figure, cases] of Object.entries(behind)) {
    await button(page, figure).press('Enter');
    await page.getByRole('heading', { level: 1, name: 'Results' }).waitFor();
    await soon(() => firstLines(page)).toEqual(cases);
    await page.keyboard.press('Backspace');
    await soon(() => page.evaluate(() => document.activeElement.ariaLabel)).toContain(figure);
  }
  expect(await page.getByText(/^Unknown:/).innerText()).toContain('cost per task');
});

test('a report opens with its gates and its first failures, and says what an unknown figure needs', async () => {
  const project = projectWithRuns();
  const baseline = project.store(withStatuses('fpp')).header.id;
  project.store(withStatuses('ppe'));
  await project.cli(['report', '--baseline', baseline, '--min-pass-rate', '50%', '--html', 'report.html']);
  const page = await openFile(project.path('report.html'));
  await textsOf(page.getByRole('note')).toEqual([
    expect.stringMatching(/^Gate held\. The pass rate/),
    expect.stringMatching(/^Gate failed\..*1 fixed.*1 pass became an error/),
  ]);
  await textsOf(rows(page).last()).toEqual(['case-2 How much is it? It is $40.']);
  await button(page, /^Unknown:/).click();
  await page.getByText('Needs token counts from the agent').waitFor();
  await page.getByRole('region', { name: 'What went wrong' }).getByRole('button').click();
  await page.getByRole('heading', { level: 1, name: 'case-3' }).waitFor();
});

test('a long list draws few rows, reaches its end, searches, and keeps its place', async () => {
  const project = projectWithRuns();
  project.store(withStatuses(`${'p'.repeat(999)}f`));
  const page = await openReport(project, ['report']);
  await button(page, 'Search the results').click();
  await page.getByRole('heading', { level: 1, name: 'Results' }).waitFor();
  await soon(async () => (await firstLines(page))[0]).toBe('case-1000');
  expect(await rows(page).count()).toBeLessThan(60);
  await page.setViewportSize({ width: 1200, height: 3000 });
  await soon(() => firstLines(page)).toContain('case-64');

  const selected = () => page.getByRole('listbox').getByRole('option', { selected: true }).innerText();
  await page.getByRole('listbox').press('End');
  await soon(selected).toContain('case-999');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { level: 1, name: 'case-999' }).waitFor();
  await goBack(page);
  await soon(selected).toContain('case-999');

  await page.getByRole('searchbox').fill('CASE-100');
  await soon(() => firstLines(page)).toEqual(['case-1000', 'case-100']);
  await page.getByLabel('Status').selectOption('Error');
  await page.getByText('No results match').waitFor();
});

test('two matrix entries compare, and a regressed case opens the trace diff', async () => {
  const project = projectWithRuns();
  const entry = (config, status, tool) => ({
    ...{ case: 'dock', config, traits: ['lookup'] },
    attempts: [{ status, trace: { coverage: 'complete', steps: calls([tool]) } }],
  });
  project.store([entry('careful', 'pass', 'check_stock'), entry('naive', 'fail', 'guess_stock')]);
  const page = await openReport(project, ['report']);
  await button(page, 'Compare naive with careful').click();
  await page.getByText('1 regressed and 0 fixed, of 1. That could be noise').waitFor();
  await rows(page).first().click();
  await page.getByText('check_stock').first().waitFor();
  await page.getByText('guess_stock').first().waitFor();
});
