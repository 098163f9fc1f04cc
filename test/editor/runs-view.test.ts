import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Store } from '../../core/store/store';
import { projectWithRuns, SUITE as STORED_SUITE, withStatuses } from '../insight/stored-run';
import { project } from '../support/project';
import { callsIn, SHOP_AGENT, SHOP_TARGET } from '../support/shop-agent';
import { openEditor } from './support/editor';
import { chooseFromMenu, PATIENCE, runRows } from './views';

const LURE = '[click](command:workbench.action.reloadWindow) $(zap)';
const SUITE = `name: shop
cases:
  - { id: price, inputs: { query: "${LURE}" }, outputs: { checks: [{ contains: asked }] } }
  - { id: stock, inputs: { query: stock }, outputs: { checks: [{ contains: in stock }] } }
  - { id: slow, inputs: { query: wait }, outputs: { checks: [{ contains: wait }] } }
`;
const call = { id: '1', type: 'function', function: { name: 'find_parcel', arguments: '{"number":7}' } };
const CHAT = JSON.stringify([
  { role: 'user', content: 'Where is my parcel?' },
  { role: 'assistant', tool_calls: [call] },
  { role: 'tool', tool_call_id: '1', content: 'Leeds' },
  { role: 'assistant', content: 'It is in Leeds.' },
]);
const FILES = { 'agent.mjs': SHOP_AGENT, 'casetrace.yaml': SHOP_TARGET, 'shop.cases.yaml': SUITE, 'chat.json': CHAT };

async function openAsTrace(editor, name) {
  await editor.runCommand('View: Show Explorer');
  // Rows move while the explorer catches up with the files that runs have made.
  await editor.page.getByRole('treeitem', { name: 'calls.log' }).waitFor();
  await chooseFromMenu(editor.page.getByRole('treeitem', { name }), 'Open as trace');
}

test('the Runs view lists, resumes, compares, deletes and prunes', async () => {
  const shop = project({ ...FILES, 'notes.json': '{ "milk": 2 }' });
  const store = new Store(shop.root);
  const editor = await openEditor(shop.root);
  const { page } = editor;
  const confirm = () => page.locator('.monaco-dialog-box').getByRole('button', { name: 'Delete' }).click();
  await editor.runCommand('View: Show Casetrace');
  await page.getByText('No runs yet').waitFor();
  await editor.screenshot('runs-1-empty');

  await page.getByRole('button', { name: 'Run suite' }).click();
  await page.locator('.statusbar').getByText('2 of 3').waitFor();
  expect(await editor.notification('2 of 3').isVisible()).toBe(false);
  await page.locator('.editor-actions').getByRole('button', { name: 'Cancel running' }).first().click();
  await runRows(page, 'cancelled').waitFor();
  await editor.screenshot('runs-2-cancelled');
  shop.write('go', '');
  await chooseFromMenu(runRows(page, 'cancelled'), 'Resume run');
  await runRows(page, '1 failed, 2 passed').waitFor();
  expect(callsIn(shop.root)).toEqual(['price', 'slow', 'slow', 'stock']);

  // Failures come first, and text from a case or an agent stays text.
  await runRows(page, '1 failed').locator('.monaco-tl-twistie').click();
  await expect
    .poll(() => runRows(page).locator('.label-name').allInnerTexts(), PATIENCE)
    .toEqual(['shop', 'stock', 'price', 'slow']);
  expect((await runRows(page, 'price').innerText()).replaceAll('\u200b', '')).toContain(LURE);
  await runRows(page, 'stock').click();
  await editor.panel().getByText('You asked stock').first().waitFor();
  await editor.screenshot('runs-3-result');

  shop.write('shop.cases.yaml', SUITE.replace('query: stock', 'query: in stock'));
  await shop.cli(['run']);
  await chooseFromMenu(runRows(page, '3 passed'), 'Compare runs');
  await editor.pick('1 failed');
  await editor
    .panel()
    .getByText(/edited/i)
    .first()
    .waitFor();
  await editor.screenshot('runs-4-comparison');

  await openAsTrace(editor, 'notes.json');
  await editor.notification('notes.json').waitFor();
  await openAsTrace(editor, 'chat.json');
  await editor.panel().getByText('find_parcel').first().waitFor();
  await editor.runCommand('View: Show Casetrace');
  await runRows(page, '1 trace').waitFor();
  await editor.screenshot('runs-5-import');

  const [, kept] = store.runIds();
  await chooseFromMenu(runRows(page, '1 trace'), 'Delete run');
  await confirm();
  await runRows(page, '1 trace').waitFor({ state: 'detached' });
  await editor.runCommand('Casetrace: Prune old runs');
  await page.getByText('Keep how many').waitFor();
  await editor.answer('1');
  await confirm();
  await expect.poll(() => store.runIds(), PATIENCE).toEqual([kept]);

  // What a broken agent printed cannot make a link in a notification.
  shop.write('agent.mjs', `console.error(${JSON.stringify(LURE)}); process.exit(1);`);
  await editor.runCommand('Casetrace: Check target and judge');
  await editor.notification('click').waitFor();
  expect(await editor.notification('click').locator('.notification-list-item-message a').count()).toBe(0);
  await editor.screenshot('runs-6-doctor');
});

