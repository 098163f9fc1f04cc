import { expect, test } from 'vitest';
import { Store } from '../../core/store/store';
import { project } from '../support/project';
import { openEditor } from './support/editor';
import { chooseFromMenu, expectRows, PATIENCE, testRow, textAfter, unfold } from './views';

/** The last 150 fail, which is more than get a message. */
const caseOf = (_, index) => `  - id: case-${index + 1}
    inputs: { query: number }
    outputs:
      checks:
        - contains: ${index < 850 ? 'number' : 'nothing'}
`;

test('a suite of 1,000 cases is listed in groups, runs whole or by group, and outlasts a reload', async () => {
  const large = project({
    'agent.mjs': 'export default ({ inputs }) => inputs.query;',
    'large.cases.yaml': `target:\n  module: { path: agent.mjs }\ncases:\n${Array.from({ length: 1000 }, caseOf).join('')}`,
  });
  const store = new Store(large.root);
  const editor = await openEditor(large.root);
  const { page } = editor;
  async function expectResults() {
    await page.locator('.result-summary', { hasText: '850/1000' }).waitFor();
    await unfold(page, 'large.cases.yaml');
    await expectRows(page, 'large.cases.yaml (Failed)', '  Cases 701 to 800 (Passed)', '  Cases 901 to 1,000 (Failed)');
  }

  await editor.runCommand('View: Show Testing');
  await testRow(page, 'large.cases.yaml').click();
  await chooseFromMenu(testRow(page, 'Cases 801 to 900'), 'Run Test');
  await page.locator('.result-summary', { hasText: '50/100' }).waitFor();
  await expectRows(page, '  Cases 701 to 800 (Not yet run)', '  Cases 801 to 900 (Failed)');

  await editor.runCommand('Casetrace: Run suite');
  await expectResults();
  expect(store.info('latest').summary).toMatchObject({ total: 1000, pass: 850, fail: 150 });
  await editor.screenshot('many-cases');

  await editor.reload();
  await editor.runCommand('View: Show Testing');
  await expectResults();
  await editor.openFile('large.cases.yaml');
  await editor.goTo(3 + 1000 * 5);
  const last = page.locator('.view-line', { hasText: 'id: case-1000' });
  await expect.poll(() => textAfter(last), PATIENCE).toMatch(/✗/);
  await page
    .locator('.codelens-decoration a', { hasText: 'Last run: fail' })
    .filter({ visible: true })
    .first()
    .waitFor();

  // An edit to the target outdates every result, and undoing it brings them all back.
  await editor.goTo(2, 'module: { path: agent'.length + 3);
  await editor.type('s');
  await expectRows(page, 'large.cases.yaml · 1,000 edited (Failed)');
  await editor.press('Backspace');
  await expectResults();

  // A new case moves no other to another group, where it would lose its result.
  await editor.goTo(4);
  await editor.press('Enter');
  await editor.press('ArrowUp');
  await editor.type('  - id: added');
  await expectRows(page, '  Cases 1 to 101 · 1 not run (Passed)', '  Cases 902 to 1,001 (Failed)');
});
