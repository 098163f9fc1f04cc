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
  const { editor, panel } = await openLatest(root);
  await panel.getByRole('button', { name: /^Since the run of .*: 1 edited result now passes$/ }).click();
  await panel.getByText(/^1 edited result now passes, but/).waitFor();
  await editor.screenshot('remedies-edited');
  await panel.getByRole('button', { name: 'Re-grade the base and compare' }).click();
  await panel.getByText('0 regressed and 1 fixed, of 1.').waitFor();
  await panel.getByText(/re-graded/).waitFor();
  await panel.getByRole('button', { name: 'Back', exact: true }).click();
  await panel.getByRole('button', { name: 'Compare with the stored re-grade' }).click();
  await panel.getByText('0 regressed and 1 fixed, of 1.').waitFor();
  await editor.runCommand('View: Show Casetrace');
  await editor.page
    .getByRole('treeitem')
    .getByText(/^re-graded · 1 failed/)
    .waitFor();
  await editor.screenshot('remedies-regraded');
});

test('five runs of a failure before its fix and five after it prove the fix', async () => {
  const caseOf = (id, outputs) => ({ id, inputs: { query: 'Well?' }, outputs });
  const cases = [caseOf('agrees', { checks: [{ contains: 'yes' }] }), caseOf('polite', { assertions: ['Is polite'] })];
  const { root, cli, write } = project({
    'agent.mjs': 'export default () => "No, never.";',
    'a.cases.yaml': JSON.stringify({ target: { module: { path: 'agent.mjs' } }, cases }),
  });
  await cli(['run']);
  const { editor, panel } = await openLatest(root);
  const button = (name) => panel.getByRole('button', { name });
  const wrong = panel.getByRole('region', { name: 'What went wrong' });
  await wrong.getByRole('button', { name: 'Open polite' }).waitFor();
  await editor.screenshot('remedies-wrong');
  await button('Open agrees').getByText('Answered: No, never.').click();
  await button(/^Run 5 times$/).waitFor();
  await editor.screenshot('remedies-failure');
  await button('Run 5 times').click();
  await wrong.getByText('0/5').waitFor();
  await button('Since the run of').waitFor();

  write('agent.mjs', 'export default () => "yes";');
  await editor.runCommand('Casetrace: Run suite');
  await button(/^Since the run of .*: 1 fixed$/).click();
  await panel.getByText('That could be noise').waitFor();
  await editor.screenshot('remedies-advice');
  await button('Run 5 times').click();
  await button(/^Since the run of .*: 1 fixed$/).click();
  await panel.getByText(/^Fixed\. .* \(0\/5 → 5\/5\), with p = 0\.0079\.$/).waitFor();
  await button(/^New, .*: 5\/5/).waitFor();
  await editor.runCommand('View: Show Casetrace');
  await editor.page.getByRole('treeitem').getByText('agrees ×5').first().waitFor();
  await editor.screenshot('remedies-proof');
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