test('in an untrusted workspace, editing and viewing work and nothing is executed', async () => {
  const shop = project({ ...FILES, go: '' });
  await shop.cli(['run']);
  const before = { calls: callsIn(shop.root), runs: new Store(shop.root).runIds() };
  const editor = await openEditor(shop.root, { trusted: false });
  const { page } = editor;
  async function expectRefusal(action) {
    await action();
    await editor.notification('until you trust this workspace').waitFor();
    await editor.screenshot('untrusted-1-refusal');
    await editor.runCommand('Notifications: Clear All Notifications');
    await editor.notification('until you trust this workspace').waitFor({ state: 'detached' });
  }

  await editor.openFile('shop.cases.yaml');
  await expectRefusal(() => editor.clickLens('Run case'));
  for (const title of ['Run suite', 'Re-grade stored traces', 'Check target and judge', 'Set up judge']) {
    await expectRefusal(() => editor.runCommand(`Casetrace: ${title}`));
  }
  await editor.runCommand('View: Show Casetrace');
  await expectRefusal(() => chooseFromMenu(runRows(page, '1 failed'), 'Re-grade run'));
  // The editor asks for trust by itself before it runs tests.
  await editor.runCommand('Test: Run All Tests');
  await page.locator('.monaco-dialog-box', { hasText: 'trust' }).getByRole('button', { name: 'Cancel' }).click();
  expect({ calls: callsIn(shop.root), runs: new Store(shop.root).runIds() }).toEqual(before);

  await runRows(page, '1 failed').click();
  await editor.panel().getByText('stock').first().waitFor();
  await openAsTrace(editor, 'chat.json');
  await editor.panel().getByText('find_parcel').first().waitFor();
  await editor.screenshot('untrusted-2-viewing');
});

test('a base is graded again for a comparison, and stays behind the newer run though it is stored last', async () => {
  const shop = project({ ...FILES, go: '' });
  await shop.cli(['run']);
  shop.write('agent.mjs', SHOP_AGENT.replace('You asked', 'It is in stock. You asked'));
  shop.write('shop.cases.yaml', SUITE.replace('contains: in stock', 'contains: is in stock'));
  await shop.cli(['run']);
  const editor = await openEditor(shop.root);
  await editor.runCommand('View: Show Casetrace');
  const proof = editor.panel().getByText('0 regressed and 1 fixed');
  await chooseFromMenu(runRows(editor.page, '1 failed'), 'Compare runs');
  await editor.pick('3 passed');
  await editor.panel().getByText('Re-grade the base and compare').click();
  await proof.waitFor();
  await expect
    .poll(() => runRows(editor.page).allInnerTexts(), PATIENCE)
    .toEqual(['3 passed', 're-graded', '1 failed'].map((text) => expect.stringContaining(text)));
  await editor.screenshot('runs-7-regraded-base');

  await runRows(editor.page, '3 passed').click();
  await proof.waitFor({ state: 'hidden' });
  await chooseFromMenu(runRows(editor.page, 're-graded'), 'Compare runs');
  await editor.pick('3 passed');
  await proof.waitFor();
});

/** Chooses from the row's menu before the window can answer the refresh that `change` sets off in the extension host. */
async function chooseDuring(row, title, change) {
  await row.click({ button: 'right' });
  const item = row.page().getByRole('menuitem', { name: title });
  await item.hover();
  await sleep(300);
  const choosing = item.evaluate((element) => {
    for (const start = Date.now(); Date.now() < start + 3000;);
    element.dispatchEvent(new MouseEvent('mouseup', { bubbles: true }));
  });
  await sleep(500);
  change();
  await choosing;
}

test("a row's menu outlives a refresh, and a large run unfolds a page at a time", async () => {
  const { root, store } = projectWithRuns({ [STORED_SUITE]: 'cases: []\n' });
  const large = store(withStatuses(`${'p'.repeat(201)}f`));
  const { suites } = large.header;
  const underWay = new Store(root).create({ kind: 'run', tags: [], suites });
  const editor = await openEditor(root);
  const { page } = editor;
  const dialog = page.locator('.monaco-dialog-box', { hasText: `Delete run ${large.header.id}?` });
  const row = runRows(page, '1 failed, 201 passed');
  await editor.runCommand('View: Show Casetrace');
  await runRows(page, 'running').waitFor();

  await chooseDuring(row, 'Delete run', () => underWay.end('cancelled', large.summary));
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await runRows(page, 'cancelled').waitFor();

  // A new run needs the whole list drawn again, and in that instant the editor knows no row.
  await chooseDuring(row.last(), 'Delete run', () => store([{ case: 'alone' }]));
  await page.getByText('Delete which run?').waitFor();
  await editor.screenshot('runs-8-asked');
  await editor.pick(large.header.id);
  await dialog.getByRole('button', { name: 'Cancel' }).click();

  await row.last().locator('.monaco-tl-twistie').click();
  await expect
    .poll(async () => (await runRows(page).locator('.label-name').allInnerTexts()).slice(0, 5), PATIENCE)
    .toEqual(['alone', 'shop', 'shop', 'case-202', 'case-1']);
  await editor.press('End');
  await runRows(page, '2 more results').click();
  await expect.poll(() => editor.press('End').then(() => runRows(page, 'case-201').count()), PATIENCE).toBe(1);
});
