import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { agent, COMMAND, statuses } from '../run/agents';
import { project } from '../support/project';

/** Runs a case for each entry, whose agent replies with the entry's messages and answer. */
async function verdictsOf(check, replies) {
  const cases = Object.entries(replies).map(([id, reply]) => ({ id, inputs: { query: 'How much?', reply } }));
  const folder = project({
    'agent.mjs': agent('return request.inputs.reply'),
    'a.cases.yaml': stringify({ target: COMMAND, checks: [check], cases }, { aliasDuplicateObjects: false }),
  });
  return statuses(await folder.json(['run']));
}

const answer = { role: 'assistant', content: 'Done' };
const withResult = (content) => ({
  output: 'Done',
  messages: [
    { role: 'assistant', tool_calls: [{ id: 'c', type: 'function', function: { name: 'look', arguments: '{}' } }] },
    { role: 'tool', tool_call_id: 'c', content },
    answer,
  ],
});

test('tool results in OpenAI form fail where they read as an error, and otherwise pass', async () => {
  const results = {
    text: 'Error: timed out',
    field: '{"error":"timed out"}',
    sdk: 'An error occurred while running the tool. Please try again.',
    clean: '{"price":3,"error":null}',
    topic: 'Errors in billing are rare.',
  };
  const replies = Object.fromEntries(Object.entries(results).map(([id, result]) => [id, withResult(result)]));
  expect(await verdictsOf({ no_tool_errors: true }, replies)).toEqual({
    text: 'fail',
    field: 'fail',
    sdk: 'fail',
    clean: 'pass',
    topic: 'pass',
  });
});

test("an agent's own messages are a whole account of its steps", async () => {
  const replies = { direct: { output: 'Done', messages: [answer] }, long: withResult('ok') };
  expect(await verdictsOf({ max_steps: 2 }, replies)).toEqual({ direct: 'pass', long: 'fail' });
});

test('a figure that the agent put in its own prompt is grounded, and one from nowhere is not', async () => {
  const folder = project({
    'agent.mjs': agent(`return { output: 'It costs $349.', messages: [
      { role: request.case, content: request.case === 'assistant' ? 'Hm.' : 'Context: the price is 349.' },
      { role: 'user', content: 'How much?' }, { role: 'assistant', content: 'It costs $349.' }] }`),
    'a.cases.yaml': stringify({
      target: COMMAND,
      checks: [{ numbers_grounded: true }],
      cases: ['system', 'user', 'assistant'].map((id) => ({ id, inputs: { query: 'How much?' } })),
    }),
  });
  expect(statuses(await folder.json(['run']))).toEqual({ system: 'pass', user: 'pass', assistant: 'fail' });
});

test('steps are read in the spellings that people use, flat or nested', async () => {
  const args = { max: 400 };
  const replies = {
    type: { output: 'Done', steps: [{ type: 'tool', name: 'look', input: args }] },
    args: { output: 'Done', steps: [{ tool: 'look', args, result: 'ok', start_ms: 1, duration_ms: 2 }] },
    text: { output: 'Done', steps: [{ name: 'look', arguments: '{"max":400}' }] },
    flat: {
      output: 'Done',
      steps: [
        { id: 'a', kind: 'agent' },
        { id: 'b', parent: 'a', name: 'look', input: args, turn: 1 },
      ],
    },
    retrieval: { output: 'Done', steps: [{ kind: 'retrieval', name: 'look', input: args }] },
  };
  const all = (status) => Object.fromEntries(Object.keys(replies).map((id) => [id, status]));
  expect(await verdictsOf({ called: { tool: 'look', args } }, replies)).toEqual(all('pass'));
  expect(await verdictsOf({ forbidden_tools: ['look'] }, replies)).toEqual(all('fail'));
});

test('a call of this turn is never taken for history, and an example in the prompt is', async () => {
  const [call, result] = withResult('ok').messages;
  const user = (content) => ({ role: 'user', content });
  const reply = (...before) => ({ output: 'Done', messages: [...before, call, result, user('How much?'), answer] });
  const replies = { askedAgain: reply(user('Plan for: How much?')), first: reply(), example: reply(user('How many?')) };
  expect(await verdictsOf({ forbidden_tools: ['look'] }, replies)).toEqual({
    askedAgain: 'fail',
    first: 'fail',
    example: 'pass',
  });
});

test('a token budget is held against all that the reply shows', async () => {
  const usage = (input_tokens, more) => ({ input_tokens, output_tokens: 10, ...more });
  const replies = {
    within: { output: 'Done', usage: { prompt_tokens: 50, completion_tokens: 10, total_tokens: 60 } },
    none: { output: 'Done', usage: { prompt_tokens: 0, completion_tokens: 0 } },
    hiddenReasoning: { output: 'Done', usage: usage(50, { total_tokens: 900 }) },
    lastCallOnly: { output: 'Done', usage: usage(50), steps: [500, 50].map((n) => ({ kind: 'llm', usage: usage(n) })) },
    overAlready: { output: 'Done', steps: [{ kind: 'llm', usage: usage(500) }, { kind: 'llm' }] },
    broken: { output: '', error: 'Rate limited', usage: usage(0) },
  };
  expect(await verdictsOf({ max_tokens: 100 }, replies)).toEqual({
    within: 'pass',
    none: 'pass',
    hiddenReasoning: 'fail',
    lastCallOnly: 'fail',
    overAlready: 'fail',
    broken: 'error',
  });
});

test('a step with an error has failed, whatever its status says', async () => {
  const replies = { both: { output: 'Done', steps: [{ name: 'look', status: 'ok', error: 'Timed out' }] } };
  expect(await verdictsOf({ no_tool_errors: true }, replies)).toEqual({ both: 'fail' });
});
