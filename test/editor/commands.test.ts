import { test } from 'vitest';
import { project } from '../support/project';
import { SHOP_AGENT, SHOP_TARGET } from '../support/shop-agent';
import { runHostTests } from './support/editor';

const caseOf = (id, text) => `- id: ${id}
  inputs:
    query: ${id}
  outputs:
    checks:
      - contains: ${text}
`;

test('the commands, in a workspace of two projects', async () => {
  const shop = project({
    'agent.mjs': SHOP_AGENT,
    'casetrace.yaml': `${SHOP_TARGET}run_matrix:\n  - name: fast\n  - name: deep\n`,
    'shop.cases.yaml': caseOf('price', 'price') + caseOf('stock', 'deep'),
  });
  const desk = project({
    'agent.mjs': SHOP_AGENT,
    'casetrace.yaml': SHOP_TARGET,
    'desk.cases.yaml': caseOf('hours', 'hours'),
  });
  shop.write('both.code-workspace', JSON.stringify({ folders: [{ path: shop.root }, { path: desk.root }] }));
  await runHostTests('commands', shop.path('both.code-workspace'));
});
