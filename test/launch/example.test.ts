import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { modelServer } from '../support/model-server';
import { project, REPOSITORY } from '../support/project';

function example() {
  const copy = project();
  cpSync(join(REPOSITORY, 'examples/catalog'), copy.root, {
    recursive: true,
    filter: (path) => !path.endsWith('.casetrace'),
  });
  return copy;
}

test('the example has no diagnostics, not even hints', async () => {
  expect(await example().json(['validate'])).toMatchObject({ exitCode: 0, diagnostics: [] });
});

test('the careful strategy passes every case, and the naive one fails on what its trace shows', async () => {
  const { json } = example();
  const { results, summary, exitCode } = await json(['run', 'catalog.cases.yaml']);
  const failures = results
    .filter(({ status }) => status !== 'pass')
    .map(({ config, case: id, verdicts }) => {
      const failed = verdicts.filter(({ status }) => status !== 'pass').map(({ evaluator }) => evaluator);
      return `${config} ${id}: ${[...new Set(failed)].join(', ')}`;
    });
  expect(failures).toEqual([
    'naive monitor-usb-c-90w: contains, called',
    'naive laptop-light-long-battery: contains, not_contains',
    'naive monitor-nothing-fits: not_contains, contains',
    'naive monitor-similar-name: contains, called',
    'naive dock-warehouse-down: no_retry_storm, contains, called',
    'naive policy-return-window: contains',
    'naive monitor-wrong-premise-in-passing: contains',
  ]);
  expect(summary).toMatchObject({ total: 32, pass: 25, fail: 7 });
  expect(exitCode).toBe(1);
});

test('the judged suite sends nothing until it names a judge, even with a key at hand', async () => {
  const server = await modelServer('unused');
  const env = { OPENAI_API_KEY: 'sk-not-a-real-key', OPENAI_BASE_URL: server.url };
  const { results } = await example().json(['run', 'judged.cases.yaml'], { env });
  const judged = results.flatMap(({ verdicts }) => verdicts.filter(({ evaluator }) => evaluator === 'correctness'));
  expect(judged.map(({ status }) => status)).toEqual(Array(10).fill('ungraded'));
  expect(server.requests).toEqual([]);
});
