import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Store } from '../../core/store/store';
import { isAlive } from '../support/processes';
import { project } from '../support/project';
import { callsIn, SHOP_AGENT, SHOP_TARGET, waitingProcesses } from '../support/shop-agent';
import { openEditor } from './support/editor';
import { chooseFromMenu, expectRows, PATIENCE, testRow, testTree, textAfter, unfold } from './views';

const SUITE = `run_matrix:
  - name: fast
  - name: deep
cases:
  - id: price
    inputs:
      query: price
    outputs:
      checks:
        - contains: price
        - equals: You asked price deep
    metadata:
      traits: [spec_lookup]
  - id: stock
    inputs:
      query: stock
    outputs:
      checks:
        - contains: stock
    metadata:
      traits: [refusal]
`;

test('the Test Explorer runs, shows a failure on its line, and outlasts a reload', async () => {
  const shop = project({ 'agent.mjs': SHOP_AGENT, 'casetrace.yaml': SHOP_TARGET, 'shop.cases.yaml': SUITE });
  const editor = await openEditor(shop.root);
  const { page } = editor;
  await editor.runCommand('View: Show Testing');
  await testRow(page, 'shop.cases.yaml').click();
  await expectRows(page, '  price (Not yet run)', '  stock (Not yet run)');

  // Each matrix entry has a profile.
  await chooseFromMenu(testRow(page, 'stock'), 'Execute Using Profile');
  await editor.pick('Run [deep]');
  await expectRows(page, '  price (Not yet run)', '  stock · 1 not run (Passed)');
  expect(callsIn(shop.root)).toEqual(['stock deep']);

  await editor.runCommand('Test: Run All Tests');
  await expectRows(page, 'shop.cases.yaml (Failed)', '  price (Failed)', '  stock (Passed)');
  await editor.screenshot('explorer-1-run');

  // The failure is on the check's own line, with a diff and the way to its trace.
  await editor.openFile('shop.cases.yaml');
  const line = (text) => page.locator('.view-line', { hasText: text }).first();
  await expect.poll(() => textAfter(line('contains: price')), PATIENCE).toMatch(/✓/);
  const badge = page.locator('.test-error-content-widget');
  const top = async (locator) => (await locator.boundingBox()).y;
  await expect.poll(async () => Math.abs((await top(badge)) - (await top(line('equals:')))), PATIENCE).toBeLessThan(5);
  expect(await textAfter(line('equals:'))).toBe('');
  await badge.getByText('You asked price fast').click();
  const peek = page.locator('.zone-widget').first();
  await peek.locator('.monaco-diff-editor', { hasText: 'You asked price fast' }).waitFor();
  await editor.screenshot('explorer-2-failure');
  await peek.getByText('Open trace').click();
  await editor.panel().getByText('look_up').first().waitFor();
  await editor.screenshot('explorer-3-trace');

  await editor.reload();
  await editor.runCommand('View: Show Testing');
  await expectRows(page, 'shop.cases.yaml (Failed)');
  await editor.screenshot('explorer-4-reloaded');

  // A run in a terminal shows up, and so does a case that was added on disk.
  const waiting = '  - { id: slow, inputs: { query: wait }, outputs: { checks: [{ contains: wait }] } }\n';
  const writeAndLook = () => {
    shop.write('shop.cases.yaml', SUITE.replace('equals: You asked price deep', 'contains: asked') + waiting);
    return line('contains: asked').isVisible();
  };
  // The editor misses a change that is made before its file watcher has started again.
  await expect.poll(writeAndLook, { ...PATIENCE, interval: 1000 }).toBe(true);
  await shop.cli(['run', '--case', 'price']);
  await expectRows(page, 'shop.cases.yaml · 2 not run (Passed)');

  // A continuous run follows a save, for the case that it was turned on for.
  await unfold(page, 'shop.cases.yaml');
  await testRow(page, 'slow').waitFor();
  await testRow(page, 'stock').hover();
  await testRow(page, 'stock').getByLabel('Turn on Continuous Run').click();
  rmSync(shop.path('calls.log'));
  await editor.openFile('agent.mjs');
  await line('import { spawn }').click();
  await editor.press('End');
  await editor.type(' ');
  await page.locator('.tab.dirty').waitFor();
  await editor.press('ControlOrMeta+S');
  await expect.poll(() => callsIn(shop.root), PATIENCE).toEqual(['stock deep', 'stock fast']);

  // Traits are tags.
  await page.locator('.testing-filter-wrapper .monaco-editor').first().click();
  await editor.type('@casetrace:refusal ');
  await expect
    .poll(async () => (await testTree(page)).filter((row) => /^ {2}\S/.test(row)), PATIENCE)
    .toEqual(['  stock (Passed)']);

  // A run shows its progress, and closing the window ends what it started.
  await editor.runCommand('Casetrace: Run suite');
  await page.locator('.statusbar-item', { hasText: '4 of 6 (4 passed)' }).waitFor();
  await editor.screenshot('explorer-5-progress');
  const pids = waitingProcesses(shop.root);
  await editor.reload();
  await expect.poll(() => pids.filter(isAlive), PATIENCE).toEqual([]);
});

