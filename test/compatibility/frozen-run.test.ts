import { cpSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { judgeAll, modelServer } from '../support/model-server';
import { project } from '../support/project';

const RUN = '20270102-165500190-e6f3';
const STATUSES = {
  'due-date quick': 'fail',
  'due-date thorough': 'pass',
  'renewal quick': 'fail',
  'renewal thorough': 'pass',
  'fines quick': 'error',
  'fines thorough': 'pass',
};

const statusesOf = (results) => Object.fromEntries(results.map((each) => [`${each.case} ${each.config}`, each.status]));

function thawed() {
  const folder = project();
  cpSync(join(import.meta.dirname, 'fixtures/v1'), folder.root, { recursive: true });
  mkdirSync(folder.path('.casetrace'));
  renameSync(folder.path('runs'), folder.path('.casetrace/runs'));
  return folder;
}

test('a version 1 run opens whole, with its traces and verdicts', async () => {
  const { json, cli } = thawed();
  const shown = await json(['show']);
  expect(shown).toMatchObject({ run: RUN, state: 'finished', exitCode: 0, stderr: '' });
  expect(statusesOf(shown.results)).toEqual(STATUSES);
  expect(shown.results.map(({ attempts }) => attempts.length)).toEqual([2, 2, 2, 2, 2, 2]);

  const [judged] = (await json(['show', '--case', 'renewal', '--config', 'quick'])).results[0].verdicts;
  expect(judged).toMatchObject({ by: 'judge', score: 0.7, evidence: [{ quote: 'No, sorry.' }] });
  expect(judged.findings.map(({ verdict }) => verdict)).toEqual(['met', 'missed']);
  expect(judged.samples.map(({ score }) => score).sort()).toEqual([0.7, 0.7, 1]);

  const trace = async (id, config) => (await cli(['show', '--case', id, '--config', config])).stdout;
  expect(await trace('due-date', 'thorough')).toContain('{"title":"café guide","due":"14 March","reserved":true}');
  expect(await trace('fines', 'quick')).toContain('The ledger is down');
});

test('it reports the same figures', async () => {
  const { json, cli, read } = thawed();
  expect(await json(['report'])).toMatchObject({
    summary: { total: 6, pass: 3, fail: 2, error: 1, ungraded: 0 },
    scorecard: { cases: 3, attempts: 12, flaky: 1, steps_per_task: 0.7 },
    stderr: '',
  });
  expect((await cli(['report', '--html', 'report.html'])).exitCode).toBe(0);
  expect(read('report.html')).toContain('it skips find_loan');
});

test('it is graded again without its agent', async () => {
  const { json, write } = thawed();
  write('agent.mjs', 'throw new Error("The agent was called.");');
  const judge = await modelServer((request) => judgeAll(request));
  const graded = await json(['grade', RUN], { env: { JUDGE_URL: judge.url } });
  expect(statusesOf(graded.results)).toEqual({ ...STATUSES, 'renewal quick': 'pass' });
});

test('a version 1 review file still belongs to its run, calibrates, and is judged again', async () => {
  const { json } = thawed();
  const { failures, queue, stderr } = await json(['review']);
  expect(stderr).toBe('');
  expect(failures[0]).toMatchObject({ case: 'due-date', attempt: 2, route: 'agent', label: 'wrong_tool' });
  expect(queue.filter(({ done }) => done).map(({ overrides }) => overrides)).toEqual([0, 1, 1]);

  const confusion = { both_pass: 3, false_pass: 0, false_fail: 1, both_fail: 0 };
  expect(await json(['calibrate'])).toMatchObject({ n: 4, agreement: 0.75, confusion, exitCode: 0 });
  const judge = await modelServer((request) => judgeAll(request));
  expect(await json(['calibrate', '--rejudge'], { env: { JUDGE_URL: judge.url } })).toMatchObject({
    n: 4,
    agreement: 1,
  });
});
