import { expect, test } from 'vitest';
import { projectWithRuns, verdict } from '../insight/stored-run';
import { FAILING, longTrace, numbered, PASSING, storeCase } from '../panel/stored-traces';
import { openPanel, soon, textsOf } from './open-panel';

async function open(attempt, options) {
  const { root } = projectWithRuns();
  storeCase(root, attempt);
  const page = await openPanel(root, options);
  return {
    page,
    rows: page.getByRole('treeitem'),
    selected: page.getByRole('treeitem', { selected: true }).locator('.step-number'),
    numbers: page.getByRole('treeitem').locator('.step-number'),
    detail: page.getByRole('region', { name: 'Step', exact: true }),
  };
}

const having = (text) => [expect.stringContaining(text)];

test('opens on the failed verdicts, with the step that the first blames selected', async () => {
  const { page, selected, detail } = await open(FAILING);
  await textsOf(page.getByRole('article').locator('.card-title strong')).toEqual(['called', 'correctness']);
  await textsOf(page.getByRole('article', { name: 'called' })).toEqual(having('called without max_price'));
  await textsOf(selected).toEqual(['4']);
  await textsOf(detail).toEqual(having('Evidence for called line 12'));
  await page.getByRole('button', { name: 'Show expected and actual' }).click();
  await textsOf(page.getByRole('article').locator('dd')).toEqual(['{"max_price":400}', '{"query":"27-inch monitor"}']);
  await page.getByRole('button', { name: '1 verdict passed: contains' }).click();
  await page.getByRole('article', { name: 'contains' }).waitFor();
});

test('evidence leads to its highlighted quote, through a filter and across Markdown', async () => {
  const { page, selected, detail } = await open(FAILING);
  await page.getByLabel('Filter steps').selectOption('Model calls');
  await page.getByRole('button', { name: 'Step 11' }).click();
  await textsOf(selected).toEqual(['11']);
  await textsOf(detail.locator('mark')).toEqual(['up to 65 W']);
  await textsOf(detail).toEqual(having('1. vela-manual score 0.873'));

  await page.getByRole('button', { name: /^Answer/ }).click();
  const answer = page.getByRole('region', { name: 'Question and answer' });
  await textsOf(answer.locator('mark')).toEqual(['the', 'Vela 27', ', at']);
  await textsOf(answer.locator('strong')).toEqual(['Vela 27']);
  await textsOf(page.locator('span.chip')).toEqual(['unverified a bargain']);
});

test('a quote is found inside folded JSON, across its punctuation, and in an earlier message', async () => {
  const output = {
    filler: 'x'.repeat(900),
    deep: { list: [{ watts: 65, note: `${'y'.repeat(900)} slow charger` }] },
    z: 1,
  };
  const evidence = [{ step: 1, quote: 'slow charger' }, { step: 1, quote: '"watts":65' }, { quote: 'my laptop' }];
  const { page, detail } = await open({
    trace: {
      conversation: [{ role: 'user', content: 'It is for my laptop.' }],
      ...{ steps: numbered([{ kind: 'tool', name: 'specs', input: {}, output }]), coverage: 'complete' },
    },
    verdicts: [verdict('custom', 'fail', { evidence })],
  });
  await textsOf(detail.locator('mark')).toEqual(['slow charger']);
  await page.getByRole('button', { name: /watts/ }).first().click();
  await textsOf(detail.locator('mark')).toEqual(['"watts":65']);
  await page.getByRole('button', { name: /^Conversation/ }).click();
  await textsOf(page.getByRole('tabpanel', { name: 'Conversation' }).locator('mark')).toEqual(['my laptop']);
});

test("shows the judge's samples where they disagree, and its exchange on request", async () => {
  const { page } = await open(FAILING);
  const card = page.getByRole('article', { name: 'correctness' });
  await textsOf(card.locator('.samples .badge')).toEqual(['missed', 'met', 'missed']);
  expect(await card.innerText()).not.toContain('Grade this answer.');
  await card.getByRole('button', { name: "Judge's request and replies" }).click();
  await card.getByText('Grade this answer.').waitFor();
  await card.getByText('not JSON at all').waitFor();
});

