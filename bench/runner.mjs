import assert from 'node:assert/strict';
import { casetraceSuite, failuresIn, projectWith, promptfooConfig, questions } from './support/inputs.mjs';
import { atLeast, atMost, casetrace, medians, memory, ROUNDS, row, runNode, table, time } from './support/measure.mjs';
import { startModel } from './support/model.mjs';
import { programOf } from './support/peers.mjs';

const CONCURRENCY = 16;
const QUIET = Object.fromEntries(
  ['TELEMETRY', 'UPDATE', 'SHARING', 'REMOTE_GENERATION'].map((name) => [`PROMPTFOO_DISABLE_${name}`, '1']),
);

/** Both runners take turns on the same cases, and each must find exactly the failures that were planted. */
async function race(count, { latencyMs = 0, judged = false, rounds = ROUNDS } = {}) {
  const model = await startModel(latencyMs);
  const items = questions(count);
  const failures = failuresIn(items);
  const root = projectWith({
    'trips.cases.yaml': casetraceSuite(items, model.url, { judged }),
    'promptfooconfig.yaml': promptfooConfig(items, model.url, { judged }),
  });
  const peerEnv = { ...QUIET, PROMPTFOO_CONFIG_DIR: projectWith() };
  const peer = (...args) =>
    runNode([programOf('promptfoo'), 'eval', '--no-cache', '-j', `${CONCURRENCY}`, ...args], root, peerEnv);
  // The peer's first run creates its database.
  await peer('--filter-first-n', '1');

  const figures = await medians(async () => {
    model.requests = 0;
    const ours = await casetrace(['run', '--no-cache', '--concurrency', `${CONCURRENCY}`], root);
    const theirs = await peer();
    const { summary } = JSON.parse((await casetrace(['show', 'latest', '--json'], root)).stdout);
    assert.deepEqual([summary.pass, summary.fail], [count - failures, failures]);
    const countOf = (word) => Number(new RegExp(`([\\d,]+) ${word}`).exec(theirs.stdout)?.[1].replaceAll(',', ''));
    assert.deepEqual([countOf('passed'), countOf('failed')], [count - failures, failures], theirs.stdout.slice(-900));
    assert.equal(model.requests, 2 * count * (judged ? 2 : 1));
    return { ms: ours.ms, mib: ours.mib, peerMs: theirs.ms, peerMib: theirs.mib };
  }, rounds);
  model.close();
  return figures;
}

export default async function runner() {
  table('Running', 'Work', 'Casetrace', 'promptfoo', 'Ratio', 'Goal');
  for (const [count, goal] of [
    [1, 6],
    [1000, 8],
    [10_000, 10],
  ]) {
    const { ms, mib, peerMs, peerMib } = await race(count, { rounds: count > 1000 ? Math.min(3, ROUNDS) : ROUNDS });
    const work = count === 1 ? '1 case' : `${count.toLocaleString('en')} cases`;
    row(`${work}, whole process`, time(ms), time(peerMs), ...atLeast(peerMs / ms, goal));
    if (count > 1000) row(`${work}, peak memory`, memory(mib), memory(peerMib), ...atLeast(peerMib / mib, 3));
  }
  const { ms, peerMs } = await race(200, { latencyMs: 200, judged: true, rounds: Math.min(3, ROUNDS) });
  const ideal = Math.ceil(200 / CONCURRENCY) * 400;
  row(
    `200 judged cases, 200 ms a call, against the ideal ${time(ideal)}`,
    time(ms),
    time(peerMs),
    ...atMost(ms / ideal, 1.1),
  );
}
