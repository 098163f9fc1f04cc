import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { spoilings } from '../faults/spoilt-run';
import { projectWithRuns } from '../insight/stored-run';
import { FAILING, KEY, PASSING, storeCase } from '../panel/stored-traces';
import { openLivePanel } from './live-panel';

test.each([
  ['result', KEY, '.step-detail'],
  ['overview', {}, '.ov-counts'],
])('however a stored run is spoilt, the %s page shows it or says what is wrong', async (name, key, content) => {
  const { root } = projectWithRuns();
  const { folder, header } = storeCase(root, FAILING, PASSING);
  for (const how of spoilings(folder, 10)) {
    const other = projectWithRuns();
    const { page } = await openLivePanel(other.root, { page: name, run: header.id, ...key });
    cpSync(folder, other.path(`.casetrace/runs/${header.id}`), { recursive: true });
    await page.reload();
    const shown = page.locator(`${content}, .state p`).first();
    expect(await shown.innerText(), how).not.toMatch(/undefined|NaN|Cannot read prop/);
    await page.close();
  }
});
