import { test } from 'vitest';
import { project } from '../support/project';
import { runHostTests } from './support/editor';

test('the extension sleeps until there is a suite', async () => {
  await runHostTests('activation', project({ 'compose.yaml': 'cases: []\n', 'agent.mjs': '' }).root);
});
