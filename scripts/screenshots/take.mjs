import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { openEditor } from '../../test/editor/support/editor';
import { CLI, REPOSITORY } from '../../test/support/project';

const SETTINGS = {
  'breadcrumbs.enabled': false,
  'editor.fontSize': 13,
  'editor.folding': false,
  'editor.occurrencesHighlight': 'off',
  'editor.scrollbar.horizontal': 'hidden',
  'editor.overviewRulerBorder': false,
  'editor.guides.indentation': false,
  'editor.minimap.enabled': false,
  'editor.renderLineHighlight': 'none',
  'editor.stickyScroll.enabled': false,
  'testing.automaticallyOpenTestResults': 'neverOpen',
  'workbench.activityBar.location': 'hidden',
  'workbench.colorTheme': 'Dark Modern',
};

/** The example with none of its runs, in a folder whose name can be shown. */
function freshExample() {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), 'casetrace-')));
  onTestFinished(() => rmSync(parent, { recursive: true, force: true }));
  const folder = join(parent, 'catalog');
  cpSync(join(REPOSITORY, 'examples/catalog'), folder, {
    recursive: true,
    filter: (path) => basename(path) !== '.casetrace',
  });
  mkdirSync(join(folder, '.git'));
  return folder;
}

async function take(editor, name) {
  await editor.runCommand('Notifications: Clear All Notifications');
  await editor.page.mouse.move(0, 0);
  // Lenses and live verdicts are drawn a moment after the panel.
  await editor.page.waitForTimeout(2000);
  await editor.page.locator('.part.editor').screenshot({ path: join(REPOSITORY, 'media/screenshots', `${name}.png`) });
}

test("the README's pictures", async () => {
  const folder = freshExample();
  const run = await execa(process.execPath, [CLI, 'run', 'catalog.cases.yaml'], { cwd: folder, reject: false });
  expect(run.stdout, run.stderr).toContain('32 results');
  const editor = await openEditor(folder, {
    settings: SETTINGS,
    viewport: { width: 1640, height: 1000 },
  });
  const panel = editor.panel();
  await editor.openFile('catalog.cases.yaml');
  await editor.runCommand('View: Close Primary Side Bar');
  await editor.clickLens(/fail/i, { above: 'id: monitor-usb-c-90w' });
  await panel.getByRole('tree', { name: 'Steps' }).waitFor();
  await take(editor, 'result');

  await editor.runCommand('View: Close All Editors');
  await editor.runCommand('Casetrace: Open latest run');
  await editor.page.setViewportSize({ width: 1200, height: 860 });
  await panel
    .getByText(/Weakest trait/)
    .first()
    .waitFor();
  await take(editor, 'overview');
});
