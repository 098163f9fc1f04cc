import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { project, REPOSITORY } from '../support/project';

const { jobs } = parse(readFileSync(join(REPOSITORY, 'examples/ci/github-actions.yml'), 'utf8'));
const SHARDS = jobs.shard.strategy.matrix.shard;
const CASETRACE = 'npx --no-install casetrace ';

/** A fresh checkout, whose agent gets one of five cases wrong. */
function checkout(wrong) {
  const cases = [...'abcde'].map(
    (id) => `  - { id: ${id}, inputs: { query: Hello }, outputs: { checks: [contains: right] } }`,
  );
  return project({
    'shop.cases.yaml': ['target:', '  module: { path: agent.mjs }', 'cases:', ...cases].join('\n'),
    'agent.mjs': `export default (request) => (request.case === '${wrong}' ? 'wrong' : 'right');`,
  });
}

/** Runs the casetrace command of the step that has these words, with what GitHub and the shell would fill in. */
function runStep(machine, job, words, shard) {
  const { run } = job.steps.findLast((step) => step.run?.startsWith(CASETRACE) && step.run.includes(words));
  const args = run
    .slice(CASETRACE.length)
    .replace('${{ matrix.shard }}', shard)
    .replace('${{ strategy.job-total }}', SHARDS.length)
    .split(' ')
    .flatMap((arg) => (arg === 'shards/*' ? readdirSync(machine.path('shards')).map((id) => `shards/${id}`) : arg));
  return machine.cli(args, { env: { GITHUB_STEP_SUMMARY: machine.path('summary.md') } });
}

/** Runs the shard jobs, and gives the deciding job's machine with their artifacts downloaded. */
async function afterShards(wrong, shards = SHARDS) {
  const decider = checkout(wrong);
  const pathOf = (job, action) => job.steps.find(({ uses }) => uses?.includes(action)).with.path;
  for (const shard of shards) {
    const machine = checkout(wrong);
    expect(await runStep(machine, jobs.shard, '--shard', shard)).toMatchObject({ exitCode: 0 });
    cpSync(machine.path(pathOf(jobs.shard, 'upload')), decider.path(pathOf(jobs.decide, 'download')), {
      recursive: true,
    });
  }
  return decider;
}

test("the example workflow passes on main, and then stops a pull request's regression at the same pass rate", async () => {
  const main = await afterShards('a');
  expect(await runStep(main, jobs.decide, 'shards/* --min-pass-rate')).toMatchObject({ exitCode: 0 });
  expect(await runStep(main, jobs.decide, '--prune')).toMatchObject({ exitCode: 0 });

  const pullRequest = await afterShards('b');
  cpSync(main.path('.casetrace/runs'), pullRequest.path('.casetrace/runs'), { recursive: true });
  const { exitCode, stdout } = await runStep(pullRequest, jobs.decide, '--baseline');
  expect(exitCode).toBe(1);
  expect(stdout).toContain('::error file=shop.cases.yaml,line=5,title=b failed::');
  expect(pullRequest.read('summary.md')).toContain('1 result no longer passes: `b` (fail)');
  expect(existsSync(pullRequest.path('report.html'))).toBe(true);
});

test('the example workflow fails when a shard is missing', async () => {
  const decider = await afterShards('none', SHARDS.slice(1));
  expect(await runStep(decider, jobs.decide, 'shards/* --min-pass-rate')).toMatchObject({ exitCode: 2 });
});
