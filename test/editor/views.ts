import { expect } from 'vitest';

/** Ways to read the parts of the workbench that the extension fills in. */

export const PATIENCE = { timeout: 60_000 };

/** The number, from 1, of the first line of `text` that holds `part`. */
export function lineOf(text, part) {
  return text.split('\n').findIndex((line) => line.includes(part)) + 1;
}

/** What decorations have added to the end of a line. The editor draws it with CSS, so it is in no element's text. */
export function textAfter(line) {
  return line.evaluate((element) =>
    [...element.querySelectorAll('span')]
      .map((span) => getComputedStyle(span, '::after').content)
      .filter((content) => content !== 'none')
      .join(' '),
  );
}

const STATES = {
  passed: 'Passed',
  failed: 'Failed',
  error: 'Errored',
  queued: 'Queued',
  skipped: 'Skipped',
  unset: 'Not yet run',
  loading: 'Running',
};

/**
 * A line for each row of the Test Explorer, such as "  stock (Failed)". The name is the one that a screen reader says.
 * The state is the icon's, as the editor may leave an older one in what is said.
 */
export async function testTree(page) {
  const rows = await page.locator('.test-explorer .monaco-list-row').evaluateAll((all) =>
    all
      .sort((a, b) => a.dataset.index - b.dataset.index)
      .map((row) => ({
        name: '  '.repeat(row.ariaLevel - 1) + row.ariaLabel.replace(/ \(.*/, ''),
        icon: row.querySelector('.computed-state')?.className ?? '',
      })),
  );
  return rows.map(({ name, icon }) => {
    const state = STATES[/codicon-(?:testing-)?([a-z]+)/.exec(icon)?.[1]];
    return `${name} (${state}${icon.includes('retired') ? ', outdated' : ''})`;
  });
}

/** Waits until the Test Explorer has these lines among its own. */
export async function expectRows(page, ...rows) {
  await expect.poll(() => testTree(page), PATIENCE).toEqual(expect.arrayContaining(rows));
}

export async function unfold(page, label) {
  const row = testRow(page, label);
  if ((await row.getAttribute('aria-expanded')) === 'false') await row.locator('.monaco-tl-twistie').click();
}

export function testRow(page, label) {
  return page.locator('.test-explorer .monaco-list-row', { hasText: label }).first();
}

export function runRows(page, text = '') {
  return page.locator('.sidebar .customview-tree .monaco-list-row', { hasText: text });
}

/** Chooses an item of a row's context menu. A menu ignores clicks in its first moments, so the keyboard chooses. */
export async function chooseFromMenu(row, title) {
  await row.click({ button: 'right' });
  await row.page().getByRole('menuitem', { name: title }).hover();
  await row.page().keyboard.press('Enter');
}
