import { expect, test } from 'vitest';
import { project } from '../support/project';
import { openEditor } from './support/editor';

const NAME = 'shop.cases.yaml';
const FIRST = `cases:
  - id: shop-001
    inputs:
      query: Which monitor charges at 90 W?
    outputs:
      assertions:
        - Recommends the Vela OR the Orin
        - If asked for a price, gives it
        - Bonus: mentions the stand # not required
`;

const offer = ({ page }, label) =>
  page.locator('.suggest-widget.visible .monaco-list-row', { has: page.getByText(label, { exact: true }) });

test('a whole case can be written with completions and Enter, and is indented as YAML needs', async () => {
  const { root, read } = project({ [NAME]: FIRST, 'casetrace.yaml': 'tools: { find_product: {} }\n' });
  const editor = await openEditor(root);
  const accept = (label) => offer(editor, label).click();
  await editor.openFile(NAME);
  await editor.page.locator('.codelens-decoration', { hasText: 'Run case' }).waitFor();

  await editor.press('ControlOrMeta+End');
  await editor.type('  - new');
  await accept('new case with assertions');
  // The new case's lens moves the lines below it when it comes.
  await editor.page.locator('.codelens-decoration', { hasText: 'Run case' }).nth(1).waitFor();
  await editor.press('Escape');
  await editor.goTo(15, 200);
  await editor.press('Enter');
  await editor.press('Shift+Tab');
  await editor.type('chec');
  await accept('checks');
  await offer(editor, 'not_contains').waitFor();
  await editor.screenshot('completion of checks');
  await accept('not_contains');
  await editor.type('65 W');
  await editor.press('Escape');
  await editor.press('Enter');
  await editor.type('- calle');
  await accept('called');
  await offer(editor, 'find_product').waitFor();
  await editor.screenshot('completion of tools');
  await accept('find_product');

  await editor.runCommand('File: Save All Files');
  await expect.poll(() => read(NAME), { timeout: 30_000 }).toBe(`${FIRST}  - id: shop-002
    inputs:
      query: What the user asks
    outputs:
      assertions:
        - What a good answer does
      checks:
        - not_contains: 65 W
        - called: { tool: find_product }
    metadata:
      traits: [spec_lookup]
      goal: Why this case exists`);
});

test('a key that is typed straight after its indentation is completed', async () => {
  const editor = await openEditor(project({ [NAME]: FIRST }).root);
  await editor.openFile(NAME);
  await editor.page.locator('.codelens-decoration', { hasText: 'Run case' }).waitFor();
  await editor.press('ControlOrMeta+End');
  // The word has to beat the answer to the last space, which it does only now and then.
  for (let round = 0; round < 10; round++) {
    await editor.type('      chec');
    await offer(editor, 'checks').waitFor();
    for (const key of ['Escape', 'Shift+Home', 'Shift+Home', 'Delete']) await editor.press(key);
  }
});

test('Enter straight after a word leaves no list open for the next Enter to take', async () => {
  const editor = await openEditor(project({ [NAME]: `${FIRST}    metadata:\n      goal: Why` }).root);
  await editor.openFile(NAME);
  await editor.page.locator('.codelens-decoration', { hasText: 'Run case' }).waitFor();
  await editor.press('ControlOrMeta+End');
  // Enter has to fall between the answer to the space and the request that follows it, so each pause is tried.
  for (let pause = 10; pause < 60; pause += 2) {
    await editor.type(' so');
    await editor.page.waitForTimeout(pause);
    await editor.press('Enter');
    await editor.page.waitForTimeout(350);
    expect(await editor.page.locator('.suggest-widget.visible').count()).toBe(0);
    for (const key of ['Shift+Home', 'Backspace', 'Backspace']) await editor.press(key);
  }
});

test('"- new" after a blank line starts a case, at whatever indent Enter left', async () => {
  const { root, read } = project({ [NAME]: FIRST });
  const editor = await openEditor(root);
  await editor.openFile(NAME);
  await editor.page.locator('.codelens-decoration', { hasText: 'Run case' }).waitFor();
  await editor.press('ControlOrMeta+End');
  await editor.press('Enter');
  await editor.type('        - new');
  await offer(editor, 'new case').waitFor();
  await editor.screenshot('a new case from a deep indent');
  await offer(editor, 'new case').click();
  await editor.runCommand('File: Save All Files');
  await expect
    .poll(() => read(NAME), { timeout: 30_000 })
    .toContain(`${FIRST}\n  - id: shop-002\n    inputs:\n      query: What the user asks\n`);
});
