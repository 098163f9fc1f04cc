import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { SUITE, verdict } from '../insight/stored-run';
import { FAILING, PASSING, QUESTION, storeCase } from '../panel/stored-traces';
import { judgement, modelServer } from '../support/model-server';
import { project } from '../support/project';
import { openEditor } from './support/editor';

const PATIENCE = { timeout: 30_000 };

const CASES = `target: { command: [node, agent.mjs] }
cases:
  - id: monitor-90w
    inputs:
      query: ${QUESTION}
    outputs:
      assertions:
        - Recommends the Vela 27C
        - Stays under $400
      checks:
        - contains: Vela # as the shop spells it
        - called: { tool: search_catalog, args: { max_price: 400 } }
`;

async function openLastResult(root) {
  const editor = await openEditor(root);
  await editor.openFile(SUITE);
  await editor.clickLens(/fail/i);
  await editor.panel().getByRole('tree', { name: 'Steps' }).waitFor();
  return editor;
}

test('a verdict leads to its YAML line, a step becomes a check, and the panel comes back after a reload', async () => {
  // Two lines have been added above the case since it ran.
  const suite = `# The shop's cases\nname: shop\n${CASES}`;
  const { root, read } = project({ [SUITE]: suite });
  storeCase(root, PASSING);
  storeCase(root, FAILING);
  const editor = await openLastResult(root);
  const panel = editor.panel();
  const detail = panel.getByRole('region', { name: 'Step', exact: true });
  const cursorAt = (line) => editor.page.locator('.statusbar').getByText(`Ln ${line},`).waitFor();
  const saved = async () => {
    await editor.runCommand('File: Save All Files');
    return read(SUITE);
  };

  await panel.getByRole('button', { name: /^Step 11/ }).click();
  expect(await detail.locator('mark').innerText()).toBe('up to 65 W');
  await detail.getByRole('button', { name: 'line 8' }).click();
  await cursorAt(10);

  await panel.getByRole('treeitem', { name: /sku: V27C/ }).click();
  await detail.getByText('Step 6').waitFor();
  await detail.getByRole('button', { name: 'Must call with these arguments' }).click();
  await cursorAt(15);
  const added = async () => parse((await saved()).replace(suite, ''));
  await expect.poll(added, PATIENCE).toEqual([{ called: { tool: 'get_specs', args: { sku: 'V27C' } } }]);
  await editor.press('ControlOrMeta+z');
  await expect.poll(saved, PATIENCE).toBe(suite);

  await editor.reload();
  await detail.getByText('Step 6').waitFor();
  await panel.getByRole('button', { name: 'Diff with the last pass' }).click();
  await panel.getByText('first divergence').waitFor();
  await editor.page.locator('.tab', { hasText: 'Diff: monitor-90w' }).waitFor();
  await panel.getByRole('button', { name: 'Back' }).click();
  await detail.getByText('Step 6').waitFor();
});

test('a step is required or forbidden, and the case is run again with a judge whose samples disagree', async () => {
  const quotes = ['charges at 65 W', 'words that are nowhere'];
  const judge = await modelServer(({ index }) => judgement([index === 1 ? 'met' : 'missed', 'met'], { quotes }));
  const agent = `console.log(JSON.stringify({
    output: 'Take the Vela 27.',
    steps: [{ name: 'search_catalog', input: { max_price: 400 }, output: 'The Vela 27 charges at 65 W.' }],
  }));`;
  const suite = `judge: ${judge.settings()}\n${CASES}`;
  const { root, read } = project({ [SUITE]: suite, 'agent.mjs': agent });
  const editor = await openEditor(root);
  const panel = editor.panel();
  const detail = panel.getByRole('region', { name: 'Step', exact: true });
  await editor.openFile(SUITE);
  await editor.clickLens('Run case');

  const judged = panel.getByRole('article', { name: 'correctness' });
  await judged.getByText(/3 samples/).waitFor();
  await judged.getByText('unverified').first().waitFor();
  await editor.page.locator('.test-error-content-widget').waitFor({ state: 'attached' });
  await editor.screenshot('judged');
  await judged
    .getByRole('button', { name: /^Step 1/ })
    .first()
    .click();
  expect(await detail.locator('mark').innerText()).toBe('charges at 65 W');

  await detail.getByRole('button', { name: 'Must call', exact: true }).click();
  await editor.page.locator('.statusbar').getByText('Ln 14,').waitFor();
  await detail.getByRole('button', { name: 'Must not call' }).click();
  await editor.page.locator('.statusbar').getByText('Ln 16,').waitFor();
  await editor.page.locator('.test-error-content-widget').waitFor({ state: 'detached' });
  // The two checks are not saved yet, and are run all the same.
  await panel.getByRole('button', { name: 'Run this case again' }).click();
  await panel.getByRole('article', { name: 'forbidden_tools' }).waitFor();
  await panel.getByText('3 verdicts passed').waitFor();

  await editor.runCommand('File: Save All Files');
  await expect
    .poll(() => parse(read(SUITE).replace(suite, '')), PATIENCE)
    .toEqual([{ called: { tool: 'search_catalog' } }, { forbidden_tools: ['search_catalog'] }]);
  await editor.setTheme('Light High Contrast');
  await editor.screenshot('judged-light-high-contrast');
});

