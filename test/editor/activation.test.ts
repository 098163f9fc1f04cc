import { expect, test } from 'vitest';
import { project } from '../support/project';
import { runHostTests } from './support/editor';
import { PATIENCE } from './views';

test('the extension sleeps until there is a suite', async () => {
  const profile = await runHostTests('activation', project({ 'compose.yaml': 'cases: []\n', 'agent.mjs': '' }).root);
  // An extension wakes once, so this also rules out an earlier cause that was still at work.
  await expect.poll(profile.wokenBy, PATIENCE).toBe('onLanguage:casetrace');
});
