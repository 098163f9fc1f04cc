import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resultsBehind } from '../../core/insight/filter';
import { overviewOf } from '../../core/insight/overview';
import { rowsOf } from '../../core/insight/rows';
import { tally } from '../../core/trace/status';
import { calls, projectWithRuns, verdict, withStatuses } from './stored-run';

const status = fc.constantFrom('pass', 'fail', 'error', 'ungraded');
const names = fc.subarray(['a', 'b', '__proto__']);
const attempt = fc.record({
  verdicts: fc.array(
    fc.tuple(fc.constantFrom('contains', 'called'), status).map((pair) => verdict(...pair)),
    { maxLength: 3 },
  ),
});
const result = fc.record({
  config: fc.constantFrom('fast', 'deep'),
  traits: names,
  distractors: names,
  tags: names,
  pass_if: fc.constantFrom('majority', 'all', 'any'),
  attempts: fc.array(attempt, { minLength: 1, maxLength: 3 }),
});

test('every slice and cell is the tally of the results that it opens', () => {
  const { store } = projectWithRuns();
  const property = fc.property(fc.array(result, { minLength: 1, maxLength: 12 }), (results) => {
    const run = store(results);
    const { breakdowns, coverage } = overviewOf(run);
    const check = (summary, filter) => expect(summary).toMatchObject(tally(resultsBehind(run, filter)));
    for (const { dimension, slices } of breakdowns) {
      for (const slice of slices) {
        check(slice, { [dimension]: slice.name });
        for (const entry of slice.entries) check(entry, { [dimension]: slice.name, config: entry.config });
      }
    }
    for (const { trait, cells } of coverage?.rows ?? []) {
      for (const { summary, distractor } of cells) check(summary, { trait, distractor });
    }
  });
  fc.assert(property, { seed: 7, numRuns: 40 });
});

const idsOf = (run, filter) => resultsBehind(run, filter).map((match) => match.result.case);

test('a rate opens the results that spoil it, and an amount opens the largest first', () => {
  const traced = (id, steps, latency_ms) => ({
    case: id,
    attempts: [{ trace: { steps, coverage: 'complete', latency_ms } }],
  });
  const run = projectWithRuns().store([
    traced('calm', calls(['a']), 5),
    traced('loop', calls(['a'], ['a'], ['a']), 9),
    { case: 'unseen' },
  ]);
  expect(idsOf(run, { figure: 'loop_rate' })).toEqual(['loop']);
  expect(idsOf(run, { figure: 'latency_p95_ms' })).toEqual(['loop', 'calm']);
});

test('search needs every word, in any letter case, and takes no patterns', () => {
  const run = projectWithRuns().store([{ case: 'dock', question: 'Is the Orin (27") in stock?' }, { case: 'orin' }]);
  expect(idsOf(run, { search: ' ORIN  (27 ' })).toEqual(['dock']);
  expect(idsOf(run, { search: '.*' })).toEqual([]);
});

test('rows come in pages with failures first, and an overview does not grow with the run', () => {
  const run = projectWithRuns().store(
    withStatuses(`${'p'.repeat(248)}ef`).map((each, index) => ({ ...each, tags: [`t${index}`] })),
  );
  const pages = [0, 1, 2].map((page) => rowsOf(run, { filter: {}, byCase: false, page }));
  expect(pages.map(({ rows }) => rows.length)).toEqual([100, 100, 50]);
  expect(pages[0].rows.slice(0, 3).map(({ cells }) => cells[0].status)).toEqual(['fail', 'error', 'pass']);
  const tags = overviewOf(run).breakdowns.find(({ dimension }) => dimension === 'tag');
  expect([tags.slices.length, tags.count]).toEqual([100, 250]);
});

test('side by side, a case that matches in one entry is shown with all of them', () => {
  const run = projectWithRuns().store([
    { case: 'a', config: 'fast', attempts: 'p' },
    { case: 'a', config: 'deep', attempts: 'f' },
    { case: 'b', config: 'fast', attempts: 'p' },
  ]);
  const { rows } = rowsOf(run, { filter: { status: 'fail' }, byCase: true, page: 0 });
  expect(rows.map(({ cells }) => cells.map((cell) => cell.status))).toEqual([['pass', 'fail']]);
});
