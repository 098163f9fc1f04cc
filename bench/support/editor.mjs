import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { SUITE } from './inputs.mjs';
import { peakMib } from './measure.mjs';
import { watchPaints } from './paint.mjs';
import { codeServer, createProfile, findCodeServer } from './test-support.mjs';

export const VIEWPORT = { width: 1440, height: 900 };
/** Single keys, so that the time to a command holds no typing. */
export const KEYS = { result: 'F2', overview: 'F3', otherPage: 'F4', close: 'F6', tests: 'F7' };
/** Long enough for the editor to finish what the last step started. */
const SETTLE_MS = 500;

function keybindings(root) {
  const firstCase = { uri: pathToFileURL(join(root, SUITE)).href, case: 'trip-1' };
  return JSON.stringify([
    { key: KEYS.result, command: 'casetrace.openResult', args: firstCase },
    { key: KEYS.overview, command: 'casetrace.openLatestRun' },
    { key: KEYS.otherPage, command: 'casetrace.openCalibration' },
    { key: KEYS.close, command: 'workbench.action.closeAllEditors' },
    { key: KEYS.tests, command: 'workbench.view.extension.test' },
  ]);
}

function descendants(pid) {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
  );
  return children.flatMap((child) => [child, ...descendants(child)]);
}

function hostMib() {
  const isHost = (pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('--type=extensionHost');
  return peakMib(descendants(process.pid).findLast(isHost));
}

/** Opens a project in code-server with the packaged extension, for as long as `use` takes. */
export async function inEditor(root, use) {
  if (!findCodeServer()) throw new Error('This needs code-server. Put it on the PATH, or set CODE_SERVER to its path.');
  const profile = createProfile({ 'keyboard.dispatch': 'keyCode' });
  writeFileSync(join(profile.folder, 'data/User/keybindings.json'), keybindings(root));
  const closers = [profile.remove];
  try {
    const page = await codeServer.open(profile, { folder: root, viewport: VIEWPORT }, (close) => closers.push(close));
    page.setDefaultTimeout(120_000);
    const paints = await watchPaints(page);
    await page.reload();
    // The Testing view appears once the extension is active.
    await page.locator('.activitybar [aria-label^="Testing"]').first().waitFor();
    const settle = async () => {
      // A key that is pressed inside a webview reaches the editor late.
      await page.evaluate(() => (document.activeElement.blur(), window.focus()));
      await page.waitForTimeout(SETTLE_MS);
    };
    const press = async (key, ...landmarks) => {
      await settle();
      return paints(() => page.keyboard.press(key), ...landmarks);
    };
    const panel = page.frameLocator('iframe.webview').frameLocator('#active-frame');
    return await use({ page, panel, paints, press, settle, hostMib });
  } finally {
    for (const close of closers.reverse()) await close();
  }
}
