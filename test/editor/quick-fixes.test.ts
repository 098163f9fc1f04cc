import { expect, test } from 'vitest';
import { project } from '../support/project';
import { openEditor } from './support/editor';

const NAME = 'shop.cases.yaml';
const SUITE = `cases:
  - id: shop-001
    inputs: { query: Where is my order? }
    outputs:
      checks:
        - allowed_tools: [find_order] # read only
    metadata:
      traits: [tracking]
      distractors: [two_orders]
`;
const AGENT = `export default () => ({ output: 'Sent', steps: ['find_order', 'track'].map((name) => ({ kind: 'tool', name })) });`;
const DEFAULTS = 'target: { module: { path: agent.mjs } }\n';

async function applyFix(editor, line, title) {
  await editor.goTo(line, 22);
  await editor.press('ControlOrMeta+.');
  const row = editor.page.locator('.action-widget .monaco-list-row', {
    has: editor.page.getByText(title, { exact: true }),
  });
  await row.waitFor();
  await editor.screenshot(`quick fix ${title}`);
  // The menu ignores the mouse until it has moved.
  await row.hover({ force: true });
  await row.click({ force: true });
}

test('quick fixes allow a tool, and declare a name with its meaning ready to be typed over', async () => {
  const { root, read, write, cli } = project({
    'agent.mjs': AGENT,
    'casetrace.yaml': DEFAULTS,
    [NAME]: SUITE.split('    metadata')[0],
  });
  await cli(['run']);
  write(NAME, SUITE);
  const editor = await openEditor(root);
  const typeOverSelection = async (text) => {
    await editor.page.locator('.statusbar-item', { hasText: '(13 selected)' }).waitFor();
    await editor.screenshot(`selected for ${text}`);
    await editor.type(text);
  };
  await editor.openFile(NAME);
  await editor.page.locator('.codelens-decoration', { hasText: 'Last run: fail' }).waitFor();

  await applyFix(editor, 6, 'Allow "track" in this case');
  await applyFix(editor, 8, 'Declare the trait "tracking"');
  await typeOverSelection('Finds a parcel');
  await applyFix(editor, 11, 'Declare the distractor "two_orders" in casetrace.yaml');
  await typeOverSelection('Two are open');

  await editor.runCommand('File: Save All Files');
  await expect
    .poll(() => [read(NAME), read('casetrace.yaml')], { timeout: 30_000 })
    .toEqual([
      `traits:\n  tracking: Finds a parcel\n${SUITE.replace('[find_order]', '[find_order, track]')}`,
      `${DEFAULTS}distractors:\n  two_orders: Two are open\n`,
    ]);
});
