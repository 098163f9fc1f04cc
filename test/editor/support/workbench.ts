import { join } from 'node:path';
import { expect } from 'vitest';
import { REPOSITORY } from '../../support/project';

const PATIENCE_MS = 60_000;

/** The editor's window as a user works it. For anything else, `page` is Playwright's. */
export class Workbench {
  constructor(page, profile) {
    this.page = page;
    this.log = profile.log;
    page.setDefaultTimeout(PATIENCE_MS);
  }

  async ready() {
    await this.page.locator('.monaco-workbench .part.statusbar .statusbar-item').first().waitFor();
  }

  /** Opens a file by its path in the folder. */
  async openFile(path) {
    const name = path.split('/').at(-1);
    await this.#search(path, name);
    await this.page.locator('.tab.active', { hasText: name }).first().waitFor();
  }

  /** Runs a command by its title in the palette, such as "Casetrace: Run Suite". */
  async runCommand(title) {
    await this.#search(`>${title}`, title);
  }

  /** Chooses an item of the quick pick that is open, or about to be. */
  async pick(label) {
    await this.#row(label).click();
  }

  /** Answers the input box that is open, or about to be. */
  async answer(text) {
    await this.#input.fill(text);
    await this.#input.press('Enter');
  }

  /** Puts the cursor at a place in the active file, counted from 1. */
  async goTo(line, column = 1) {
    await this.#search(`:${line}:${column}`, `line ${line}`);
  }

  async type(text) {
    await this.page.keyboard.type(text);
  }

  /** `ControlOrMeta` stands for the platform's own modifier. */
  async press(keys) {
    await this.page.keyboard.press(keys);
  }

  /** Clicks a lens by its text: the first in view, or the one just above the visible line that holds `above`. */
  async clickLens(text, { above } = {}) {
    const lenses = this.page.locator('.codelens-decoration a', { hasText: text }).filter({ visible: true });
    // Lenses are drawn again whenever their titles change, so one that was just found may be gone.
    await this.#retry(async () => {
      const top = async (locator) => (await locator.boundingBox({ timeout: 2000 })).y;
      const placed = await Promise.all((await lenses.all()).map(async (lens) => ({ lens, y: await top(lens) })));
      placed.sort((a, b) => a.y - b.y);
      const limit = above && (await top(this.page.locator('.view-line', { hasText: above }).first()));
      const found = above ? placed.findLast(({ y }) => y < limit) : placed[0];
      if (!found) throw new Error(`There is no "${text}" lens in view.`);
      await found.lens.click({ timeout: 2000 });
    });
  }

  /** The content of the visible webview, or of the last one where there are several. */
  panel() {
    return this.page
      .locator('iframe.webview')
      .filter({ visible: true })
      .last()
      .contentFrame()
      .frameLocator('#active-frame');
  }

  notification(text) {
    return this.page.locator('.notification-list-item', { hasText: text }).first();
  }

  /** Switches to a built-in theme by its label, such as "Light Modern" or "Dark High Contrast". */
  async setTheme(label) {
    await this.runCommand('Preferences: Color Theme');
    await this.page.getByPlaceholder(/Select Color Theme/).fill(label);
    await this.pick(label);
    await this.#input.waitFor({ state: 'hidden' });
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.runCommand('Developer: Reload Window')]);
    await this.ready();
  }

  /** Saves test-output/NAME.png, and gives its path. */
  async screenshot(name) {
    const path = join(REPOSITORY, 'test-output', `${name.replace(/[^\w.]+/g, '-').slice(0, 100)}.png`);
    await this.page.screenshot({ path });
    return path;
  }

  get #input() {
    return this.page.locator('.quick-input-widget .quick-input-box input');
  }

  #row(label) {
    return this.page
      .locator('.quick-input-list .monaco-list-row', { hasText: label })
      .filter({ visible: true })
      .first();
  }

  /** The list is made once each time it opens, and may lack what an extension that is still starting will add. */
  async #search(query, label) {
    await this.#retry(async () => {
      if (await this.#input.isVisible()) await this.#input.press('Escape', { timeout: 3000 });
      await this.press('F1');
      await this.#input.fill(query, { timeout: 3000 });
      await this.#row(label).click({ timeout: 5000 });
    });
  }

  async #retry(action) {
    await expect.poll(() => action().then(() => true), { timeout: PATIENCE_MS, interval: 200 }).toBe(true);
  }
}
