import { expect, test } from 'vitest';
import { project } from '../support/project';
import { openEditor } from './support/editor';

test('from an empty folder, the walkthrough leads to a first verdict', async () => {
  const { root, read } = project({ 'evals/starter-agent.mjs': 'mine' });
  const editor = await openEditor(root);
  await editor.runCommand('View: Show Casetrace');
  const buttons = editor.page.locator('.sidebar .welcome-view-content .monaco-button');
  await expect.poll(() => buttons.allInnerTexts(), { timeout: 30_000 }).toEqual(['Create suite']);
  await editor.runCommand('Casetrace: Get started');
  const create = editor.page.locator('.gettingStartedContainer').getByRole('button', { name: 'Create suite' }).last();
  await create.waitFor();
  await editor.panel().getByText('starter-agent.mjs').waitFor();
  await editor.screenshot('walkthrough');
  expect(await editor.page.locator('.tab').allInnerTexts()).toEqual([expect.stringMatching(/Welcome|Casetrace/)]);

  await create.click();
  await editor.pick('JavaScript');
  await editor.page.getByText('Name the suite.').first().waitFor();
  await editor.answer('starter');
  await editor.page.getByText('already exists. Choose another name.').first().waitFor();
  await editor.answer('shop');
  await editor.clickLens('Run case', { above: 'id: order-status' });
  await editor.panel().getByText('Order 1001 is shipped.').first().waitFor();
  await editor.screenshot('first-verdict');
  expect(read('evals/starter-agent.mjs')).toBe('mine');

  await editor.runCommand('Casetrace: Get started');
  const ticks = editor.page.locator('.getting-started-step .complete');
  await expect.poll(() => ticks.count(), { timeout: 30_000 }).toBe(2);
});

test("the editor's coding agent is offered the MCP server, which starts", async () => {
  const editor = await openEditor(project({ 'a.cases.yaml': 'cases: []' }).root, {
    settings: { 'chat.disableAIFeatures': false },
  });
  await editor.runCommand('MCP: List Servers');
  await editor.pick('Casetrace');
  await editor.pick('Start Server');
  await editor.runCommand('MCP: List Servers');
  await editor.pick('Casetrace');
  await editor.pick('Show Output');
  await editor.page.getByText(/Discovered\s6\stools/).waitFor();
});
