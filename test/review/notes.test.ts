import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { REVIEW_FILE } from '../../core/store/review-store';
import { shop } from './shop';

test("a note loses the secrets of the environment, of .env and of the suite's settings", async () => {
  const { json, read, write } = await shop(undefined, 'run_matrix: [{ name: live, api_key: from-the-suite }]\n');
  write('.env', 'SHOP_TOKEN=from-the-dot-env\n');
  const env = { SHOP_PASSWORD: 'from-the-shell' };
  const note = 'Try from-the-shell, from-the-dot-env or from-the-suite.';
  const redacted = 'Try [redacted], [redacted] or [redacted].';

  const triaged = await json(['review', '--case', 'weak', '--route', 'agent', '--note', note], { env });
  expect(triaged.triage.note).toBe(redacted);
  const marked = await json(['review', '--case', 'partial', '--override', 'a2', '--note', note], { env });
  expect(marked.items.flatMap(({ note }) => note ?? [])).toEqual([redacted]);
  expect(read(REVIEW_FILE)).not.toContain('from-the-');
});

test('a note is refused while its suite cannot be read, and a route alone is saved', async () => {
  const { cli, path, review, write } = await shop();
  write('shop.cases.yaml', 'cases: [');
  const refused = await cli(['review', '--case', 'weak', '--note', 'It skips the specs.']);
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/for secrets.*shop\.cases\.yaml:1/) });
  expect(existsSync(path(REVIEW_FILE))).toBe(false);
  expect((await review('weak', '--route', 'agent')).triage.route).toBe('agent');
});
