import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { casetraceSuite, failuresIn, projectWith, questions, SUITE, toolResult } from './inputs.mjs';
import { casetraceJson } from './measure.mjs';
import { startModel } from './model.mjs';

/** A project in which `count` cases have run once. */
export async function storedResults(count) {
  const model = await startModel();
  const items = questions(count);
  const root = projectWith({ [SUITE]: casetraceSuite(items, model.url) });
  const { summary } = await casetraceJson(['run', '--concurrency', '16'], root);
  model.close();
  assert.equal(summary.fail, failuresIn(items));
  return { root, summary };
}

/** Tool calls with results of about 300 bytes, but for the first, which has `firstBytes`. */
export function toolSteps(count, firstBytes = 300) {
  return questions(count).map((item, index) => ({
    kind: 'tool',
    name: index % 2 ? 'get_hotel' : 'search_hotels',
    input: { city: item.city, page: index },
    output: toolResult(item, index === 0 ? firstBytes : 300),
    duration_ms: item.nights,
  }));
}

/** A project with one case, which has run once for each reply. */
export async function storedReplies(...replies) {
  const testCase = { id: 'trip-1', inputs: { query: 'Find a hotel' }, outputs: { checks: [{ contains: 'Harbour' }] } };
  const root = projectWith({ [SUITE]: JSON.stringify({ target: { command: ['cat', 'reply'] }, cases: [testCase] }) });
  const runs = [];
  for (const reply of replies) {
    writeFileSync(join(root, 'reply'), JSON.stringify(reply));
    runs.push((await casetraceJson(['run'], root)).run);
  }
  return { root, runs };
}

/** Adds earlier copies of a project's one run, until it has `total`. */
export function addEarlierRuns(root, total) {
  const runs = join(root, '.casetrace/runs');
  const [id] = readdirSync(runs);
  const header = JSON.parse(readFileSync(join(runs, id, 'run.json'), 'utf8'));
  for (let count = 1; count < total; count++) {
    const created_at = new Date(Date.parse(header.created_at) - count * 3_600_000).toISOString();
    const earlier = `${created_at.replace(/[-:.Z]/g, '').replace('T', '-')}-0000`;
    cpSync(join(runs, id), join(runs, earlier), { recursive: true });
    writeFileSync(join(runs, earlier, 'run.json'), JSON.stringify({ ...header, id: earlier, created_at }));
  }
}
