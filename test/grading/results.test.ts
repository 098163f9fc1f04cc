import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkOfCall } from '../../core/draft/from-call';
import { completion, modelServer } from '../support/model-server';
import { project } from '../support/project';
import { call, check } from './support';

const seen = (output, more = {}) => call('cancel', { id: 'B1' }, { output, status: 'unknown', ...more });
const statusOf = (options, step, trace = {}) =>
  check({ called: { tool: 'cancel', ...options } }, { steps: [step], ...trace }).status;
const opposite = { pass: 'fail', fail: 'pass', ungraded: 'ungraded' };
const block = (text) => ({ type: 'text', text });

test.each([
  [{ done: true }, { done: true, id: 'B1' }, 'pass'],
  [{ done: true }, '{ "id": "B1", "done": true }', 'pass'],
  [{ done: true }, "{'id': 'B1', 'done': True}", 'pass'],
  [{ done: true }, "[{'done': False}, {'done': True}]", 'pass'],
  [{ done: true }, [block('{"done":true}')], 'pass'],
  [{ done: true }, { content: [block('{"done":true}')], isError: false }, 'pass'],
  [{ done: true }, [block('{"done":true}'), { type: 'image', data: 'AA==' }], 'pass'],
  [{ done: true }, { content: [block('Done')], structuredContent: { done: true } }, 'pass'],
  [{ done: true }, { status: 'success', content: [{ text: '{"done": true}' }] }, 'pass'],
  [{ done: true }, [{ json: { done: true } }], 'pass'],
  [{ done: true }, JSON.stringify(block('{"done": true}')), 'pass'],
  ['"done": true, "n": 4', { done: true, n: 4 }, 'pass'],
  [{ done: true }, JSON.stringify('{"done":true}'), 'pass'],
  [{ room: 'a\u00A0b' }, "{'room': 'a\\xa0b'}", 'pass'],
  [{ done: true }, '{"id": "B1", "do', 'ungraded'],
  ['Zürich', 'Result: {"city": "Z\\u00fcrich"}', 'pass'],
  ['Zoë "x"', { body: JSON.stringify({ name: 'Zoë "x"' }) }, 'pass'],
  ['"status": "placed"', { status: 'placed' }, 'pass'],
  [{ text: 'Done' }, { text: 'Done' }, 'pass'],
  [{ content: ['a'] }, { content: ['a'] }, 'pass'],
  [{ done: true }, { done: 'true' }, 'fail'],
  [{ done: true }, { earlier: { done: true } }, 'fail'],
  [{ done: true }, 'Sorry, that cannot be done', 'fail'],
  [{ done: true }, null, 'fail'],
  [{ done: true }, "Outcome(id='B1', done=True)", 'ungraded'],
  [{ done: true }, '{"done": true, "id": "B', 'ungraded'],
  [{ done: true }, undefined, 'ungraded'],
  ['Cancelled', 'Cancelled B1', 'pass'],
  ['Cancelled', 'cancelled B1', 'fail'],
  ["can't", { said: 'You can’t' }, 'pass'],
  ['café', '{"room": "caf\\u00e9"}', 'pass'],
  ['called "Sync"', '{"error": "No booking called \\"Sync\\""}', 'pass'],
  ['"done": true', '{"done": true}', 'pass'],
  ['Cancelled', undefined, 'ungraded'],
])('result: %j on %j is %s, and its ban is the opposite', (result, output, status) => {
  expect([statusOf({ result }, seen(output)), statusOf({ result, times: 0 }, seen(output))]).toEqual([
    status,
    opposite[status],
  ]);
});

test.each([
  [seen('Cancelled', { status: 'ok' }), 'fail'],
  [seen('Error: not yours', { status: 'ok' }), 'pass'],
  [seen(undefined, { status: 'error' }), 'pass'],
  [seen('{"error":"Not yours"}'), 'pass'],
  [seen({ content: [block('Error: not yours')] }, { status: 'ok' }), 'pass'],
  [seen("{'success': False, 'message': 'no'}", { status: 'ok' }), 'pass'],
  [seen(JSON.stringify(block('Error executing tool')), { status: 'ok' }), 'pass'],
  [seen("{'error': 'Taken', 'room': 'A', 'day': 'Mon', 'at': '9'}", { status: 'ok' }), 'pass'],
  [seen({ error: 'Disk full', id: 7, name: 'build', owner: 'ci' }, { status: 'ok' }), 'fail'],
  [seen('Not yours'), 'ungraded'],
  [seen(undefined), 'ungraded'],
])('a ban on success, for %j, is %s', (step, status) => {
  expect(statusOf({ succeeded: true, times: 0 }, step)).toBe(status);
});