test('the tree folds plumbing, nests a sub-agent, joins parallel calls and draws time to scale', async () => {
  const { page, rows, numbers } = await open(FAILING);
  await textsOf(numbers).toEqual(['1', '3', '4', '5', '6', '7', '8', '9', '10', '11', '12']);
  const levels = () => rows.evaluateAll((all) => all.map((row) => row.ariaLevel).join(''));
  expect(await levels()).toBe('12222233322');
  await textsOf(rows.filter({ has: page.getByLabel('In parallel') }).locator('.step-number')).toEqual(['5', '6']);
  const bar = rows.nth(3).locator('.waterfall > span');
  expect(await bar.evaluate(({ style }) => [style.left, style.width])).toEqual(['27.5%', '10%']);

  await page.getByRole('button', { name: 'Plumbing' }).click();
  await expect.poll(levels).toBe('123333344433');
});

test('slow plumbing stays in sight, unless it only waited for a call', async () => {
  const span = (kind, start_ms, end_ms) => ({ kind, name: kind, start_ms, end_ms });
  const steps = numbered([span('other', 0, 1000), span('llm', 1000, 2000), span('other', 1001, 1999)]);
  const { numbers } = await open({ trace: { steps, coverage: 'complete' } });
  await textsOf(numbers).toEqual(['1', '2']);
});

test('flags retry storms, failed tools and ungrounded numbers that no check asked about', async () => {
  const { page, selected } = await open(FAILING);
  const flags = page.getByRole('region', { name: 'Worth a look' });
  await textsOf(flags.locator('.flag')).toEqual([
    'Retry storm. check_stock was called 3 times with the same arguments. Step 8, 9, 10',
    'Failed tool. check_stock failed 3 times: “The warehouse timed out” Step 8, 9, 10',
    expect.stringMatching(/^Ungrounded numbers\..*: \$?279$/),
  ]);
  await flags.getByRole('button', { name: '9', exact: true }).first().click();
  await textsOf(selected).toEqual(['9']);
});

test('a failure that blames no step opens on its last call, with its goal and what its worker served before', async () => {
  const steps = numbered([
    { kind: 'llm', name: 'model' },
    { kind: 'tool', name: 'list', output: [{ id: 'B1' }] },
    { kind: 'tool', name: 'cancel', input: { id: 'B1' }, output: 'Done' },
    { kind: 'llm', name: 'model' },
  ]);
  const { page, rows, selected } = await open({
    status: 'fail',
    trace: { steps, coverage: 'complete' },
    body: { case: { inputs: {}, goal: 'Not her meeting' }, served_before: ['book-simple'] },
  });
  await textsOf(selected).toEqual(['3']);
  await textsOf(rows).toEqual(['1 model', '2 list → [{id: B1}]', '3 cancel id: B1 → Done', '4 model']);
  await page.getByRole('region', { name: 'Goal' }).getByText('Not her meeting').waitFor();
  await page.getByText('Its worker had served book-simple before.').waitFor();
});

test('a tool error that came as JSON is flagged by its message', async () => {
  const steps = numbered([{ kind: 'tool', name: 'cancel', output: JSON.stringify({ error: 'No "budget" found' }) }]);
  const { page } = await open({ trace: { steps, output: 'Sorry.', coverage: 'complete' } });
  await textsOf(page.locator('.flag')).toEqual(['Failed tool. cancel failed: “No "budget" found” Step 1']);
});

test('search reads inside results, and filters narrow the tree', async () => {
  const { page, numbers, detail } = await open(FAILING);
  await page.getByLabel('Search steps').fill('POWER_W');
  await textsOf(numbers).toEqual(['5', '6']);
  await textsOf(detail.locator('mark')).toEqual(['power_w']);
  await page.getByLabel('Search steps').fill('(.*');
  await page.getByText('No step matches').waitFor();
  await page.getByLabel('Search steps').fill('');
  await page.getByLabel('Filter steps').selectOption('Problems');
  await textsOf(numbers).toEqual(['4', '8', '9', '10', '11']);
});

test('a search leads on to the conversation and the log, and evidence clears it', async () => {
  const { page } = await open(FAILING);
  const tab = page.getByRole('tabpanel');
  await page.getByLabel('Search steps').fill('at $279');
  await page.getByText('No step matches').waitFor();
  await page.getByRole('button', { name: '1 message' }).click();
  await textsOf(tab.locator('.message h3')).toEqual(['AGENT, FINAL ANSWER']);
  await textsOf(tab.locator('mark')).toEqual(['at $279']);

  await page.getByLabel('Search the conversation').fill('THE CATALOG');
  await textsOf(tab.locator('.message h3')).toEqual(['SYSTEM']);
  await textsOf(tab.locator('.found-elsewhere')).toEqual(['Found in 2 steps and the log']);
  await page.getByRole('button', { name: 'the log' }).click();
  await textsOf(tab.locator('mark')).toEqual(['the catalog']);

  await page.getByRole('button', { name: /^Step 11/ }).click();
  await expect.poll(() => page.getByLabel('Search steps').inputValue()).toBe('');
});