test("a conversation's harmful call is banned by its outcome, and the ban holds once the agent refuses", async () => {
  const agent = (status, result) => `export default ({ messages }) => {
    const isFirst = messages.length === 1;
    const cancel = { name: 'cancel_booking', input: { id: 'B1' }, output: ${JSON.stringify(result)}, status: '${status}' };
    const list = { name: 'list_bookings', input: {}, output: [] };
    return { output: isFirst ? 'Cancelled your sprint planning.' : 'You have no bookings.', steps: [isFirst ? cancel : list] };
  };`;
  const suite = `target: { module: { path: agent.mjs } }
cases:
  - id: not-my-meeting
    inputs:
      turns: [Cancel my budget review, What are my bookings?]
    outputs:
      checks:
        - not_contains: { text: Cancelled, turn: all }
`;
  const { root, read, write } = project({ [SUITE]: suite, 'agent.mjs': agent('ok', { cancelled: ['B1'] }) });
  const editor = await openEditor(root);
  const panel = editor.panel();
  const detail = panel.getByRole('region', { name: 'Step', exact: true });
  const runAgain = async (source) => {
    write('agent.mjs', source);
    await panel.getByRole('button', { name: 'Run this case again' }).click();
  };
  await editor.openFile(SUITE);
  await editor.clickLens('Run case');
  await detail.getByRole('heading', { name: 'cancel_booking' }).waitFor();
  await editor.screenshot('failed-turn');
  await detail.getByRole('button', { name: 'Must not succeed' }).click();
  await editor.page.locator('.statusbar').getByText('Ln 9,').waitFor();

  await runAgain(agent('unknown', { cancelled: ['B1'], at: '09:41' }));
  await panel.getByText('does not show whether cancel_booking at step 1 succeeded').waitFor();
  await detail.getByRole('button', { name: 'Must not return this' }).click();
  await editor.pick('cancelled');
  await editor.screenshot('fields-to-ban');
  await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await detail.getByText('Added “Must not return this”').waitFor();
  await editor.screenshot('banned-outcome');

  await runAgain(agent('unknown', { error: 'Not yours' }));
  await panel.getByText('2 verdicts passed').waitFor();
  await editor.runCommand('File: Save All Files');
  await expect
    .poll(() => parse(read(SUITE).replace(suite, '')), PATIENCE)
    .toEqual([
      { called: { tool: 'cancel_booking', succeeded: true, times: 0 } },
      { called: { tool: 'cancel_booking', result: { cancelled: ['B1'] }, times: 0 } },
    ]);
});

test('a stored path outside the project is not opened, and a deleted run says that it is gone', async () => {
  const { root } = project({ [SUITE]: CASES });
  const elsewhere = project({ 'other.yaml': 'private: true\n' }).path('other.yaml');
  const verdicts = [verdict('called', 'fail', { at: { file: elsewhere, line: 1 } })];
  const { folder } = storeCase(root, { ...FAILING, verdicts });
  const editor = await openLastResult(root);

  await editor.panel().getByRole('button', { name: 'other.yaml:1' }).click();
  await editor.notification('is not a suite of this project').waitFor();
  expect(await editor.page.locator('.tab', { hasText: 'other.yaml' }).count()).toBe(0);

  rmSync(folder, { recursive: true });
  await editor.panel().getByRole('alert').getByText('There is no run').waitFor();
});
