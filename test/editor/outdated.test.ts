import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Store } from '../../core/store/store';
import { project } from '../support/project';
import { callsIn, SHOP_AGENT, SHOP_TARGET } from '../support/shop-agent';
import { openEditor } from './support/editor';
import { expectRows, lineOf, PATIENCE, textAfter, unfold } from './views';

const caseOf = (id, expected = id) => `- id: ${id}
  inputs:
    query: ${id}
  outputs:
    checks:
      - contains: ${expected}
  metadata:
    goal: Answers
`;

test('a tick is given only for what is written now, and a suite says what its icon leaves out', async () => {
  const suite = ['price', 'stock', 'hours', 'returns'].map((id) => caseOf(id)).join('');
  const shop = project({ 'agent.mjs': SHOP_AGENT, 'casetrace.yaml': SHOP_TARGET, 'shop.cases.yaml': suite });
  await shop.cli(['run', '--case', 'price', '--case', 'stock', '--case', 'hours']);
  shop.write('shop.cases.yaml', suite.replace('contains: price', 'contains: dollars').replaceAll('Answers', 'Replies'));
  const editor = await openEditor(shop.root);
  const { page } = editor;
  await editor.runCommand('View: Show Testing');
  await expectRows(page, 'shop.cases.yaml · 1 not run, 1 edited (Passed)');
  await unfold(page, 'shop.cases.yaml');
  await expectRows(page, '  price · edited (Not yet run)', '  stock (Passed)', '  returns (Not yet run)');

  await editor.openFile('shop.cases.yaml');
  await editor.goTo(lineOf(suite, 'query: stock'), 100);
  await editor.type('s');
  await expectRows(page, '  stock · edited · stocks (Skipped, outdated)', '  hours (Passed)');
  const ticks = () => page.locator('.testing-run-glyph.codicon-testing-passed-icon').count();
  await expect.poll(ticks, PATIENCE).toBe(1);
  await editor.screenshot('outdated-1-edited');
  await editor.press('Backspace');
  await expectRows(page, '  stock (Passed)');
  await expect.poll(ticks, PATIENCE).toBe(2);
  await editor.type('s');
  await expectRows(page, '  stock · edited · stocks (Skipped, outdated)');

  await editor.runCommand('Test: Run All Tests');
  await expectRows(page, 'shop.cases.yaml (Failed)', '  price (Failed)', '  stock · stocks (Passed)');

  await editor.openFile('casetrace.yaml');
  await editor.goTo(3);
  await editor.type('checks: [{ contains: asked }]');
  await expectRows(page, 'shop.cases.yaml · 4 edited (Failed)', '  price · edited (Failed, outdated)');
  await editor.runCommand('File: Revert File');
  await expectRows(page, 'shop.cases.yaml (Failed)', '  price (Failed)', '  hours (Passed)');

  const store = new Store(shop.root);
  for (const id of store.runIds()) store.delete(id);
  await expectRows(page, 'shop.cases.yaml (Skipped)', '  hours (Skipped)');
});

test('an edit takes the badges away, and the last run can still be repeated', async () => {
  const suite = caseOf('price', 'dollars') + caseOf('stock') + caseOf('hours');
  const shop = project({ 'agent.mjs': SHOP_AGENT, 'casetrace.yaml': SHOP_TARGET, 'shop.cases.yaml': suite });
  await shop.cli(['run']);
  const editor = await openEditor(shop.root);
  const { page } = editor;
  const badge = page.locator('.test-error-content-widget');
  const summary = (counts) => page.locator('.result-summary', { hasText: counts }).waitFor();
  await editor.openFile('shop.cases.yaml');
  await editor.runCommand('View: Show Testing');
  await badge.waitFor();

  async function editAndExpect(counts) {
    await editor.goTo(lineOf(suite, 'goal:'), 100);
    await editor.type('!');
    await badge.waitFor({ state: 'detached' });
    await expect.poll(() => textAfter(page.locator('.view-line', { hasText: 'dollars' })), PATIENCE).toMatch(/✗/);
    await summary(counts);
    rmSync(shop.path('calls.log'));
  }

  await editAndExpect('2/3');
  await editor.runCommand('Test: Rerun Last Run');
  await expect.poll(() => callsIn(shop.root), PATIENCE).toEqual(['hours', 'price', 'stock']);
  await badge.waitFor();
  await page.locator('.result-summary .codicon-testing-failed-icon').waitFor();

  await editAndExpect('2/3');
  await editor.screenshot('outdated-2-badges-gone');
  await editor.runCommand('Test: Rerun Failed Tests from Last Run');
  await summary('0/1');
  await expect.poll(() => callsIn(shop.root), PATIENCE).toEqual(['price']);
});

test('a pass by majority gets no tick once every repeat must pass', async () => {
  const settings = (rule) => `target: { module: { path: agent.mjs } }\nrepeats: 3\npass_if: ${rule}\n`;
  const shop = project({
    'agent.mjs': "export default ({ attempt }) => (attempt === 2 ? 'no' : 'price');",
    'casetrace.yaml': settings('majority'),
    'shop.cases.yaml': caseOf('price'),
  });
  expect((await shop.cli(['run'])).exitCode).toBe(0);
  shop.write('casetrace.yaml', settings('all'));
  const editor = await openEditor(shop.root);
  await editor.runCommand('View: Show Testing');
  await unfold(editor.page, 'shop.cases.yaml');
  await expectRows(editor.page, '  price · edited (Not yet run)');
  await editor.screenshot('outdated-pass-if');
});