test("the waterfall's scale stands over its bars", async () => {
  const { page, rows } = await open(FAILING);
  const scale = page.getByRole('img', { name: 'The steps span 4.0 s' }).locator('div');
  const [above, below] = [await scale.boundingBox(), await rows.first().locator('.waterfall').boundingBox()];
  expect([above.x, above.width]).toEqual([below.x, below.width]);
});

test('works from the keyboard, and keeps its place across a reload', async () => {
  const { page, selected, numbers } = await open(FAILING);
  const press = async (key, step) => {
    await page.keyboard.press(key);
    await textsOf(selected).toEqual([step]);
  };
  await page.getByText('Retry storm').waitFor();
  await press('j', '5');
  await press('e', '8');
  await page.getByRole('tree').focus();
  await press('ArrowLeft', '7');
  await page.keyboard.press('ArrowLeft');
  await textsOf(numbers).not.toContain('8');
  await press('ArrowDown', '11');
  await press('/', '11');
  await page.keyboard.type('jd');
  await page.getByText('No step matches').waitFor();
  await press('Escape', '11');
  await page.keyboard.press('?');
  await page.getByRole('dialog').getByText('Next matrix entry').waitFor();
  await page.reload();
  await textsOf(selected).toEqual(['11']);
});

test('shows the conversation, the log, and where time and cost went', async () => {
  const { page } = await open(FAILING);
  const tab = async (name) => {
    await page.getByRole('tab', { name }).click();
    return page.getByRole('tabpanel', { name });
  };
  await textsOf(await tab('Conversation')).toEqual([
    expect.stringMatching(/shop assistant.*Which 27-inch.*search_catalog.*manuals.*I recommend/),
  ]);
  const rows = (await tab('Time and cost')).getByRole('row');
  await textsOf(rows.nth(1)).toEqual(['small-model 2 2.1 s 2,500 $0.006']);
  // The sub-agent ran for 890 ms, of which its three calls took 450.
  await textsOf(rows.filter({ hasText: 'stock_keeper' })).toEqual(['stock_keeper 1 440 ms – –']);
  await textsOf(await tab('Log')).toEqual(having('loading the catalog'));
  await textsOf(await tab('Details')).toEqual(having('The best seller charges at only 65 W'));
});

test('moves between failures, attempts and matrix entries', async () => {
  const { root, store } = projectWithRuns();
  store([
    { case: 'first', config: 'fast', attempts: [FAILING, PASSING, FAILING] },
    { case: 'first', config: 'deep', attempts: 'p' },
    { case: 'passing', config: 'fast', attempts: 'p' },
    { case: 'broken', config: 'fast', attempts: 'e' },
  ]);
  const page = await openPanel(root);
  const press = async (key, title, pressed) => {
    await page.keyboard.press(key);
    await textsOf(page.locator('header').locator('h1, [aria-pressed=true]')).toEqual([title, ...pressed]);
  };
  await page.getByText('Failure 1 of 2').waitFor();
  await press(']', 'first', ['fast', '2']);
  await page.getByText('3 verdicts passed').waitFor();
  await press('m', 'first', ['deep']);
  await press('n', 'broken', ['fast']);
  expect(await page.getByRole('button', { name: 'Next failure' }).isDisabled()).toBe(true);
  await press('p', 'first', ['fast', '1']);
});

test.each([
  ['an unknown trajectory', { coverage: 'unknown' }, 'The trajectory is unknown'],
  ['an empty one', { coverage: 'complete' }, 'No steps'],
  [
    'a partial one',
    { ...longTrace(2), coverage: 'partial', coverage_note: 'A span was lost.' },
    'Some steps are missing. A span was lost.',
  ],
  ['a broken agent', { output: null, error: 'It exited with code 3.' }, 'The agent broke. It exited with code 3.'],
])('says so plainly for %s', async (_name, trace, words) => {
  const { page } = await open({ trace, status: 'ungraded' });
  await textsOf(page.getByRole('main')).toEqual(having(words));
});

