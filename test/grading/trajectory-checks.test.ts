import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { costOf } from '../../core/evaluators/cost';
import { validateCalls } from '../../core/grade/checks';
import { call, check, judgeWith, traceOf } from './support';

const tools = {
  search: { parameters: { type: 'object', properties: { max: { type: 'number' } } } },
  specs: { parameters: {} },
};
const steps = [
  call('search', { max: 400, filter: { usb: true, size: 27 } }),
  call('specs', { id: 'a' }),
  call('specs', { id: 'b' }),
];
const llm = (more = {}) => ({ kind: 'llm', name: 'm', status: 'ok', ...more });
const tokens = (input_tokens, output_tokens) => ({ input_tokens, output_tokens });

describe.each([
  [{ allowed_tools: ['search', 'specs'] }, 'pass', 'ungraded'],
  [{ allowed_tools: ['search'] }, 'fail', 'fail'],
  [{ forbidden_tools: ['order'] }, 'pass', 'ungraded'],
  [{ forbidden_tools: ['specs'] }, 'fail', 'fail'],
  [{ called: 'search' }, 'pass', 'pass'],
  [{ called: 'order' }, 'fail', 'ungraded'],
  [{ called: { tool: 'search', args: { filter: { usb: true } } } }, 'pass', 'pass'],
  [{ called: { tool: 'search', args: { max: '400' } } }, 'fail', 'ungraded'],
  [{ called: { tool: 'specs', times: 2 } }, 'pass', 'ungraded'],
  [{ called: { tool: 'specs', times: 1 } }, 'fail', 'fail'],
  [{ called: { tool: 'specs', times: { min: 2 } } }, 'pass', 'pass'],
  [{ called: { tool: 'order', times: 0 } }, 'pass', 'ungraded'],
  [{ called: { tool: 'specs', result: 'ok', succeeded: true } }, 'pass', 'pass'],
  [{ called: { tool: 'specs', succeeded: true, times: 0 } }, 'fail', 'fail'],
  [{ called: { tool: 'specs', succeeded: false, times: 0 } }, 'pass', 'ungraded'],
  [{ called: { tool: 'specs', turn: 1 } }, 'pass', 'pass'],
  [{ sequence: ['search', 'specs'] }, 'pass', 'pass'],
  [{ sequence: ['specs', 'search'] }, 'fail', 'ungraded'],
  [{ sequence: { tools: ['search', 'specs', 'specs'], mode: 'exact' } }, 'pass', 'ungraded'],
  [{ sequence: { tools: ['search', 'specs'], mode: 'exact' } }, 'fail', 'fail'],
  [{ sequence: { tools: ['specs', 'search', 'specs'], mode: 'exact' } }, 'fail', 'fail'],
  [{ sequence: { tools: ['specs', 'search'], mode: 'any_order' } }, 'pass', 'pass'],
  [{ sequence: { tools: ['specs', { tool: 'specs', args: { id: 'a' } }], mode: 'any_order' } }, 'pass', 'pass'],
  [{ sequence: { tools: ['search', 'search'], mode: 'any_order' } }, 'fail', 'ungraded'],
  [{ sequence: { tools: ['specs', 'order', 'specs', 'search'], mode: 'subset' } }, 'pass', 'ungraded'],
  [{ sequence: { tools: ['specs', 'search'], mode: 'subset' } }, 'fail', 'fail'],
  [{ valid_args: true }, 'pass', 'ungraded'],
  [{ no_retry_storm: true }, 'pass', 'ungraded'],
  [{ no_tool_errors: true }, 'pass', 'ungraded'],
  [{ max_steps: 3 }, 'pass', 'ungraded'],
  [{ max_steps: 2 }, 'fail', 'fail'],
  [{ max_tool_calls: 3 }, 'pass', 'ungraded'],
  [{ max_tool_calls: 0 }, 'fail', 'fail'],
])('%j', (written, complete, partial) => {
  test(`is ${complete} on the whole trace, ${partial} on a part, and ungraded on none`, () => {
    const statusOf = (trace) => check(written, trace, { tools }).status;
    expect([statusOf({ steps }), statusOf({ steps, coverage: 'partial' }), statusOf({ coverage: 'unknown' })]).toEqual([
      complete,
      partial,
      'ungraded',
    ]);
  });
});

