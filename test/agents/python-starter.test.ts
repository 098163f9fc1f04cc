import { expect, test } from 'vitest';
import { project } from '../support/project';

test('the Python starter is clean and passes with no key', async () => {
  const { cli, json } = project();
  await cli(['init', '--target', 'python', '--name', 'my-shop']);
  expect((await json(['validate'])).diagnostics).toEqual([]);
  expect(await json(['run'])).toMatchObject({ exitCode: 0, summary: { total: 3, pass: 3 } });
});
