import { expect, test } from 'vitest';
import { editor } from '../support/language-client';
import { modelServer } from '../support/model-server';

const NAME = 'a.cases.yaml';
const suite = (id, check = 'contains: Done') =>
  `cases:\n  - id: ${id}\n    inputs: { query: Hi }\n    outputs:\n      checks:\n        - ${check}\n`;

/** Offers its model two tools, and calls the one that it asks for. */
const AGENT = `const APIS = {
  openai: [process.env.OPENAI_BASE_URL + '/chat/completions', { role: 'tool', tool_call_id: 'c1', content: 'Two' }],
  anthropic: [
    process.env.ANTHROPIC_BASE_URL + '/v1/messages',
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c1', content: 'Two' }] },
  ],
};
export default async ({ messages }) => {
  const [url, result] = APIS[process.env.API];
  const tools = [{ name: 'list_refills' }, { name: 'cancel_refill' }];
  for (const history of [messages, [...messages, result]]) {
    await (await fetch(url, { method: 'POST', body: JSON.stringify({ model: 'm', tools, messages: history }) })).text();
  }
  return 'Done';
};`;
const CALL = { id: 'c1', type: 'function', function: { name: 'list_refills', arguments: '{}' } };
const REPLIES = {
  openai: [{ body: { choices: [{ message: { role: 'assistant', tool_calls: [CALL] } }] } }, 'Done'],
  anthropic: [
    { type: 'tool_use', id: 'c1', name: 'list_refills', input: {} },
    { type: 'text', text: 'Done' },
  ].map((block) => ({ body: { type: 'message', role: 'assistant', content: [block] } })),
};

async function behindProxy(api) {
  const { url } = await modelServer(REPLIES[api]);
  const upstream = { openai: url, anthropic: url };
  const target = { module: { path: 'agent.mjs' }, env: { API: api }, capture: 'proxy', upstream };
  return editor({ 'agent.mjs': AGENT, 'casetrace.yaml': JSON.stringify({ target }), [NAME]: suite('a') });
}

async function toolsOffered({ open }, id) {
  const items = await open(NAME, suite(id, 'forbidden_tools: [¦]')).ask('completion');
  return items.map(({ label, detail }) => `${label}: ${detail}`);
}

async function notesOn(file) {
  const notes = (await file.diagnostics()).filter(({ code }) => code === 'unseen-status');
  for (const note of notes) expect(note).toMatchObject({ severity: 3, message: expect.stringContaining('"result"') });
  return notes.map(({ range }) => file.document.getText(range));
}

test('a tool that the model was only offered is completed, and catches a slip', async () => {
  const session = await behindProxy('openai');
  await session.cli(['run']);
  expect(await toolsOffered(session, 'a')).toEqual([
    'list_refills: called in a stored trace',
    'cancel_refill: offered to the model',
  ]);
  const slip = session.open(NAME, suite('a', 'forbidden_tools: [cancel_refil]'));
  expect(await slip.problems()).toEqual(['misspelt-tool: cancel_refil']);
});

test("a deleted case's tools are offered only until there is a newer run", async () => {
  const session = await editor({
    'agent.mjs': "export default (request) => ({ output: 'Done', steps: [{ kind: 'tool', name: request.case }] });",
    'casetrace.yaml': 'target: { module: { path: agent.mjs } }\n',
  });
  const runOnly = (id) => {
    session.write(NAME, suite(id));
    return session.cli(['run']);
  };
  const expectTools = (id, names) =>
    session.eventually(async () =>
      expect(await toolsOffered(session, id)).toEqual(names.map((name) => `${name}: called in a stored trace`)),
    );
  await runOnly('starter');
  await expectTools('mine', ['starter']);
  await runOnly('mine');
  await expectTools('mine', ['mine']);
  await expectTools('starter', ['mine', 'starter']);
});

test('under capture: proxy, a check that needs a status gets a note on its key', async () => {
  const { open } = await editor();
  const target = 'target: { command: [agent], capture: proxy }\n';
  for (const [check, keys] of [
    ['called: { tool: a, succeeded: true }', ['succeeded']],
    ['called: { tool: a, succeeded: true, times: 0 }', ['succeeded']],
    ['no_tool_errors: true', ['no_tool_errors']],
    ['called: { tool: a, succeeded: false }', []],
    ['called: { tool: a, args: { succeeded: true } }', []],
  ]) {
    expect(await notesOn(open(NAME, target + suite('a', check)))).toEqual(keys);
  }
  const file = open(NAME, `${target}checks: [no_tool_errors: true]\n${suite('a', 'no_tool_errors: true')}`);
  expect(await notesOn(file)).toHaveLength(2);
  file.replace('proxy', 'otlp');
  expect(await notesOn(file)).toEqual([]);
});

test.each([
  ['openai', 'ungraded', ['succeeded']],
  ['anthropic', 'pass', []],
])('after a run with %s, the check is %s and has these notes: %j', async (api, status, keys) => {
  const { write, json, open } = await behindProxy(api);
  write(NAME, suite('a', 'called: { tool: list_refills, succeeded: true }'));
  expect((await json(['run'])).results[0].status).toBe(status);
  expect(await notesOn(open(NAME))).toEqual(keys);
  const { diagnostics } = await json(['validate', '--strict']);
  expect(diagnostics.filter(({ severity }) => severity === 'info')).toHaveLength(keys.length);
});

test('a proxy for Anthropic alone, whose results have a status, gets no note', async () => {
  const target = { command: ['agent'], capture: 'proxy', upstream: { anthropic: 'http://127.0.0.1:9' } };
  const { open } = await editor({ 'casetrace.yaml': JSON.stringify({ target }) });
  expect(await notesOn(open(NAME, suite('a', 'no_tool_errors: true')))).toEqual([]);
});
