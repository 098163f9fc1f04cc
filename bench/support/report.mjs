import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { VIEWPORT } from './editor.mjs';
import { casetrace, medians } from './measure.mjs';
import { watchPaints } from './paint.mjs';
import { launchBrowser } from './test-support.mjs';

/** Has a command write an HTML report, and gives the medians of what `measure` finds in a new tab each round. */
export async function inReport(root, args, measure) {
  await casetrace([...args, '--html', 'report.html'], root);
  const browser = await launchBrowser();
  async function visit() {
    const page = await browser.newPage({ viewport: VIEWPORT });
    const paints = await watchPaints(page);
    const open = () => page.goto(pathToFileURL(join(root, 'report.html')).href);
    return measure({ page, paints, open }).finally(() => page.close());
  }
  // A browser's first page also pays for its start.
  return visit()
    .then(() => medians(visit))
    .finally(() => browser.close());
}
