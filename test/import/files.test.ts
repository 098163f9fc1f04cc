import { readdirSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { execa } from 'execa';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { Collector } from '../../core/run/import/collector';
import { importFiles } from '../../core/run/import/import-files';
import { ScratchFile } from '../../core/store/scratch-file';
import { Store } from '../../core/store/store';
import { traceSchema } from '../../core/trace/trace';
import { verdictSchema } from '../../core/trace/verdict';
import { UserError } from '../../core/util/errors';
import { project, REPOSITORY } from '../support/project';
import * as run from './fixtures';
import { ids, imported, inTrace, lines, otlp, record } from './fixtures';

describe('the command', () => {
  test('stores a run that show can print', async () => {
    const folder = project({ 'logs/chat.json': JSON.stringify(run.chat) });
    const { stdout } = await folder.cli(['import', 'logs/chat.json', '--run-tag', 'prod']);
    expect(stdout).toMatch(/^Imported 1 trace \(openai-chat\) as run /);
    expect(new Store(folder.root).header('latest')).toMatchObject({
      kind: 'import',
      imported: true,
      tags: ['prod'],
      suites: [{ file: 'logs/chat.json' }],
    });
    expect((await folder.cli(['show', 'latest', '--case', 'trace-1'])).stdout).toContain('get_stock');
  });

  test('lists traces earliest first', async () => {
    const at = (id, ms) => ({ id, timestamp: run.iso(ms), messages: run.chat });
    expect(ids(await imported({ 'a.jsonl': lines([at('late', 9), at('early', 1)]) }))).toEqual(['early', 'late']);
  });

  test('--suite lets two imports be compared', async () => {
    const rollout = (reward) => JSON.stringify({ task_id: 'stock', reward, messages: run.chat });
    const folder = project({ 'old.json': rollout(0), 'new.json': rollout(1) });
    const base = await folder.json(['import', 'old.json', '--suite', 'shop']);
    const next = await folder.json(['import', 'new.json', '--suite', 'shop']);
    expect((await folder.json(['compare', base.run, next.run])).fixed).toEqual(['stock']);
  });

  test('a file outside the project is stored without its path', async () => {
    const elsewhere = project({ 'chat.json': record('a') });
    expect((await project().json(['import', elsewhere.path('chat.json')])).traces[0].suite).toBe('chat.json');
  });

  test('a secret is in no stored file and no output', async () => {
    const secret = 'sk-test-4f9a8b7c6d5e';
    const text = `${JSON.stringify({ id: secret, input: secret, output: secret, note: secret })}\n{"key": ${secret}}\n`;
    const {
      folder,
      run: id,
      bodies,
      ...printed
    } = await imported({ 'log.jsonl': text }, { env: { SHOP_API_KEY: secret } });
    const stored = readdirSync(folder.path(`.casetrace/runs/${id}`)).map((name) =>
      folder.read(`.casetrace/runs/${id}/${name}`),
    );
    expect(JSON.stringify([stored, printed])).not.toContain('sk-test');
    expect(bodies[0].trace.redacted).toBe(true);
  });

  test('__proto__ is an ordinary name', async () => {
    const messages = JSON.stringify([run.chat[1], run.asking(run.call('constructor', '__proto__', '{"__proto__":1}'))]);
    const { traces, trace } = await imported({
      'a.json': `{"task_id":"__proto__","__proto__":{"a":1},"messages":${messages}}`,
    });
    expect(traces).toMatchObject([{ case: '__proto__', tool_calls: ['__proto__'] }]);
    expect(JSON.stringify([trace.steps[1].input, trace.source.metadata])).toBe(
      '[{"__proto__":1},{"task_id":"__proto__","__proto__":{"a":1}}]',
    );
  });

  test.each([
    ['other JSON', '{"name": "casetrace"}', 'Found no trace in bad.\nCasetrace reads:\n- OpenAI Chat'],
    ['an empty file', '', 'Found no trace in bad.'],
    [
      'JSON that is cut short',
      JSON.stringify(run.chat, null, 2).slice(0, -40),
      'At line 1: the JSON that starts there is cut',
    ],
    [
      'a missing comma',
      JSON.stringify(run.chat, null, 2).replace('"user",', '"user"'),
      'At line 8: it is not valid JSON',
    ],
    ['UTF-16', Buffer.from(`\uFEFF${record('a')}`, 'utf16le'), 'it is not UTF-8 text'],
    ['a ZIP that is cut short', zipSync({ 'samples/1.json': new Uint8Array(99) }).subarray(0, 60), 'Cannot read bad'],
  ])('%s is refused, and leaves no run', async (_name, bad, message) => {
    const { exitCode, error, folder } = await imported({ good: record('a'), bad });
    expect([exitCode, error]).toEqual([2, expect.stringContaining(message)]);
    expect(new Store(folder.root).runIds()).toEqual([]);
  });

  test('a cancelled import leaves no run', async () => {
    const folder = project({ 'a.jsonl': `${record('a')}\n${record('b')}\n` });
    const controller = new AbortController();
    const options = { root: folder.root, env: {}, signal: controller.signal, onTrace: () => controller.abort() };
    await expect(importFiles([folder.path('a.jsonl')], options)).rejects.toThrow('aborted');
    expect(new Store(folder.root).runIds()).toEqual([]);
  });
});

describe('damage', () => {
  test('a byte order mark, CRLF and blank lines are none', async () => {
    const answer = await imported({ 'a.jsonl': `\uFEFF${record('a')}\r\n\r\n  ${record('b')}` });
    expect([ids(answer), answer.problems]).toEqual([['a', 'b'], []]);
  });

  test('a bad line is reported by number, and the rest is kept', async () => {
    const text = [
      '{"id": "cut", "messages": [',
      record('a'),
      '{"id": "cu',
      '',
      record('b'),
      '{"other": 1}',
      'oops',
      record('c'),
    ].join('\n');
    const answer = await imported({ 'a.jsonl': text });
    expect(ids(answer)).toEqual(['a', 'b', 'c']);
    expect(answer.problems.map((sentence) => sentence.split(':')[0])).toEqual(
      [1, 3, 6, 7].map((line) => `a.jsonl, line ${line}`),
    );
    expect(answer.stderr).toContain('Left out a.jsonl, line 7: it is not valid JSON');
    expect([answer.exitCode, answer.stderr]).toEqual([3, expect.stringContaining('3 records could not be read')]);
  });

  test("a lost record is listed, however much of a program's output came before it", async () => {
    const { problems, exitCode } = await imported({
      'a.log': `${'[INFO] ready\n'.repeat(30)}${record('a')}\n{"id": "cu`,
    });
    expect([exitCode, ...problems.slice(-2)]).toEqual([
      3,
      expect.stringContaining('line 32'),
      '10 more records of a.log.',
    ]);
  });

  test("a program's output between console spans costs no span", async () => {
    const text = run.genAi.map((span) => `[INFO] next:\n${JSON.stringify(run.consoleSpan(span), null, 4)}\n`).join('');
    const { trace, exitCode } = await imported({ 'console.log': text });
    expect([trace.steps.length, trace.coverage, exitCode]).toEqual([5, 'complete', 0]);
  });

  test('a trace that lost a span to a bad line is partial, and its neighbour is not', async () => {
    const rows = [...inTrace(1, run.genAi), ...inTrace(2, run.genAi)].map((span) => JSON.stringify(otlp([span])));
    rows[7] = rows[7].slice(0, 200);
    expect((await imported({ 'a.jsonl': rows.join('\n') })).traces.map(({ coverage }) => coverage)).toEqual([
      'complete',
      'partial',
    ]);
  });

  const batch = (...spans) => JSON.stringify(otlp(spans.flat()));
  const later = (spans) => spans.map((span) => ({ ...span, start: span.start + 1000, end: span.end + 1000 }));
  const [root, first, ...rest] = run.genAi;
  test.each([
    [
      'a batch is cut before the first spans of traces that go on',
      [
        batch(inTrace(1, [first]), inTrace(2, [first]), inTrace(3, [first])).slice(0, 200),
        batch(inTrace(1, [...rest, root]), inTrace(2, [...rest, root]), inTrace(3, [...rest, root])),
        batch(inTrace(4, later(run.genAi))),
      ],
      'partial partial partial complete',
    ],
    [
      'the last run of a trace is cut before its ids',
      [...run.langSmith.slice(0, -1).map((each) => JSON.stringify(each)), '{"id": "r'],
      'partial',
    ],
    ['only the end of a line is left', ['"}}]}]}]}]}', batch(rest, [root])], 'partial'],
    ['a crash left zeros', [batch([root, first]), '\0'.repeat(99), batch(rest)], 'partial'],
  ])('no trace that a bad line may have held part of is complete: %s', async (_name, rows, coverages) => {
    const { bodies, exitCode } = await imported({ 'a.jsonl': rows.join('\n') });
    expect([exitCode, bodies.map(({ trace }) => trace.coverage).join(' ')]).toEqual([3, coverages]);
  });

  test('a compressed log that is cut short keeps its whole lines', async () => {
    const packed = gzipSync(Array.from({ length: 4000 }, (_, index) => `${record(index)}\n`).join(''));
    const { traces, problems } = await imported({ 'a.gz': packed.subarray(0, -100) });
    expect(traces.length).toBeGreaterThan(1000);
    expect(problems).toEqual([expect.stringContaining('cut short')]);
  });

  const SAMPLES = [
    { task_id: 1, trial: 0, reward: 1, feedback: { score: 1 }, messages: run.chat },
    run.responses,
    run.anthropic,
    run.claudeCode,
    otlp(run.genAi),
    otlp(run.openInference),
    otlp(run.openLlmetry),
    otlp(run.aiSdk),
    run.jaeger(run.genAi),
    run.genAi.map(run.consoleSpan),
    run.langSmith,
    run.langfuse,
    run.agentsSdk,
    run.inspectSample,
    run.atif,
    {
      success: true,
      prompt: { raw: 'Hi' },
      vars: {},
      response: { output: 'Hello' },
      gradingResult: { componentResults: [{ pass: true }] },
    },
  ];

  test('any value in any place gives valid traces or a problem, never a crash', () => {
    const odd = fc.oneof(
      fc.constantFrom(null, '', -1, 1e308, true, [], {}, [null], '{', '[[]]', 'constructor', 'r1', { toString: 1 }),
      fc.jsonValue({ maxDepth: 2 }),
    );
    const slotsOf = (value) =>
      Object.entries(value).flatMap(([key, item]) => [
        [value, key],
        ...(item && typeof item === 'object' ? slotsOf(item) : []),
      ]);
    const scratch = new ScratchFile(new Store(project().root));
    let stored = 0;
    const holds = (sample, edits) => {
      const value = JSON.parse(JSON.stringify(sample));
      const slots = slotsOf(value);
      for (const [at, replacement] of edits) {
        const [owner, key] = slots[at % slots.length];
        owner[key] = replacement;
      }
      const trace = (_file, found) => {
        const { steps } = traceSchema.parse(JSON.parse(JSON.stringify(found.trace)));
        expect(steps.every(({ id, parent = 0 }, index) => id === index + 1 && parent < id)).toBe(true);
        for (const verdict of found.verdicts ?? []) verdictSchema.parse(verdict);
        stored++;
      };
      const collector = new Collector(scratch, { trace, problem() {} });
      collector.read({ place: 'line 1', line: 1, size: 0, value });
      for (const group of collector.pending.takeAll()) collector.assemble(group);
    };
    const edits = fc.array(fc.tuple(fc.nat(100_000), odd), { minLength: 1, maxLength: 6 });
    fc.assert(fc.property(fc.constantFrom(...SAMPLES), edits, holds), { seed: 6, numRuns: 3000 });
    expect(stored).toBeGreaterThan(2000);
  });

  test('a file cut or spoilt anywhere gives a readable run or a clear error', async () => {
    const folder = project();
    const store = new Store(folder.root);
    const texts = [lines(SAMPLES), JSON.stringify(run.langfuse, null, 2), lines(run.claudeCode)].map((text) =>
      Buffer.from(text),
    );
    const files = [
      ...texts,
      gzipSync(texts[0]),
      zipSync({ 'samples/1.json': Buffer.from(JSON.stringify(run.inspectSample)) }),
    ];
    const holds = async (whole, at, byte) => {
      const bytes = Buffer.from(whole);
      folder.write(
        'a',
        byte === null
          ? bytes.subarray(0, at % bytes.length)
          : bytes.fill(byte, at % bytes.length, (at % bytes.length) + 1),
      );
      const outcome = await importFiles([folder.path('a')], { root: folder.root, env: {} }).catch((error) => error);
      if (outcome instanceof Error) return void expect(outcome).toBeInstanceOf(UserError);
      const stored = store.read(outcome.run);
      expect([stored.damage, stored.summary]).toEqual([[], outcome.summary]);
    };
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...files), fc.nat(1e6), fc.option(fc.nat(255), { freq: 2 }), holds),
      { seed: 6, numRuns: 80 },
    );
  });
});

test('the corpus check fails on a figure that differs', async () => {
  const figures = {
    file: 'chat.json',
    traces: 1,
    toolCalls: 2,
    firstTraceTools: ['get_price', 'get_stock'],
    inputTokens: null,
    outputTokens: null,
  };
  const expected = [figures, { ...figures, toolCalls: 3 }, { file: 'labels.csv', traces: null }];
  const folder = project({ 'chat.json': record('a'), 'expected.json': JSON.stringify(expected) });
  const { stdout, exitCode } = await execa(process.execPath, ['scripts/check-corpus.mjs', folder.root], {
    cwd: REPOSITORY,
    reject: false,
  });
  expect([exitCode, stdout]).toEqual([1, 'FAIL chat.json: tool calls: expected 3, got 2\n1 passed, 1 failed']);
});
