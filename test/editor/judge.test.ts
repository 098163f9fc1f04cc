import { readFileSync } from 'node:fs';
import { globbySync } from 'globby';
import { expect, test } from 'vitest';
import { Store } from '../../core/store/store';
import { judgeAll, modelServer } from '../support/model-server';
import { project } from '../support/project';
import { SHOP_AGENT, SHOP_TARGET } from '../support/shop-agent';
import { openEditor, runHostTests } from './support/editor';
import { PATIENCE, textAfter } from './views';

const KEY = 'sk-test-0123456789';
const caseOf = (id) => `- id: ${id}
  inputs:
    query: ${id}
  outputs:
    assertions:
      - Repeats the question
`;
const shopWith = (cases) =>
  project({ 'agent.mjs': SHOP_AGENT, 'casetrace.yaml': SHOP_TARGET, 'shop.cases.yaml': cases });

test('Set up judge tries the endpoint, and its key goes nowhere else', async () => {
  const server = await modelServer((request) => {
    if (request.path === '/v1/models') return { body: { data: [{ id: 'small-judge' }, { id: 'large-judge' }] } };
    if (request.headers.authorization !== `Bearer ${KEY}`)
      return { status: 401, body: { error: { message: 'Wrong key' } } };
    if (!request.prompt.includes('Repeats the question')) return 'ready';
    return judgeAll(request, request.prompt.includes('politely') ? 'missed' : 'met');
  });
  const other = await modelServer((request) => judgeAll(request));
  const shop = shopWith(caseOf('price'));
  const editor = await openEditor(shop.root);
  const { page } = editor;
  const verdict = () => textAfter(page.locator('.view-line', { hasText: 'Repeats the question' }).first());
  async function setUp(key) {
    await editor.pick('Another endpoint');
    await page.getByText('The address of an endpoint').waitFor();
    await editor.answer(`${server.url}/chat/completions`);
    await page.getByText(`sent only to ${server.url} `).waitFor();
    await editor.screenshot('judge-3-key');
    await editor.answer(key);
    await editor.pick('large-judge');
  }

  await editor.openFile('shop.cases.yaml');
  await editor.clickLens('Run case');
  await expect.poll(verdict, PATIENCE).toMatch(/\? ungraded/);
  await editor.screenshot('judge-1-ungraded');

  await editor.runCommand('Casetrace: Set up judge');
  await page.getByText('OpenRouter', { exact: true }).waitFor();
  await editor.screenshot('judge-2-providers');
  await setUp('sk-test-wrong-key');
  await editor.notification('nothing was saved').waitFor();
  await editor.screenshot('judge-4-refused');
  await editor.notification('nothing was saved').getByRole('button', { name: 'Set up judge' }).click();
  await setUp(KEY);
  await editor.notification('The command line needs one').getByRole('button', { name: 'Copy its YAML' }).waitFor();
  await editor.screenshot('judge-4-saved');
  await editor.notification('it now judges').getByRole('button', { name: 'Re-grade' }).click();
  await expect.poll(verdict, PATIENCE).toMatch(/✓/);
  expect(server.requests.at(-1).body.model).toBe('large-judge');

  // Typing asks the judge nothing. Re-grading does, and the failure lands on the assertion's line.
  const asked = server.requests.length;
  await page.locator('.view-line', { hasText: 'Repeats the question' }).click();
  await editor.press('End');
  await editor.type(' politely');
  await expect.poll(verdict, PATIENCE).toMatch(/↻/);
  expect(server.requests).toHaveLength(asked);
  await editor.clickLens('Re-grade');
  await page.locator('.test-error-content-widget', { hasText: 'It is missed' }).waitFor();
  await editor.screenshot('judge-5-missed');

  shop.write('casetrace.yaml', `${SHOP_TARGET}judge: ${other.settings()}\n`);
  await editor.clickLens('Run case');
  await expect.poll(() => new Store(shop.root).info('latest').summary.pass, PATIENCE).toBe(1);
  expect(other.requests.length).toBeGreaterThan(0);
  const files = globbySync('**', { cwd: shop.root, dot: true, absolute: true }).map((file) =>
    readFileSync(file, 'utf8'),
  );
  expect([JSON.stringify(other.requests), editor.log(), ...files].join()).not.toContain(KEY);
});

test("the editor's own models judge", async () => {
  await runHostTests('editor-model', shopWith(['a', 'b', 'c'].map(caseOf).join('')).root, {
    contributes: { languageModelChatProviders: [{ vendor: 'scripted', displayName: 'Scripted' }] },
  });
});
