import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseCsv } from 'csv-parse/sync';
import { inEditor, KEYS } from './support/editor.mjs';
import { casetraceSuite, failuresIn, projectWith, questions, SUITE } from './support/inputs.mjs';
import { openInServer } from './support/lsp.mjs';
import {
  casetrace,
  casetraceJson,
  CLI,
  FEW_ROUNDS,
  medians,
  memory,
  peakMib,
  row,
  table,
  time,
  timed,
  times,
} from './support/measure.mjs';
import { startModel } from './support/model.mjs';
import { LANDMARKS } from './support/paint.mjs';
import { inReport } from './support/report.mjs';
import { storedReplies, storedResults, toolSteps } from './support/stored.mjs';
import { SHAPES } from './support/traces.mjs';

const USUAL = 1000;
const OWN_TRAIT = 'own_trait';

const occurrences = (text, part) => text.split(part).length - 1;

/** Two shards, their merge, and a grading of it by a suite in which each failing case now passes. */
async function prepare(count) {
  const model = await startModel();
  const items = questions(count).map((item, index) => (index % 2 ? item : { ...item, trait: OWN_TRAIT }));
  const text = casetraceSuite(items, model.url, { settings: { traits: { [OWN_TRAIT]: 'Is declared here' } } });
  const root = projectWith({
    [SUITE]: text,
    'traces.jsonl': items.map((item, index) => `${JSON.stringify(SHAPES.chat.records(item, index)[0])}\n`).join(''),
    'labels.csv': `human,judge\n${items.map(({ wrong }, index) => `${index % 2 === 0},${(index % 2 === 0) !== wrong}\n`).join('')}`,
  });
  const made = async (...args) => (await casetraceJson(args, root)).run;
  const shard = (share) => made('run', '--concurrency', '16', '--shard', share);
  const shards = [await shard('1/2'), await shard('2/2')];
  const run = await made('merge', ...shards);
  model.close();
  writeFileSync(join(root, SUITE), text.replaceAll('contains: Atlantis', 'contains: Harbour'));
  const regraded = await made('grade', run);
  writeFileSync(join(root, SUITE), text);
  const imported = await made('import', 'traces.jsonl');
  const { root: ran } = await storedResults(count);
  return { root, ran, text, count, failures: failuresIn(items), shards, run, regraded, imported };
}

/** Times a command whose JSON `check` looks at. A run that it makes is removed, so that each round finds the same. */
const command = (argsOf, check) => (project) =>
  medians(async () => {
    const args = argsOf(project);
    const { ms, mib, stdout } = await casetrace([...args, '--json'], project.root);
    const answer = JSON.parse(stdout);
    check(answer, project);
    if (['grade', 'merge'].includes(args[0]))
      rmSync(join(project.root, '.casetrace/runs', answer.run), { recursive: true });
    return { ms, mib };
  }, FEW_ROUNDS);

const sameSummary = ({ summary }, { count, failures }) =>
  assert.deepEqual([summary.pass, summary.fail], [count - failures, failures]);

const exported = (format, check) =>
  command(
    ({ run }) => ['report', run, `--${format}`, 'export'],
    (_answer, project) => check(readFileSync(join(project.root, 'export'), 'utf8'), project),
  );

async function rename({ root, count }) {
  const editor = await openInServer([CLI, 'lsp', '--stdio'], join(root, SUITE));
  await Promise.all([editor.next('textDocument/publishDiagnostics', () => true), editor.open()]);
  const position = { line: editor.lines.findIndex((line) => line.includes(`${OWN_TRAIT}:`)), character: 4 };
  const { ms } = await medians(async () => {
    const { ms, value } = await timed(() => editor.request('textDocument/rename', { position, newName: 'renamed' }));
    assert.equal(value.changes[editor.uri].length, count / 2 + 1);
    return { ms };
  });
  const mib = peakMib(editor.pid);
  editor.close();
  return { ms, mib };
}

/** The memory is the page's JavaScript heap. */
async function diff({ count }) {
  const steps = toolSteps(count);
  const changed = steps.map((step, index) => (index % 50 === 7 ? { ...step, input: {} } : step));
  const { root, runs } = await storedReplies({ output: 'Harbour House', steps }, { output: 'None', steps: changed });
  return inReport(root, ['compare', ...runs], async ({ page, paints, open }) => {
    await open();
    const [ms] = await paints(() => page.getByRole('listbox').getByRole('option').click(), LANDMARKS.diff);
    assert.match(await page.locator('.pair.divergence').innerText(), /page: 7\b/);
    const { usedSize } = await (await page.context().newCDPSession(page)).send('Runtime.getHeapUsage');
    return { ms, mib: usedSize / 2 ** 20 };
  });
}

