import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { inEditor, KEYS } from './support/editor.mjs';
import { atMost, casetrace, medians, row, table, time, times } from './support/measure.mjs';
import { LANDMARKS } from './support/paint.mjs';
import { inReport } from './support/report.mjs';
import { addEarlierRuns, storedReplies, storedResults, toolSteps } from './support/stored.mjs';
import { packagedExtension } from './support/test-support.mjs';

const { panel: PANEL, passRate: PASS_RATE, results: RESULTS, steps: STEPS } = LANDMARKS;
const GOAL = 2;

async function expectText(view, text) {
  const shown = await view.locator('body').innerText();
  assert.ok(shown.includes(text), `"${text}" is not in:\n${shown.slice(0, 2000)}`);
}

/** Closing the panel drops what the extension has read, so each opening reads the stored run afresh. */
function inPanel(root, key, landmarks, text) {
  return inEditor(root, async ({ panel, press }) => {
    async function open() {
      const painted = await press(key, ...landmarks);
      await expectText(panel, text);
      await press(KEYS.close);
      return { first: painted[0], whole: painted.at(-1) };
    }
    await open();
    return medians(async () => {
      const closed = await open();
      await press(KEYS.otherPage, PANEL);
      const { first, whole } = await open();
      return { closed: closed.first, open: first, openWhole: whole };
    });
  });
}

async function trace(count, firstBytes) {
  const { root } = await storedReplies({ output: 'Harbour House fits.', steps: toolSteps(count, firstBytes) });
  const text = `Steps${count.toLocaleString('en')}`;
  const report = await inReport(root, ['report'], async ({ page, paints, open }) => {
    await paints(open, RESULTS);
    const [first] = await paints(() => page.locator(RESULTS).click(), STEPS);
    await expectText(page, text);
    return { first };
  });
  return { ...report, ...(await inPanel(root, KEYS.result, [STEPS], text)) };
}

async function overview(count) {
  const { root, summary } = await storedResults(count);
  const text = `${summary.pass.toLocaleString('en')} passed`;
  const report = await inReport(root, ['report'], async ({ page, paints, open }) => {
    const [first, whole] = await paints(open, PASS_RATE, RESULTS);
    await expectText(page, text);
    return { first, whole };
  });
  return { ...report, ...(await inPanel(root, KEYS.overview, [PASS_RATE, RESULTS], text)) };
}

async function lastResult(runs) {
  const { root } = await storedResults(50);
  addEarlierRuns(root, runs);
  const text = 'Harbour House has rooms';
  const terminal = await medians(async () => {
    const { ms, stdout } = await casetrace(['show', 'latest', '--case', 'trip-1'], root);
    assert.ok(stdout.includes(text));
    return { terminal: ms };
  });
  return { ...terminal, ...(await inPanel(root, KEYS.result, [STEPS], text)) };
}

const IN_EDITOR = { closed: 'Editor, panel closed', open: 'Editor, panel open on another page' };

function compare(title, names, [small, large], firstPaints, unbound = {}) {
  table(title, 'Where', ...names, 'Ratio', 'Goal');
  for (const [key, where] of Object.entries({ ...firstPaints, ...unbound })) {
    const ratio = large[key] / small[key];
    row(where, time(small[key]), time(large[key]), ...(key in unbound ? [times(ratio), ''] : atMost(ratio, GOAL)));
  }
}

export default async function viewing() {
  compare('First paint of a trace', ['10 steps', '10,000, one of 5 MB'], [await trace(10), await trace(10_000, 5e6)], {
    first: 'HTML report, from the click on its result',
    ...IN_EDITOR,
  });
  compare(
    'First paint of an overview',
    ['10 results', '10,000'],
    [await overview(10), await overview(10_000)],
    { first: 'HTML report, from opening the file', ...IN_EDITOR },
    {
      whole: 'HTML report, until every section is drawn',
      openWhole: 'Editor, panel open, until every section is drawn',
    },
  );
  compare('Opening the last result', ['1 stored run', '1,000'], [await lastResult(1), await lastResult(1000)], {
    terminal: '`show --case`',
    ...IN_EDITOR,
  });

  const mib = statSync(packagedExtension()).size / 2 ** 20;
  table('Package', 'File', 'Size', 'Goal');
  row('VSIX', `${mib.toFixed(2)} MiB`, `under 2 MiB${mib < 2 ? '' : ' (missed)'}`);
}
