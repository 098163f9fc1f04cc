import { describe, expect, test } from 'vitest';
import { editor } from '../support/language-client';

const caseWith = (id, metadata) => `- { id: ${id}, inputs: { query: Hi }, metadata: { ${metadata} } }\n`;
const FILES = {
  'shop/casetrace.yaml': 'traits:\n  warranty: Knows the warranty # ours\n',
  'shop/deep/b.cases.yaml': caseWith('refund-1', 'traits: ["warranty", refusal], tags: [warranty]'),
  'shop/c.cases.yaml': `x-traits: &traits [warranty]\ncases:\n${caseWith('c', 'traits: *traits')}`,
  'other/d.cases.yaml': `traits: { warranty: Another }\ncases:\n${caseWith('refund-2', 'traits: [warranty, refusal]')}`,
};
const SUITE = caseWith('a', 'traits: [warr¦anty]');

async function openSuite(marked = SUITE, options) {
  const session = await editor(FILES, options);
  const places = (locations) =>
    locations.map(({ uri, range }) => `${session.nameOf(uri)}:${range.start.line + 1}`).sort();
  return { ...session, places, file: session.open('shop/a.cases.yaml', marked) };
}

test("a trait's definition is its declaration, and its references are in the suites that share it", async () => {
  const { file, places } = await openSuite();
  expect(places(await file.ask('definition'))).toEqual(['shop/casetrace.yaml:2']);
  expect(places(await file.ask('references', { context: { includeDeclaration: false } }))).toEqual([
    'shop/a.cases.yaml:1',
    'shop/c.cases.yaml:3',
    'shop/deep/b.cases.yaml:1',
  ]);
});

test("a target's path leads to its file", async () => {
  const { file, places, write } = await openSuite('target: { module: { path: ag¦ent.mjs } }\n');
  write('shop/agent.mjs', '');
  expect(places(await file.ask('definition'))).toEqual(['shop/agent.mjs:1']);
});

describe('rename', () => {
  test('changes the declaration and each use, through quotes and aliases, and nothing else', async () => {
    const { file, applied } = await openSuite();
    expect(applied(await file.ask('rename', { newName: 'cover' }))).toEqual({
      'shop/casetrace.yaml': 'traits:\n  cover: Knows the warranty # ours\n',
      'shop/a.cases.yaml': caseWith('a', 'traits: [cover]'),
      'shop/deep/b.cases.yaml': caseWith('refund-1', 'traits: ["cover", refusal], tags: [warranty]'),
      'shop/c.cases.yaml': FILES['shop/c.cases.yaml'].replace('warranty', 'cover'),
    });
  });

  test('refuses a built-in name, a taken one and one that would break the YAML', async () => {
    const { file, open } = await openSuite();
    await expect(file.ask('rename', { newName: 'refusal' })).rejects.toThrow('already a trait "refusal"');
    await expect(file.ask('rename', { newName: 'a, b' })).rejects.toThrow('only letters');
    await expect(open('e.cases.yaml', caseWith('e', 'traits: [ref¦usal]')).ask('prepareRename')).rejects.toThrow(
      'built in',
    );
  });
});

test('cases are found by id in every workspace folder, also one that is added later', async () => {
  const { connection, uriOf } = await openSuite(SUITE, { folders: ['shop'] });
  const find = async (query) => (await connection.sendRequest('workspace/symbol', { query })).map(({ name }) => name);
  expect(await find('rfnd')).toEqual(['refund-1']);
  const event = { added: [{ uri: uriOf('other'), name: 'other' }], removed: [] };
  await connection.sendNotification('workspace/didChangeWorkspaceFolders', { event });
  expect(await find('rfnd')).toEqual(['refund-1', 'refund-2']);
});

describe('the structure of a file with a broken case', () => {
  const text = `run_matrix: [name: fast]
cases:
- id: 007
  inputs:
    turns:
    - Hello there

# Next
- id: b
  metadata: { tags: [smoke
`;

  test('has an outline, open or on disk', async () => {
    const { connection, uriOf, open } = await editor({ 'a.cases.yaml': text });
    expect(await connection.sendRequest('casetrace/outline', { uri: uriOf('a.cases.yaml') })).toMatchObject({
      name: 'a',
      matrix: [{ name: 'fast' }],
      cases: [
        { id: '007', question: 'Hello there', range: { start: { line: 2 }, end: { line: 5 } } },
        { id: 'b', tags: ['smoke'] },
      ],
    });
    expect((await open('a.cases.yaml').ask('documentSymbol')).map(({ name }) => name)).toEqual([
      'run_matrix',
      '007',
      'b',
    ]);
  });

  test('folds by case and by key', async () => {
    const ranges = await (await editor()).open('a.cases.yaml', text).ask('foldingRange');
    expect(ranges.map(({ startLine, endLine }) => `${startLine}-${endLine}`)).toEqual([
      '1-9',
      '2-5',
      '3-5',
      '4-5',
      '8-9',
    ]);
  });

  test('takes a check in its sound case only', async () => {
    const { connection, open, applied } = await editor();
    const { uri } = open('a.cases.yaml', text);
    const add = (id) =>
      connection.sendRequest('casetrace/addCheck', { uri, case: id, key: 'called', options: 'search' });
    expect(applied({ changes: { [uri]: await add('007') } })['a.cases.yaml']).toBe(
      text.replace('there\n', 'there\n  outputs:\n    checks:\n    - called: search\n'),
    );
    expect([await add('b'), await add('gone')]).toEqual([null, null]);
  });
});

test.each([
  ['pass¦_if: all', 'How many of the repeats must pass'],
  ['checks: [max_st¦eps: 3]', 'A step is a model call'],
  ['checks: [called: { tool: a, ti¦mes: 2 }]', 'how many such calls'],
  ['evaluators: [correct¦ness]', 'A judge reads'],
  ['- outputs:\n    assertions:\n      - Bon¦us: A OR B', 'never lower the score. Either side of OR'],
  ['- outputs: { forbidden: [Sw¦ears] }', 'does not do this at all'],
  [SUITE, 'Knows the warranty\n\nUsed by 1 case'],
  ['tools: { a: { description: "![x](y)" } }\nchecks: [called: ¦a]', '\\!\\[x\\]\\(y\\)'],
])('hover over %j explains it', async (marked, expected) => {
  const { file } = await openSuite(marked);
  expect((await file.ask('hover')).contents.value).toContain(expected);
});

test('a case that was made from a trace has a lens that leads to it', async () => {
  const { file } = await openSuite(caseWith('a', 'from_trace: run/trace#2'));
  expect((await file.ask('codeLens')).at(-1).command).toEqual({
    title: 'Source trace',
    command: 'casetrace.openOrigin',
    arguments: [{ uri: file.uri, case: 'a', origin: 'run/trace#2' }],
  });
});

test('with no workspace folder, a rename covers the repository, and refuses to pass over a broken file', async () => {
  const tagged = (tag) => `- id: a\n  inputs: { query: q }\n  metadata: { tags: [${tag}] }\n`;
  const { open, applied, write } = await editor({ 'b.cases.yaml': tagged('smoke') }, { folders: [] });
  const file = open('a.cases.yaml', tagged('smo¦ke'));
  expect(applied(await file.ask('rename', { newName: 'quick' }))).toEqual({
    'a.cases.yaml': tagged('quick'),
    'b.cases.yaml': tagged('quick'),
  });
  write('b.cases.yaml', tagged('smoke').replace('q }', '"q }'));
  await expect(file.ask('rename', { newName: 'quick' })).rejects.toThrow('b.cases.yaml has a syntax error');
});