const MIXED = `- { id: good, inputs: { query: Is it in stock }, outputs: { checks: [{ contains: stock }] } }
- id: unjudged
  inputs: { query: unjudged }
  outputs:
    checks: [{ contains: unjudged }]
    assertions: [Repeats the question]
- { id: broken, inputs: { query: crash }, outputs: { checks: [{ not_contains: anything }] } }
- { id: slow, inputs: { query: wait }, outputs: { checks: [{ contains: nothing }] } }
`;

test('only a pass looks like one, hidden tests stay out, and cancelling keeps the stored results', async () => {
  const shop = project({
    'agent.mjs': SHOP_AGENT.replace('const steps', "if (inputs.query === 'crash') process.exit(3);\nconst steps"),
    'casetrace.yaml': SHOP_TARGET,
    'evals/shop.cases.yaml': MIXED,
    'evals/spare.cases.yaml': '- { id: spare, inputs: { query: spare }, outputs: { checks: [{ contains: spare }] } }\n',
    go: '',
  });
  const editor = await openEditor(shop.root);
  const { page } = editor;
  const store = new Store(shop.root);
  async function runAll() {
    const before = store.runIds().length;
    rmSync(shop.path('calls.log'), { force: true });
    await editor.runCommand('Test: Run All Tests');
    await expect.poll(() => store.runIds().length, PATIENCE).toBe(before + 1);
  }
  const expectEnding = (state) => expect.poll(() => store.info('latest').state, PATIENCE).toBe(state);

  await editor.runCommand('View: Show Testing');
  await testRow(page, 'shop.cases.yaml').click();
  await expectRows(page, '  good · Is it in stock (Not yet run)');
  await runAll();
  await expectEnding('finished');
  await expectRows(
    page,
    '  good · Is it in stock (Passed)',
    '  unjudged (Errored)',
    '  broken · crash (Errored)',
    '  slow · wait (Failed)',
    'evals/spare.cases.yaml (Passed)',
  );
  await editor.openFile('evals/shop.cases.yaml');
  await page.locator('.test-error-content-widget', { hasText: /Not graded\..*No judge/ }).waitFor();
  await editor.screenshot('explorer-6-ungraded');

  rmSync(shop.path('go'));
  await runAll();
  await expectRows(page, '  slow · wait (Running)');
  await editor.runCommand('Test: Cancel Test Run');
  await expectEnding('cancelled');
  await expectRows(page, '  slow · wait (Failed)', '  unjudged (Errored)');

  for (const label of ['spare.cases.yaml', 'broken', 'slow']) {
    await chooseFromMenu(testRow(page, label), 'Hide Test');
    await testRow(page, label).waitFor({ state: 'hidden' });
  }
  await runAll();
  await expectEnding('finished');
  expect(callsIn(shop.root)).toEqual(['good', 'unjudged']);
});
