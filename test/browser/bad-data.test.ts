import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOSTILE, projectWithRuns, verdict } from '../insight/stored-run';
import { FAILING, KEY, numbered, storeCase } from '../panel/stored-traces';
import { openPanel, textsOf } from './open-panel';

const MARKUP = `${HOSTILE}

![a pixel](http://127.0.0.1:9/pixel.png) [run](command:workbench.action.quit) [script](javascript:window.hacked=1)
[open](vscode://file/etc) <a href="command:x">raw</a> <style>body { display: none }</style> [docs](https://example.com/docs)`;

function attemptWith(text, status) {
  const data = JSON.parse(`{"__proto__":${JSON.stringify(text)},"constructor":{"toString":1}}`);
  const evidence = [{ step: 1, quote: text }, { quote: text }];
  const findings = [{ id: text, text, pattern: 'plain', verdict: text, met: false, reason: text, evidence }];
  const steps = ['tool', 'llm', 'retrieval'].map((kind) => ({
    ...{ kind, name: text, model: text, status: 'error', error: text, input: { [text]: data } },
    output: kind === 'llm' ? [{ role: text, content: text }] : [{ title: text, content: text }],
  }));
  const samples = [
    { score: 0, findings },
    { score: null, error: text },
  ];
  return {
    trace: {
      ...{ conversation: [{ role: 'user', content: text }], output: text, error: text, steps: numbered(steps) },
      ...{ coverage: 'partial', coverage_note: text, feedback: { comment: text }, started_at: text },
      source: { format: text, id: text, metadata: data },
    },
    verdicts: [verdict(text, status, { reason: text, findings, samples, notes: [text], at: { file: text, line: 1 } })],
    body: { log: text, case: { inputs: data, goal: text } },
  };
}

test('markup in any field stays text, loads nothing and links only to the web', async () => {
  const { root, store } = projectWithRuns();
  const key = { suite: MARKUP, case: MARKUP, config: MARKUP, traits: ['__proto__', MARKUP] };
  store([{ ...key, attempts: [attemptWith(MARKUP, 'fail'), attemptWith(`${MARKUP}!`, 'pass')] }]);
  const page = await openPanel(root);
  const expectInert = async () => {
    expect(await page.locator('main :is(img, script, style, iframe)').count()).toBe(0);
    const links = await page.locator('a').evaluateAll((all) => all.map((link) => link.href));
    expect(links.filter((href) => !/^https?:/.test(href))).toEqual([]);
    expect(await page.evaluate(() => window.hacked)).toBeUndefined();
    expect(await page.getByText('This cannot be shown').count()).toBe(0);
  };

  const answer = page.getByRole('region', { name: 'Question and answer' }).locator('.markdown');
  await textsOf(answer).toEqual([expect.stringContaining('<script>window.hacked=1</script>')]);
  await textsOf(answer).toEqual([expect.stringContaining('[image: a pixel] run (command:workbench.action.quit)')]);
  expect(await answer.getByRole('link', { name: 'docs' }).getAttribute('href')).toBe('https://example.com/docs');
  for (const step of [1, 2, 3]) {
    await page
      .getByRole('treeitem')
      .nth(step - 1)
      .click();
    await page.locator('.step-detail').getByText(`Step ${step}`).waitFor();
    await page.locator('.step-detail .json-key', { hasText: '__proto__' }).first().waitFor();
    await expectInert();
  }
  for (const tab of await page.getByRole('tab').all()) {
    await tab.click();
    await page.getByRole('tabpanel').getByText('window.hacked').first().waitFor();
    await expectInert();
  }
  await page.keyboard.press('d');
  await page.getByRole('listbox').waitFor();
  await expectInert();
});

test('steps with parents that are missing, circular or thousands deep all stay in the tree', async () => {
  const { root } = projectWithRuns();
  const odd = [{ parent: 2 }, { parent: 1 }, { parent: 3 }, { parent: 99_999, start_ms: 9, end_ms: -4 }];
  const chain = Array.from({ length: 20_000 }, (_, index) => ({ parent: index + 4 }));
  const steps = numbered([...odd, ...chain].map((fields) => ({ kind: 'agent', name: 'nested', ...fields })));
  storeCase(root, { trace: { steps, coverage: 'complete' } });
  const page = await openPanel(root);
  await textsOf(page.locator('.step-number')).toEqual(expect.arrayContaining(['1', '2', '3', '4', '5']));
  await expect
    .poll(
      async () => {
        await page.getByRole('tree').press('End');
        return page.getByRole('treeitem', { selected: true }).getAttribute('aria-level');
      },
      { timeout: 20_000 },
    )
    .toBe('20001');
});

test('a damaged trace is named, and the other attempts still open', async () => {
  const { root } = projectWithRuns();
  const file = join(storeCase(root, FAILING, FAILING).folder, 'bodies.jsonl');
  writeFileSync(file, readFileSync(file, 'utf8').replace('"trace"', '"trxce"'));
  const page = await openPanel(root);
  await textsOf(page.getByRole('alert')).toEqual([expect.stringContaining('The trace of monitor-90w is damaged')]);
  expect(await page.content()).not.toContain(root);
  await page.keyboard.press(']');
  await page.getByRole('article', { name: 'called' }).waitFor();
});

test('a damaged summary, a missing result and a missing run each get their own message', async () => {
  const { root } = projectWithRuns();
  const { folder, header } = storeCase(root, FAILING);
  writeFileSync(join(folder, 'attempts.jsonl'), '{"suite":\n');
  const shown = async (fields) => {
    const page = await openPanel(root, { route: { page: 'result', run: header.id, ...KEY, ...fields } });
    return page.locator('.state p');
  };
  await textsOf(await shown({})).toEqual(['Line 1 of attempts.jsonl is damaged, and was left out.']);
  await textsOf(await shown({ case: 'gone' })).toEqual(['This run has no result for gone.']);
  await textsOf(await shown({ run: 'other' })).toEqual(['Run other is not part of this report.']);
});