test('a failure names the step, and what was expected and found', () => {
  expect(check({ called: { tool: 'search', args: { max: 300 } } }, { steps })).toMatchObject({
    reason: expect.stringMatching(/^Expected a call to search with {"max":300}, and step 1 has {"max":400/),
    expected: '{\n  "max": 300\n}',
    actual: '{\n  "max": 400\n}',
    evidence: [{ step: 1 }],
  });
});

test('calls made in parallel match in either order, and others do not', () => {
  const trace = { steps: [call('a', {}, { batch: 1 }), call('b', {}, { batch: 1 }), call('c')] };
  expect(check({ sequence: { tools: ['b', 'a', 'c'], mode: 'exact' } }, trace).status).toBe('pass');
  expect(check({ sequence: ['b', 'c', 'a'] }, trace).status).toBe('fail');
});

test('a retry storm is the same arguments in any key order, and unrecorded arguments are not the same', () => {
  const storm = [call('a', { x: 1, y: 2 }), call('b'), call('a', { y: 2, x: 1 }), call('a', { x: 1, y: 2 })];
  expect(check({ no_retry_storm: true }, { steps: storm })).toMatchObject({
    status: 'fail',
    evidence: [{ step: 1 }, { step: 3 }, { step: 4 }],
  });
  const unrecorded = storm.map((step) => ({ ...step, input: undefined }));
  expect(check({ no_retry_storm: true }, { steps: unrecorded }).status).toBe('ungraded');
});

test.each([
  [{ no_tool_errors: true }, { steps: [call('a', {}, { status: 'error' })] }, 'fail'],
  [{ no_tool_errors: true }, { steps: [call('a', {}, { output: 'Error: down' })], blind_to: ['tool_status'] }, 'fail'],
  [{ no_tool_errors: true }, { steps, blind_to: ['tool_status'] }, 'ungraded'],
  [{ no_tool_errors: true }, { steps: [call('a', {}, { status: 'unknown', output: undefined })] }, 'ungraded'],
  [{ valid_args: true }, { steps: [call('search', { max: 'cheap' })] }, 'fail'],
  [{ valid_args: true }, { steps: [call('constructor')] }, 'ungraded'],
  [
    { called: { tool: 'a', args: { key: 'sk-12345678' } } },
    { steps: [call('a', { key: '[redacted]' })], redacted: true },
    'ungraded',
  ],
  [
    { called: { tool: 'a', args: { n: 1 } } },
    { steps: [call('a', { n: 2, key: '[redacted]' })], redacted: true },
    'fail',
  ],
  [{ max_steps: 1 }, { steps: [llm(), { kind: 'agent', name: 'plumbing', status: 'ok' }] }, 'pass'],
  [{ max_steps: 9 }, { steps, blind_to: ['model_calls'] }, 'ungraded'],
  [{ max_latency_ms: 100 }, { latency_ms: 100, coverage: 'unknown' }, 'pass'],
  [{ max_latency_ms: 100 }, { latency_ms: 100.2 }, 'fail'],
  [{ max_latency_ms: 100 }, {}, 'ungraded'],
  [{ max_tokens: 100 }, { usage: tokens(80, 20), coverage: 'unknown' }, 'pass'],
  [{ max_tokens: 100 }, { usage: tokens(80, 21) }, 'fail'],
  [{ max_tokens: 100 }, { usage: { output_tokens: 5 } }, 'ungraded'],
  [{ max_tokens: 100 }, { usage: tokens(5, 5), steps: [llm({ usage: tokens(5, 5) }), llm()] }, 'ungraded'],
  [{ max_cost_usd: 0.3 }, { cost_usd: 0.1 + 0.2 }, 'pass'],
  [{ max_cost_usd: 0.3 }, { cost_usd: 0.1, steps: [llm({ cost_usd: 0.1 }), llm()] }, 'ungraded'],
  [{ max_cost_usd: 0.3 }, { usage: tokens(5, 5) }, 'ungraded'],
])('%j on %j is %s', (written, trace, status) => {
  expect(check(written, trace, { tools }).status).toBe(status);
});

test('hiding steps, arguments or results may lose a verdict, and never changes one', () => {
  const name = fc.constantFrom('a', 'b', 'c');
  const args = fc.record({ n: fc.nat(1) }, { noNullPrototype: true });
  const entry = fc.oneof(name, fc.record({ tool: name, args }));
  const written = fc.oneof(
    fc.record({
      sequence: fc.record({
        tools: fc.array(entry, { minLength: 1, maxLength: 4 }),
        mode: fc.constantFrom('exact', 'in_order', 'any_order', 'subset'),
      }),
    }),
    fc.record({
      called: fc.record(
        { tool: name, args, result: args, succeeded: fc.boolean(), times: fc.nat(2) },
        { requiredKeys: ['tool'] },
      ),
    }),
    fc.record({ allowed_tools: fc.array(name) }),
    fc.constant({ no_retry_storm: { calls: 2 } }),
  );
  const outcome = fc.record({ output: args, status: fc.constantFrom('ok', 'error') });
  const loss = fc.constantFrom({}, {}, { input: undefined }, { output: undefined }, { status: 'unknown' }, 'gone');
  const calls = fc.array(fc.tuple(name, args, outcome, loss), { maxLength: 5 });
  fc.assert(
    fc.property(written, calls, (use, made) => {
      const truth = check(use, { steps: made.map(([tool, input, more]) => call(tool, input, more)) }).status;
      const seen = made.filter(([, , , lost]) => lost !== 'gone');
      const shown = seen.map(([tool, input, more, lost]) => call(tool, input, { ...more, ...lost }));
      const { status } = check(use, { steps: shown, coverage: seen.length < made.length ? 'partial' : 'complete' });
      expect(['pass', 'fail']).toContain(truth);
      expect([truth, 'ungraded']).toContain(status);
    }),
    { seed: 3, numRuns: 3000 },
  );
});

test('calls are counted as validated only where their tool has a schema', () => {
  const trace = traceOf({ steps: [...steps, call('search', { max: 'x' }), call('other')] });
  expect(validateCalls(trace, tools)).toEqual({ validated: 4, invalid: 1 });
});

test('cost prices cached tokens and dated snapshots, and is unknown if one model has no price', () => {
  const prices = { big: { input: 2, output: 10, cached_input: 1 } };
  const priced = llm({ model: 'big-2026-01-02', usage: { ...tokens(1e6, 1e5), cached_tokens: 5e5 } });
  expect(costOf(traceOf({ steps: [priced] }), prices)).toBe(2.5);
  expect(costOf(traceOf({ model: 'big', usage: tokens(1e6, 0) }), prices)).toBe(2);
  expect(costOf(traceOf({ steps: [priced, llm({ model: 'big-mini', usage: tokens(1, 1) })] }), prices)).toBeUndefined();
});

describe('composite', () => {
  const composite = async (options, trace) =>
    (await judgeWith('')).grade({ evaluators: { composite: options } }, trace);
  const ten = [...Array(8).fill(call('a')), call('b'), call('b')];

  test('weighs tool precision, steps and cost', async () => {
    const verdict = await composite({ allowed_tools: ['a'] }, { steps: ten, cost_usd: 0.2 });
    expect(verdict).toMatchObject({ by: 'code', status: 'fail', score: 0.545 });
    expect(await composite({ threshold: 1 }, { cost_usd: 0 })).toMatchObject({ status: 'pass', score: 1 });
  });

  test('is ungraded without a cost, unless cost has no weight', async () => {
    expect((await composite({ allowed_tools: ['a', 'b'] }, { steps: ten })).status).toBe('ungraded');
    const options = { allowed_tools: ['a', 'b'], baseline_steps: 10, weights: { cost: 0 } };
    expect(await composite(options, { steps: ten })).toMatchObject({ status: 'pass', score: 1 });
  });
});
