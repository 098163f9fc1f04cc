import { readdirSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { project } from '../support/project';
import * as run from './fixtures';
import { ids, imported, inTrace, lines, otlp, record } from './fixtures';

const SMALL_HEAP = { NODE_OPTIONS: '--max-old-space-size=40' };
const padded = (spans) =>
  spans.map((span) => ({ ...span, attributes: { ...span.attributes, padding: 'x'.repeat(40_000) } }));

test('spans stream through a heap smaller than the file, and a late span still finds its trace', async () => {
  const [late, ...early] = inTrace(0, run.genAi).toReversed();
  const middle = Array.from({ length: 400 }, (_, index) => otlp(inTrace(index + 1, padded(run.genAi))));
  const files = { 'a.jsonl': lines([otlp(early), ...middle]), 'rotated.jsonl': lines([otlp([late])]) };
  const { traces } = await imported(files, { env: SMALL_HEAP });
  expect(traces).toHaveLength(401);
  expect(traces.every(({ input_tokens, coverage }) => input_tokens === 250 && coverage === 'complete')).toBe(true);
});

test('many small traces fit a small heap, in order and with their attempts numbered', async () => {
  const [cases, secret] = [12_000, 'sk-test-4f9a8b7c6d5e'];
  // Each case comes back long after its first attempt, and half of them with a number that is taken.
  const rollouts = Array.from({ length: 2 * cases }, (_, index) => ({
    id: `${secret}-${index}`,
    task_id: `${index % cases}`.padEnd(800, '.'),
    attempt: index < cases || index % 2 ? 2 : 1,
    reward: index < cases || index % 4 ? 1 : 0,
    timestamp: run.iso((index * 7919) % 1000),
    input: 'Hi',
    output: 'Hello',
  }));
  const folder = project({ 'a.jsonl': lines(rollouts) });
  const env = { NODE_OPTIONS: '--max-old-space-size=32', SHOP_API_KEY: secret };
  const { traces, summary, run: id } = await folder.json(['import', 'a.jsonl'], { env });
  const expected = rollouts
    .map(({ timestamp }, index) => [timestamp, `[redacted]-${index} ${index < cases ? 2 : index % 2 ? 3 : 1}`])
    .sort(([a], [b]) => Date.parse(a) - Date.parse(b));
  expect(traces.findIndex((each, at) => `${each.id} ${each.attempt}` !== expected[at][1])).toBe(-1);
  expect([traces.length, summary]).toMatchObject([2 * cases, { total: cases, pass: 9000, fail: 3000 }]);
  expect(folder.read(`.casetrace/runs/${id}/plan.jsonl`).match(/\n/g)).toHaveLength(cases);
  expect(readdirSync(folder.path('.casetrace/runs'))).toEqual([id]);
});

test.each([
  ['name their trace', {}],
  ['name only their parent', { trace_id: undefined }],
])('runs that %s and all end in a second file wait on disk', async (_name, fields) => {
  const runs = Array.from({ length: 300 }, (_, number) =>
    run.langSmith.map((each) => ({
      ...each,
      id: `${number}-${each.id}`,
      trace_id: `${number}-r1`,
      parent_run_id: each.parent_run_id && `${number}-r1`,
      ...fields,
    })),
  ).flat();
  const posts = runs.map((each) => ({ ...each, outputs: null, end_time: null, padding: 'x'.repeat(40_000) }));
  const patches = runs.map(({ id, outputs, end_time }) => ({ id, outputs, end_time }));
  const files = { 'posts.jsonl': lines(posts), 'patches.jsonl': lines(patches) };
  const { traces } = await imported(files, { env: SMALL_HEAP });
  expect(traces.map(({ id, input_tokens, coverage }) => [id, input_tokens, coverage])).toEqual(
    Array.from({ length: 300 }, (_, number) => [`${number}-r1`, 250, 'complete']),
  );
});

test("a session is not ended early by messages that speak of another system's traces", async () => {
  const session = (conversation_id, fields) => (message) => ({ conversation_id, ...message, ...fields });
  const messages = [
    ...run.chat.slice(0, 2).map(session('a')),
    ...run.chat.map(session('b', { padding: 'x'.repeat(800_000) })),
    ...run.chat.slice(2).map(session('a', { metadata: { trace_id: 'elsewhere' } })),
  ];
  expect(ids(await imported({ 'a.jsonl': lines(messages) })).sort()).toEqual(['a', 'b']);
});

test('a late run that names its trace only in its path still finds it', async () => {
  const pathOf = (...ids) => ids.map((id) => `20260501T000000000000Z${id}`).join('.');
  const late = { ...run.langSmith[4], trace_id: undefined, dotted_order: pathOf('r1', 'r5') };
  const between = Array.from({ length: 30 }, (_, index) => otlp(inTrace(index, padded(run.genAi))));
  const { traces } = await imported({ 'a.jsonl': lines([...run.langSmith.slice(0, 4), ...between, late]) });
  expect(traces.filter(({ id }) => id === 'r1')).toMatchObject([{ input_tokens: 250, coverage: 'complete' }]);
});

test('interleaved sessions are each one conversation', async () => {
  const messages = run.chat.flatMap((message) =>
    ['a', 'b'].map((conversation_id) => ({ conversation_id, ...message, padding: 'x'.repeat(600_000) })),
  );
  const { traces } = await imported({ 'a.jsonl': lines(messages) });
  expect(traces).toMatchObject(
    ['a', 'b'].map((id) => ({ id, tool_calls: ['get_price', 'get_stock'], coverage: 'complete' })),
  );
});

test('a record past the size limit is refused while it unpacks', async () => {
  const bomb = Buffer.concat(Array(4000).fill(gzipSync(Buffer.alloc(2 ** 20, '['))));
  const { exitCode, error } = await imported({ 'bomb.gz': bomb }, { env: SMALL_HEAP });
  expect([exitCode, error]).toEqual([2, expect.stringContaining('which is the limit')]);
});

test('a ZIP entry past the size limit is refused unread', async () => {
  const zip = Buffer.from(zipSync({ 'samples/1.json': new Uint8Array(99) }));
  zip.writeUInt32LE(2 ** 30, zip.lastIndexOf('PK\x01\x02') + 24);
  expect((await imported({ 'log.eval': zip })).error).toContain('more than 256 MB');
});

test('what is nested past the limit is left out, and the rest is kept', async () => {
  const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
  const chain = Array.from({ length: 5000 }, (_, index) => run.span(index + 1, index, 'step', [index, 9000]));
  const rows = [
    record('a'),
    JSON.stringify([run.asking(run.call('c', 'find', deep))]),
    `{"input":${deep},"output":""}`,
    JSON.stringify(otlp(chain)),
  ];
  const answer = await imported({ 'a.jsonl': rows.join('\n') });
  expect(ids(answer)).toEqual(['a']);
  expect(answer.problems).toEqual(Array(3).fill(expect.stringContaining('nested')));
});
