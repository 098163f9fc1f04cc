import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { calls, HOSTILE, projectWithRuns, verdict } from '../insight/stored-run';
import { TRACES } from '../loop/conversations';
import { agent, COMMAND } from '../run/agents';
import { project } from '../support/project';
import { button, goBack, openFile, textsOf } from './open-panel';

const list = (page) => page.getByRole('listbox', { name: 'Conversations' });
const rows = (page) => list(page).getByRole('option');
const questions = (page) => textsOf(rows(page).locator('.clip').and(page.locator('div:first-child > .codicon + *')));

async function openProduction({ cli, path, run = 'latest' }, options) {
  expect(await cli(['report', run, '--html', 'report.html'])).toMatchObject({ exitCode: 0 });
  const page = await openFile(path('report.html'), options);
  await button(page, 'Production').click();
  await list(page).waitFor();
  return page;
}

async function hotel() {
  const cases = Array.from({ length: 20 }, (_, index) => ({ id: `room-${index}`, inputs: { query: 'A room' } }));
  const checks = [{ contains: 'Harbour' }, { no_retry_storm: true }];
  const folder = project({
    'traces.jsonl': TRACES,
    'agent.mjs': agent('return { output: "Harbour House", steps: [] }'),
    'hotel.cases.yaml': stringify({ target: COMMAND, handoff_tools: ['transfer'], checks, cases }),
  });
  await folder.cli(['import', 'traces.jsonl']);
  return folder;
}

test('each figure of a report opens the conversations that it counts, drift included', async () => {
  const folder = await hotel();
  const { run } = await folder.json(['grade']);
  await folder.cli(['run']);
  const page = await openProduction({ ...folder, run });
  const behind = {
    '1 rated up': ['Find a room in Lisbon'],
    'Thumbs down: 50%, 1 of 2': ['Book room 7 for Friday'],
    'Hand-off: 16.7%, 1 of 6': ['I want a refund'],
    'Rephrased: 16.7%': ['Is breakfast included in the rate?'],
    'Error: 0%': [],
    'book_room: 3 of 3 calls failed, 100% of all failures': ['Book room 7 for Friday'],
    'no_retry_storm in production: 83.3% of 6 passed': ['Book room 7 for Friday'],
  };
  await textsOf(page.getByRole('table', { name: 'Drift by evaluator' }).locator('tbody tr')).toEqual([
    'contains 100% of 20 33.3% of 6 worse',
    'no_retry_storm 100% of 20 83.3% of 6 could be noise',
  ]);
  for (const [figure, expected] of Object.entries(behind)) {
    await button(page, figure).click();
    await page.getByText(new RegExp(`^${expected.length} conversations?$`)).waitFor();
    await questions(page).toEqual(expected);
    await goBack(page);
  }
  expect(await button(page, 'Grade with a suite').count()).toBe(0);
});

test('an ungraded import says what is unknown, and the keyboard goes from a figure to a trace and back', async () => {
  const page = await openProduction(await hotel());
  await page.getByText('Unknown: low score, hand-off').waitFor();
  await page.getByText('Grade these conversations with a suite').waitFor();
  await textsOf(rows(page).first()).toEqual([
    'Book room 7 for Friday Thumbs down Loop Failed tool Booked, at 999 a night.',
  ]);

  await button(page, 'Loop: ').press('Enter');
  await list(page).and(page.locator(':focus')).waitFor();
  await page.keyboard.press('Enter');
  await page.getByText('Nothing was booked').waitFor();
  await page.getByRole('tab', { name: 'Details' }).click();
  await page.getByText('mobile').waitFor();
  await page.keyboard.press('Backspace');
  await list(page).and(page.locator(':focus')).waitFor();
  await button(page, 'Remove the filter "Loop"').press('Enter');
  await page.getByText('6 conversations').waitFor();
  await page.keyboard.press('/');
  await page.keyboard.type('colleague');
  await questions(page).toEqual(['I want a refund']);
  await goBack(page);
  await button(page, 'Loop: ').and(page.locator(':focus')).waitFor();
});

test('a long list is drawn in part, and its last row opens the right attempt', async () => {
  const folder = projectWithRuns();
  const results = Array.from({ length: 1500 }, (_, index) => ({
    question: `Question ${index}`,
    attempts: [{ trace: { output: 'First' } }, { trace: { output: `Second of ${index}` } }],
  }));
  folder.store(results, { header: { imported: true } });
  const page = await openProduction(folder);
  expect(await rows(page).count()).toBeLessThan(60);
  await list(page).press('End');
  await rows(page).getByText('Second of 1499').waitFor();
  await list(page).press('Enter');
  await page.getByRole('region', { name: 'Question and answer' }).getByText('Second of 1499').waitFor();
});

test('hostile text stays text, within a narrow page', async () => {
  const folder = projectWithRuns();
  const trace = {
    output: HOSTILE,
    coverage: 'complete',
    steps: calls([HOSTILE, {}, 'error'], ['__proto__', {}, 'error']),
  };
  const results = [{ question: HOSTILE, attempts: [{ trace, verdicts: [verdict(HOSTILE, 'fail')] }] }];
  const [{ file }] = folder.store(results).header.suites;
  folder.store(results, { header: { imported: true, graded_by: file }, suite: { name: HOSTILE } });
  const page = await openProduction(folder, { width: 380 });
  await page.getByRole('table', { name: 'Drift by evaluator' }).getByText('onerror').waitFor();
  await button(page, '__proto__: 1 of 1 call failed').waitFor();
  expect(await page.locator('main').locator('img, script, [onerror]').count()).toBe(0);
  expect(await page.locator('.page-body').evaluate((body) => body.scrollWidth - body.clientWidth)).toBe(0);
});