const testRow = (page, text) => page.locator('.test-explorer .monaco-list-row', { hasText: text }).first();
/** A click on the row itself would also open the file. */
const unfold = (row) => row.locator('.monaco-tl-twistie').click();

/** From the click that unfolds a suite that has not been read yet. The memory here and below is the extension host's. */
function testTree({ text, count }) {
  return inEditor(projectWith({ [SUITE]: text }), async ({ page, paints, press, settle, hostMib }) => {
    await press(KEYS.tests);
    await testRow(page, SUITE).waitFor();
    await settle();
    const [ms] = await paints(() => unfold(testRow(page, SUITE)), LANDMARKS.cases);
    await page.keyboard.press('End');
    await testRow(page, `to ${count.toLocaleString('en')}`).waitFor();
    return { ms, mib: hostMib() };
  });
}

/** From opening the Testing view until it has all the results of a stored run. */
function testResults({ count, failures, ran }) {
  return inEditor(ran, async ({ page, press, hostMib }) => {
    const [ms] = await press(KEYS.tests, LANDMARKS.testsFailed);
    assert.ok((await page.locator('.result-summary').innerText()).includes(`${count - failures}/${count}`));
    return { ms, mib: hostMib() };
  });
}

/** How long the window is busy with 20 keys, while the Test Explorer follows them. */
function typing({ ran }) {
  return inEditor(ran, async ({ page, press, settle, hostMib }) => {
    await press(KEYS.tests, LANDMARKS.testsFailed);
    await unfold(testRow(page, SUITE));
    await unfold(testRow(page, 'Cases 1 to 100'));
    await testRow(page, 'trip-1 ').dblclick();
    await page.locator('.codelens-decoration', { hasText: 'Run case' }).first().waitFor();
    await settle();
    await page.locator('.view-line', { hasText: 'Find me' }).first().click();
    await page.keyboard.press('End');
    const session = await page.context().newCDPSession(page);
    await session.send('Performance.enable', { timeDomain: 'threadTicks' });
    await page.keyboard.type('0123456789'.repeat(2), { delay: 150 });
    await testRow(page, /trip-1 · edited/).waitFor();
    await settle();
    const { metrics } = await session.send('Performance.getMetrics');
    return { ms: 1000 * metrics.find(({ name }) => name === 'TaskDuration').value, mib: hostMib() };
  });
}

const WORK = {
  '`validate`': command(
    () => ['validate'],
    ({ diagnostics }) => assert.ok(diagnostics.every(({ severity }) => severity === 'hint')),
  ),
  'Renaming a trait that half of the cases use': rename,
  '`grade`': command(({ run }) => ['grade', run], sameSummary),
  '`merge`': command(({ shards }) => ['merge', ...shards], sameSummary),
  '`report`': command(({ run }) => ['report', run], sameSummary),
  '`compare`': command(
    ({ run, regraded }) => ['compare', run, regraded],
    ({ edited }, { failures }) => assert.equal(edited.length, failures),
  ),
  'Export as HTML': exported('html', (text, { count }) => assert.equal(occurrences(text, ' id="body-'), count)),
  'Export as Markdown': exported('markdown', (text, { count, failures }) =>
    assert.ok(text.includes((count - failures).toLocaleString('en'))),
  ),
  'Export as JUnit': exported('junit', (text, { failures }) => assert.equal(occurrences(text, '<failure'), failures)),
  'Export as CSV': exported('csv', (text, { count }) => assert.equal(parseCsv(text, { bom: true }).length, count + 1)),
  'Export as OTLP': exported('otlp', (text, { count }) =>
    assert.equal(new Set(text.match(/"traceId":"\w+"/g)).size, count),
  ),
  '`calibrate`, by labels': command(
    () => ['calibrate', '--labels', 'labels.csv'],
    ({ n, agreement }, { count, failures }) =>
      assert.deepEqual([n, Math.round(agreement * n)], [count, count - failures]),
  ),
  '`monitor`, by conversations': command(
    ({ imported }) => ['monitor', imported],
    ({ conversations }, { count }) => assert.equal(conversations, count),
  ),
  'Diff of two traces, by steps': diff,
  'Test Explorer, unfolding a suite': testTree,
  'Test Explorer, showing stored results': testResults,
  "Typing 20 keys, the window's busy time": typing,
};

export default async function scaling() {
  const [usual, large] = [await prepare(USUAL), await prepare(10 * USUAL)];
  table('Ten times the input', 'Work', '1,000 cases', '10,000', 'Time grows', 'Memory at 1,000', 'At 10,000');
  for (const [work, measure] of Object.entries(WORK)) {
    const [few, many] = [await measure(usual), await measure(large)];
    row(work, time(few.ms), time(many.ms), times(many.ms / few.ms), memory(few.mib), memory(many.mib));
  }
}
