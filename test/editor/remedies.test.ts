import { test } from 'vitest';
import { project } from '../support/project';
import { openEditor } from './support/editor';

const suite = (outputs) =>
  JSON.stringify({
    target: { module: { path: 'agent.mjs' } },
    cases: [{ id: 'a', inputs: { query: 'Well?' }, outputs }],
  });

async function openLatest(root) {
  const editor = await openEditor(root);
  await editor.openFile('a.cases.yaml');
  await editor.runCommand('Casetrace: Open latest run');
  return { editor, panel: editor.panel() };
}

test('a fix that came with a tighter check counts once the base is re-graded', async () => {
  const { root, cli, write } = project({
    'agent.mjs': 'export default () => "no";',
    'a.cases.yaml': suite({ checks: [{ contains: 'yes' }] }),
  });
  await cli(['run']);
  write('agent.mjs', 'export default () => "yes";');
  write('a.cases.yaml', suite({ checks: [{ equals: 'yes' }] }));
  await cli(['run']);
  const { panel } = await openLatest(root);
  await panel.getByRole('button', { name: 'Since the run of' }).click();
  await panel.getByText('Of the edited results, which are left out, 1 now passes.').waitFor();
  await panel.getByRole('button', { name: 'Re-grade the base and compare' }).click();
  await panel.getByText('0 regressed and 1 fixed, of 1.').waitFor();
  await panel.getByText(/re-graded/).waitFor();
});

test('a verdict that lacks a judge leads to setting one up', async () => {
  const { root, cli } = project({
    'agent.mjs': 'export default () => "yes";',
    'a.cases.yaml': suite({ assertions: ['Agrees'] }),
  });
  await cli(['run']);
  const { editor, panel } = await openLatest(root);
  await panel.getByRole('listbox').getByRole('option').click();
  await panel.getByRole('button', { name: 'Set up a judge…' }).click();
  await editor.page.locator('.quick-input-widget', { hasText: /judge/i }).waitFor();
});
