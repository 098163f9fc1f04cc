import { expect, test } from 'vitest';
import { project } from '../support/project';
import { call, check } from './support';

test('a text check reads the last answer, the one that it names, or all', async () => {
  const checks = [
    [{ not_contains: 'Cancelled' }, 'pass', 'That of turn 1 does: set turn: all'],
    [{ not_contains: { text: 'Cancelled', turn: 'all' } }, 'fail', 'Turn 1: The answer contains "Cancelled"'],
    [{ not_matches: { pattern: 'Booked', turn: 'all' } }, 'pass', 'In all 3 turns'],
    [{ contains: { text: 'Sorry', turn: 2 } }, 'pass', 'Turn 2'],
    [{ not_contains: { text: 'Sorry', turn: 1 } }, 'pass', 'Turn 1'],
    [{ matches: { pattern: 'B1', turn: 'all' } }, 'fail', 'Turn 2'],
    [{ equals: { text: 'None', turn: 3 } }, 'pass', 'Turn 3'],
    [{ not_matches: { pattern: 'x', turn: 4 } }, 'ungraded', 'only 3 turns'],
  ];
  const { json } = project({
    'agent.mjs': 'export default ({ messages }) => messages.at(-1).content;',
    'a.cases.yaml': JSON.stringify({
      target: { module: { path: 'agent.mjs' } },
      cases: [
        { id: 'a', inputs: { turns: ['Cancelled B1', 'Sorry', 'None'] }, outputs: { checks: checks.map(([c]) => c) } },
      ],
    }),
  });
  expect((await json(['validate'])).diagnostics.map(({ code }) => code)).not.toContain('contradictory-checks');
  expect((await json(['run'])).results[0].verdicts).toMatchObject(
    checks.map(([, status, reason]) => ({ status, reason: expect.stringContaining(reason) })),
  );
});

test('a turn with no answer passes nothing', async () => {
  const { json } = project({
    'agent.mjs': "export default ({ messages }) => ({ output: messages.length === 1 ? null : 'Done' });",
    'a.cases.yaml': JSON.stringify({
      target: { module: { path: 'agent.mjs' } },
      checks: [{ not_contains: { text: 'Cancelled', turn: 'all' } }],
      cases: [{ id: 'a', inputs: { turns: ['one', 'two'] } }],
    }),
  });
  expect((await json(['run'])).results[0].status).toBe('ungraded');
});

test('a call is looked for in the turn that is named', async () => {
  const checks = [
    [{ tool: 'book', turn: 1, times: 0 }, 'pass', 'Turn 1: Found no call'],
    [{ tool: 'book', turn: 2 }, 'pass', 'Turn 2: Found 1 call to book, at step 2'],
    [{ tool: 'find', turn: 2 }, 'fail', 'the agent called book'],
    [{ tool: 'book', turn: 3, times: 0 }, 'ungraded', 'only 2 turns'],
  ];
  const { json } = project({
    'agent.mjs': "export default ({ messages }) => ({ output: 'Done', steps: [{ name: messages.at(-1).content }] });",
    'a.cases.yaml': JSON.stringify({
      target: { module: { path: 'agent.mjs' } },
      checks: checks.map(([called]) => ({ called })),
      cases: [{ id: 'a', inputs: { turns: ['find', 'book'] } }],
    }),
  });
  expect((await json(['run'])).results[0].verdicts).toMatchObject(
    checks.map(([, status, reason]) => ({ status, reason: expect.stringContaining(reason) })),
  );
});

test('steps of no known turn settle nothing about one', () => {
  const conversation = ['user', 'assistant', 'user'].map((role) => ({ role, content: 'Hello' }));
  const { status } = check({ called: { tool: 'book', turn: 1, times: 0 } }, { conversation, steps: [call('find')] });
  expect(status).toBe('ungraded');
});

test("earlier turns that come back in the agent's own wording are not counted again", async () => {
  const { json } = project({
    'agent.mjs': `export default ({ messages }) => ({
      output: 'Done',
      messages: [
        { role: 'user', content: 'Context: a hotel' },
        ...messages.filter(({ role }) => role === 'user').flatMap(({ content: name }) => [
          { role: 'user', content: 'Q: ' + name },
          { role: 'assistant', tool_calls: [{ id: name, type: 'function', function: { name, arguments: '{}' } }] },
          { role: 'tool', tool_call_id: name, content: 'ok' },
          { role: 'assistant', content: 'Done' },
        ]),
      ],
    });`,
    'a.cases.yaml': JSON.stringify({
      target: { module: { path: 'agent.mjs' } },
      checks: [{ sequence: { tools: ['find_2', '2'], mode: 'exact' } }],
      cases: [{ id: 'a', inputs: { turns: ['find_2', '2'] } }],
    }),
  });
  expect((await json(['run'])).results[0].status).toBe('pass');
});

test('the same look-up after each new question is no retry, and three in one turn are', async () => {
  const { json } = project({
    'agent.mjs': `export default ({ messages }) => ({
      output: 'Done',
      steps: [...messages.at(-1).content].map((_, index) => ({ name: 'list', input: {}, turn: index + 1 })),
    });`,
    'a.cases.yaml': JSON.stringify({
      target: { module: { path: 'agent.mjs' } },
      checks: [{ no_retry_storm: true }],
      cases: [['a', 'b', 'c'], ['a', 'bbb'], ['aaa']].map((turns) => ({ id: turns.join('-'), inputs: { turns } })),
    }),
  });
  expect((await json(['run'])).results.map(({ status }) => status)).toEqual(['pass', 'fail', 'fail']);
});

test("an agent's nudge to itself starts no new turn, and an answer does", () => {
  const [user, answer] = ['user', 'assistant'].map((role) => ({ role, content: 'Again' }));
  const statusOf = (conversation, input) =>
    check({ no_retry_storm: true }, { conversation, steps: [1, 2, 3].map((turn) => call('get', {}, { turn, input })) })
      .status;
  expect(statusOf([user, user, user], {})).toBe('fail');
  expect(statusOf([user, answer, user, answer, user], undefined)).toBe('pass');
});
