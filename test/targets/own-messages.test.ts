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