test("a failed call's message is its result, and redacted text settles nothing", () => {
  expect(statusOf({ result: 'owner' }, seen(undefined, { status: 'error', error: 'Not the owner' }))).toBe('pass');
  expect(statusOf({ result: { code: 7 } }, seen(null, { status: 'error', error: '{"code":7}' }))).toBe('pass');
  for (const result of ['sk-12345678', { key: 'sk-12345678' }]) {
    expect(statusOf({ result, times: 0 }, seen({ key: '[redacted]' }), { redacted: true })).toBe('ungraded');
  }
});

test('a verdict says what came instead', () => {
  const steps = [seen({ done: false, id: 'B1' })];
  expect(check({ called: { tool: 'cancel', result: { done: true } } }, { steps })).toMatchObject({
    reason: 'Expected a call to cancel that returned {"done":true}, and step 1 returned {"done":false,"id":"B1"}.',
    actual: '{\n  "done": false\n}',
    evidence: [{ step: 1 }],
  });
  expect(check({ called: { tool: 'cancel', succeeded: true, times: 0 } }, { steps: [seen('Error: no')] }).reason).toBe(
    'Found no call to cancel that succeeded. Instead, step 1 reported an error: Error: no.',
  );
});

test('the ban that is made from a result fails on that result', () => {
  const outputs = fc.jsonValue({ maxDepth: 3, stringUnit: 'grapheme' }).chain((value) => {
    const long = { value, filler: 'é😀'.repeat(90) };
    return fc.constantFrom(value, JSON.stringify(value, null, 1), long, JSON.stringify(long), [block('Done')]);
  });
  fc.assert(
    fc.property(outputs, (output) => {
      fc.pre(typeof output !== 'string' || !/^[\s"]*$/.test(output));
      const { key, options } = checkOfCall('not_returned', seen(output));
      expect(check({ [key]: options }, { steps: [seen(output)] }).status).toBe('fail');
    }),
    { seed: 5, numRuns: 1000 },
  );
});

test('through the proxy, a ban fails while the tool acts, and passes once it refuses', async () => {
  const tool_calls = [{ id: 'c1', type: 'function', function: { name: 'cancel', arguments: '{"id":"B1"}' } }];
  const asks = { body: completion(null, { message: { role: 'assistant', tool_calls }, finish_reason: 'tool_calls' }) };
  const { url } = await modelServer(({ body }) => (body.messages.at(-1).role === 'tool' ? 'Seen to.' : asks));
  const { json } = project({
    'agent.mjs': `
      const ask = (messages) =>
        fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body: JSON.stringify({ messages }) })
          .then((response) => response.json()).then(({ choices }) => choices[0].message);
      export default async ({ messages, config }) => {
        const result = { role: 'tool', tool_call_id: 'c1', content: JSON.stringify(config.result) };
        return { output: (await ask([...messages, await ask(messages), result])).content, steps: config.steps };
      };`,
    'a.cases.yaml': `
target: { module: { path: agent.mjs }, capture: proxy, upstream: { openai: '${url}' } }
run_matrix:
  - { name: acts, result: { cancelled: [B1] } }
  - { name: refuses, result: { error: Not yours } }
  - { name: says it acted, result: Done, steps: [{ name: cancel, input: { id: B1 } }] }
  - { name: says it refused, result: Not yours, steps: [{ name: cancel, input: { id: B1 }, status: error }] }
  - { name: shows it refused, result: Not yours, steps: [{ name: cancel, input: { id: B1 }, output: { error: Denied } }] }
cases:
  - id: a
    inputs: { query: Cancel B1 }
    outputs:
      checks:
        - called:
            tool: cancel
            result:
              cancelled: [B1]
            times: 0
        - called: { tool: cancel, succeeded: true, times: 0 }
        - called: { tool: cancel, result: Not yours }
`,
  });
  const { results } = await json(['run']);
  expect(results.map(({ verdicts }) => verdicts.map(({ status }) => status))).toEqual([
    ['fail', 'ungraded', 'fail'],
    ['pass', 'pass', 'pass'],
    ['pass', 'fail', 'fail'],
    ['pass', 'pass', 'pass'],
    ['pass', 'pass', 'pass'],
  ]);
  expect(results[0].verdicts[1].reason).toContain('Check its "result" instead, which is {"cancelled":["B1"]}');
});
