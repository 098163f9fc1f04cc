import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { Store } from '../../core/store/store';
import { reportDocument } from '../../webview/protocol/report';
import { resultRoute } from '../../webview/protocol/routes';
import { launchBrowser } from '../support/browser';
import { REPOSITORY } from '../support/project';

let browser;
beforeAll(async () => void (browser = await launchBrowser()));
afterAll(() => browser?.close());

const bundle = (name) => readFileSync(join(REPOSITORY, 'dist', name), 'utf8');

/** Opens the built panel, as a report of all the project's runs, on `route` or else on the newest run's first result. */
export function openPanel(root, { route, ...options } = {}) {
  const store = new Store(root);
  const runs = store.runIds().map((id) => store.read(id));
  const file = join(root, 'report.html');
  const document = reportDocument({
    ...{ title: 'Report', script: bundle('panel.js'), style: bundle('panel.css'), runs },
    route: route ?? resultRoute(runs[0].header.id, runs[0].results[0]),
    body: (run, attempt) => store.body(run, attempt),
  });
  writeFileSync(file, [...document].join(''));

  return openFile(file, options);
}

/** The test fails if the page throws, breaks its content security policy or asks the network for anything. */
export async function openFile(file, { width = 1200, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width, height: 900 }, ...options });
  const faults = [];
  page.setDefaultTimeout(20_000);
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => /^(file|data):/.test(request.url()) || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(pathToFileURL(file).href);
  return page;
}

export const soon = (read) => expect.poll(read, { timeout: 20_000 });
export const button = (page, name) => page.getByRole('button', { name }).first();
export const goBack = (page) => page.getByRole('button', { name: 'Back', exact: true }).click();

/** Waits for the texts of what a locator finds, each on one line, to meet a matcher. */
export function textsOf(locator) {
  const read = async () => (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim());
  return soon(read);
}
