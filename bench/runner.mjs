import assert from 'node:assert/strict';
import { casetraceSuite, failuresIn, projectWith, promptfooConfig, questions, SUITE } from './support/inputs.mjs';
import {
  atLeast,
  atMost,
  casetrace,
  casetraceJson,
  FEW_ROUNDS,
  medians,
  memory,
  ROUNDS,
  row,
  runNode,
  table,
  time,
} from './support/measure.mjs';
import { startModel } from './support/model.mjs';
import { programOf } from './support/peers.mjs';

const CONCURRENCY = 16;
const QUIET = Object.fromEntries(
  ['TELEMETRY', 'UPDATE', 'SHARING', 'REMOTE_GENERATION'].map((name) => [`PROMPTFOO_DISABLE_${name}`, '1']),
);

const PEER_ENV = { ...QUIET, PROMPTFOO_CONFIG_DIR: projectWith() };
/** The peer is spared its table and progress bar. We print a line for each result, as in any CI log. */
const PEER_FLAGS = ['--no-cache', '--no-table', '--no-progress-bar', '-j', `${CONCURRENCY}`];

/** Each runner must make one request per call, store its results, and find exactly the failures that were planted. */
async function race(count, { latencyMs = 0, judged = false, rounds = ROUNDS, peerRounds = rounds } = {}) {
  const model = await startModel(latencyMs);
  const items = questions(count);
  const expected = [count - failuresIn(items), failuresIn(items)];
  const root = projectWith({
    [SUITE]: casetraceSuite(items, model.url, { judged }),
    'promptfooconfig.yaml': promptfooConfig(items, model.url, { judged }),
  });

  const measure = (run, countsOf, times) =>
    medians(async () => {
      model.requests = 0;
      const { ms, mib, stdout } = await run();
      assert.equal(model.requests, count * (judged ? 2 : 1));
      assert.deepEqual(await countsOf(stdout), expected, stdout.slice(-900));
      return { ms, mib };
    }, times);
  async function storedCounts() {
    const { summary } = await casetraceJson(['show', 'latest'], root);
    return [summary.pass, summary.fail];
  }
  const printedCounts = (stdout) =>
    ['passed', 'failed'].map((word) => Number(new RegExp(`([\\d,]+) ${word}`).exec(stdout)?.[1].replaceAll(',', '')));

  const runOurs = () => casetrace(['run', '--no-cache', '--concurrency', `${CONCURRENCY}`], root);
  const runPeer = () => runNode([programOf('promptfoo'), 'eval', ...PEER_FLAGS], root, PEER_ENV);
  const ours = await measure(runOurs, storedCounts, rounds);
  const peer = await measure(runPeer, printedCounts, peerRounds);
  model.close();
  return { ours, peer };
}

export default async function runner() {
  // A first run creates the peer's database, and fills the caches of both.
  await race(1, { rounds: 1 });
  table('Running', 'Work', 'Casetrace', 'promptfoo', 'Ratio', 'Goal');
  const timeRow = (work, { ours, peer }, goal) =>
    row(`${work}, whole process`, time(ours.ms), time(peer.ms), ...atLeast(peer.ms / ours.ms, goal));
  timeRow('1 case', await race(1), 6);
  timeRow('1,000 cases', await race(1000), 8);
  const { ours, peer } = await race(10_000, { peerRounds: 1 });
  timeRow('10,000 cases', { ours, peer }, 10);
  row('10,000 cases, peak memory', memory(ours.mib), memory(peer.mib), ...atLeast(peer.mib / ours.mib, 3));

  const judged = await race(200, { latencyMs: 200, judged: true, rounds: FEW_ROUNDS });
  const ideal = Math.ceil(200 / CONCURRENCY) * 400;
  row(
    `200 judged cases, 200 ms a call, against the ideal ${time(ideal)}`,
    time(judged.ours.ms),
    time(judged.peer.ms),
    ...atMost(judged.ours.ms / ideal, 1.1),
  );
}
