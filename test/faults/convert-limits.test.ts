import { expect, test } from 'vitest';
import { project } from '../support/project';

const convert = (name, text) =>
  project({ [name]: text }).cli(['init', '--from', name], { env: { NODE_OPTIONS: '--max-old-space-size=48' } });

test('a source past the size limit is refused unread', async () => {
  const { exitCode, stderr } = await convert('tests.csv', `question,answer\n${'a,b\n'.repeat(5_000_000)}`);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('over 20 MB')]);
});

test('lists that multiply past the limit are not expanded', async () => {
  const vars = Object.fromEntries([...'abcdefghijkl'].map((name) => [name, [...'0123456789']]));
  const tests = [{ vars }, { vars: { a: 'Hi' } }].map((each) => ({
    ...each,
    assert: [{ type: 'contains', value: 'x' }],
  }));
  const { stdout, stderr } = await convert('promptfooconfig.yaml', JSON.stringify({ prompts: ['{{a}}'], tests }));
  expect(stdout + stderr).toContain('over 1000 combinations');
});