test('a trace of 10,000 steps and a 5 MB result draws only what is in view, and all of it can be reached', async () => {
  const { page, rows, selected, detail } = await open({ trace: longTrace(10_000, 5_000_000) });
  await expect.poll(() => rows.first().getAttribute('aria-setsize'), { timeout: 20_000 }).toBe('10000');
  await page.getByRole('tree').press('End');
  await textsOf(selected).toEqual(['10000']);
  await textsOf(detail).toEqual(having('Page 10000.'));
  expect(await rows.count()).toBeLessThan(100);

  await page.getByLabel('Search steps').fill('needle');
  await textsOf(detail.locator('mark')).toEqual(['needle']);
  await textsOf(detail.locator('.toolbar')).toEqual(['Characters 4,999,801 to 5,000,010 of 5,000,010']);
  await detail.getByRole('button', { name: 'Previous part' }).click();
  await textsOf(detail.locator('.toolbar')).toEqual(['Characters 4,979,801 to 4,999,800 of 5,000,010']);
});

test('at 400 px nothing overflows, and the first step is in the same view as the verdicts', async () => {
  const { page, rows } = await open(FAILING, { width: 400 });
  await page.getByText('Retry storm').waitFor();
  expect((await rows.first().boundingBox()).y).toBeLessThan(800);
  const overflow = () =>
    page
      .locator('html, header, .page-body, .summary')
      .evaluateAll((all) => all.filter((box) => box.scrollWidth > box.clientWidth).length);
  for (const tab of await page.getByRole('tab').all()) {
    await tab.click();
    expect(await overflow()).toBe(0);
  }
});

test('a report offers nothing that runs or edits', async () => {
  const { page, detail } = await open(FAILING);
  await detail.getByText('Arguments').waitFor();
  expect(await page.getByRole('button', { name: /Run this|YAML|Must call|line 12/ }).count()).toBe(0);
});

test('a model call shows the tools that it could choose from', async () => {
  const steps = numbered([{ kind: 'llm', name: 'm', output: 'No.', offered_tools: ['refund', 'find'] }]);
  const { detail } = await open({ trace: { steps, coverage: 'complete' }, verdicts: [] });
  await textsOf(detail).toEqual(having('Tools on offer: refund, find'));
});

test('with no failure, the step that left a check ungraded is selected, and its JSON text reads as fields', async () => {
  const step = { kind: 'tool', name: 'cancel', input: {}, output: '{"order": "R1"}' };
  const { selected, rows } = await open({
    trace: { steps: numbered([step, step]), coverage: 'complete' },
    verdicts: [verdict('called', 'ungraded', { evidence: [{ step: 2 }] })],
  });
  await textsOf(selected).toEqual(['2']);
  await textsOf(rows.last()).toEqual(having('order: R1'));
});

test('a conversation opens on the turn that failed, however early', async () => {
  const turns = [1, 2, 3, 4, 5, 6, 7];
  const { page, selected } = await open({
    trace: {
      conversation: turns
        .flatMap((turn) => [
          { role: 'user', content: `Question ${turn}` },
          { role: 'assistant', content: `Done ${turn}` },
        ])
        .slice(0, -1),
      output: 'Done 7',
      steps: numbered(turns.map((turn) => ({ kind: 'tool', name: `tool_${turn}`, input: {}, output: 'ok', turn }))),
      coverage: 'complete',
    },
    verdicts: [verdict('not_contains', 'fail', { evidence: [{ turn: 1, quote: 'Done' }] })],
  });
  await textsOf(selected).toEqual(['1']);
  const lines = page.locator('.turn');
  await textsOf(lines).toEqual([1, 3, 4, 5, 6].map((n) => `${n} Question ${n} tool_${n} → Done ${n}`));
  await textsOf(lines.filter({ has: page.getByLabel('A failed verdict points here') })).toEqual(having('Question 1'));
  await page.getByRole('button', { name: /^Turn 1/ }).click();
  await textsOf(page.locator('.message', { has: page.locator('mark') })).toEqual(having('Done 1'));
  await lines.last().click();
  await soon(() => page.locator('.message', { hasText: 'Done 6' }).boundingBox()).toSatisfy(({ y }) => y < 900);
});
