import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { editor } from '../support/language-client';

const withOutputs = (lines) =>
  `cases:\n  - id: a\n    inputs: { query: Hi }\n    outputs:\n      ${lines.replaceAll('\n', '\n      ')}\n`;
const withAssertion = (text) => withOutputs(`assertions:\n  - Greets\n  - ${text}`);
const withChecks = (...checks) => withOutputs(`checks:\n${checks.map((check) => `  - ${check}`).join('\n')}`);
const GOOD = withChecks('contains: Hello');
const withMetadata = (text) => `${GOOD}    metadata: { ${text} }\n`;

// Each row: the code, the file with «» around what is underlined, a part of the message, and that text after the fix.
const ROWS = [
  ['unknown-key', `«repeat»: 3\n${GOOD}`, 'Did you mean "repeats"?', 'repeats'],
  ['unknown-key', withChecks('«contans»: a'), 'Unknown check', 'contains'],
  ['unknown-key', `evaluators: [correctness, «clarty»]\n${GOOD}`, 'Unknown evaluator', 'clarity'],
  ['unknown-key', `${GOOD}    «goal»: Greets\n`, 'belongs under "metadata"'],
  ['unknown-key', withChecks('called: { «tol»: search }'), 'Did you mean "tool"?', 'tool'],
  ['unknown-key', `«constructor»: 1\n${GOOD}`, 'The keys here are'],
  ['missing-key', 'cases:\n  - «id: a»\n    outputs: {}\n', 'A case needs "inputs"'],
  ['missing-key', `«judge»: { samples: 3 }\n${GOOD}`, '"judge" needs "model"'],
  ['invalid-value', `pass_if: «majorty»\n${GOOD}`, 'must be majority, all or any', 'majority'],
  ['invalid-value', `repeats: «"3"»\n${GOOD}`, 'Remove the quotes', '3'],
  ['invalid-value', `repeats: «0»\n${GOOD}`, 'must be at least 1'],
  ['invalid-value', `repeats: «1.5»\n${GOOD}`, 'whole number'],
  ['invalid-value', `judge: { model: m, samples: «2» }\n${GOOD}`, 'Must be odd'],
  ['invalid-value', `evaluators: [«rubric»]\n${GOOD}`, 'needs settings'],
  ['invalid-value', withMetadata('traits: «refusal»'), 'must be a list', '[refusal]'],
  ['invalid-value', withChecks('no_tool_errors: «yes»'), 'must be true', 'true'],
  ['invalid-value', withChecks('«no_tool_errors»'), 'Write "no_tool_errors: true"', 'no_tool_errors: true'],
  ['invalid-value', withChecks('«contains»: #1 pick'), 'starts with # needs quotes'],
  ['invalid-value', withChecks('«contains: a»\n    max_steps: 3'), 'one check in each list item'],
  ['invalid-value', withChecks('called: { tool: a, times: «-1» }'), 'at least 0'],
  ['invalid-value', '- id: a\n  «inputs»: { query: a, turns: [b] }\n', 'not both'],
  ['unknown-trait', withMetadata('goal: 🙂, traits: [«refusl»]'), 'Did you mean "refusal"?', 'refusal'],
  ['unknown-trait', withMetadata('traits: ["«toString»"]'), 'Declare it under "traits"'],
  ['unknown-distractor', withMetadata('distractors: [«numeric_trp»]'), 'numeric_trap', 'numeric_trap'],
  ['duplicate-id', `${GOOD}  - { id: «a», inputs: { query: b }, outputs: { assertions: [c] } }\n`, 'line 2', 'a-2'],
  ['duplicate-key', `repeats: 1\n${GOOD}«repeats»: 2\n`, 'already a key'],
  ['duplicate-name', `run_matrix: [{ name: a }, { name: «a» }]\n${GOOD}`, 'already named "a"'],
  ['duplicate-name', `evaluators: [clarity, «clarity»]\n${GOOD}`, 'already named'],
  ['invalid-regex', withChecks('matches: «(a»'), 'regular expression'],
  ['invalid-schema', withChecks('json_schema: «{ type: objekt }»'), 'type'],
  ['missing-file', `target: { module: { path: «agent.mjs» } }\n${GOOD}`, 'no file agent.mjs'],
  ['missing-file', `target: { command: [node, «agent.mjs»] }\n${GOOD}`, 'no file agent.mjs'],
  ['contradictory-checks', withChecks('contains: 90 W', '«not_contains: "90"»'), 'must contain "90"'],
  ['contradictory-checks', withChecks('equals: Paris', '«contains: London»'), '"London"'],
  ['contradictory-checks', `checks: [allowed_tools: [search]]\n${withChecks('«called: order»')}`, "the suite's"],
  ['nothing-graded', '- id: «a»\n  inputs: { query: Hi }\n', 'Nothing decides'],
  ['only-bonus', withOutputs('assertions:\n  - «Bonus: smiles»'), 'no score'],
  ['unread-assertions', `evaluators: [clarity]\n${withOutputs('assertions: [«Greets»]')}`, 'Add "correctness"'],
  [
    'misspelt-tool',
    `tools: { place_order: {} }\n${withChecks('forbidden_tools: [«place_ordr»]')}`,
    'place_order',
    'place_order',
  ],
  ['misspelt-input', GOOD.replace('query', '«querry»'), 'Did you mean "query"?', 'query'],
  ['pattern-near-miss', withAssertion('«Optional:» smiles'), 'counts towards the score', 'Bonus:'],
  ['pattern-near-miss', withAssertion('"«(bonus)» smiles"'), 'Write "Bonus:"', 'Bonus:'],
  ['pattern-near-miss', withAssertion('«If the user is rude»'), 'no consequence'],
  [
    'misplaced-outputs',
    '- id: a\n  inputs:\n    query: Hi\n    «outputs»:\n      checks: [contains: a]\n',
    'Line it up',
  ],
  ['misplaced-outputs', '- id: a\n  inputs:\n    query: Hi\n    «forbidden»: [Swears]\n', 'Move it under'],
  ['misplaced-outputs', '- id: a\n  inputs:\n    query: Hi\n    «checks»: [contains: a]\n', 'Move it under'],
  ['misplaced-setting', `run_matrix:\n  - name: a\n    «checks»: [max_steps: 1]\n${GOOD}`, 'as config'],
  ['labelled-turn', GOOD.replace('query: Hi', 'turns: [Hi, «assistant»: Hello, Order: 5]'), 'only what the user says'],
  ['unexpanded-variable', withChecks('not_contains: «${env:API_KEY}»'), '"judge" only'],
  ['unexpanded-variable', `run_matrix: [{ name: a, key: «"\${env:KEY}"» }]\n${GOOD}`, '"judge" only'],
  ['text-after-comma', withChecks('contains: [64, «$1,299,000 each», 100, 200]'), 'one figure', '"$1,299,000 each"'],
  ['text-after-comma', withChecks('called: { tool: a, args: { prices: [«$1,299»] } }'), 'one figure', '"$1,299"'],
  ['text-after-comma', withOutputs('assertions: [Greets, «Bonus: says $1,299»]'), 'one figure', '"Bonus: says $1,299"'],
  ['text-after-comma', GOOD.replace('{ query: Hi }', '\n      <<: { query: «Red, or blue» }'), '{ }', '"Red, or blue"'],
  ['text-after-comma', withChecks('contains: { text: «$1,299, at most», turn: 1 }'), '{ }', '"$1,299, at most"'],
  ['unknown-key', withChecks('called: { tool: a, «tims» }'), 'Did you mean "times"?'],
  ['yaml-syntax', withChecks('contains: «[a, b»', 'max_steps: 3'), 'This [ is not closed'],
  ['yaml-syntax', withChecks('called: «{ tool: a, args: { b: c }»'), 'This { is not closed'],
  ['yaml-syntax', withChecks('contains: «"a»', 'max_steps: 3'), 'This " is not closed'],
  ['yaml-syntax', `${GOOD}\n       # Why\n       «forbidden: [Swears]»\n`, 'does not line up'],
  ['yaml-syntax', `${GOOD}    metadata:\n      goal: Why\n\n      «- refusal»\n`, 'does not line up'],
  ['text-in-comment', GOOD.replace('{ query: Hi }', '\n      colour: «#ff0000»'), 'a comment', '"#ff0000"'],
  ['text-after-comma', `x-a: &a [$1,299]\n${withChecks('contains: «*a»')}`, '"$1,299". Put the text in quotes where'],
  ['text-after-comma', `x-a: [&a $1,299]\n${withChecks('contains: «*a»')}`, '"$1,299"'],
  ['text-after-comma', `x-a: &a [1,299]\nx-b: &b { checks: [contains: *a] }\n${withOutputs('<<: «*b»')}`, '"1,299"'],
  ['text-after-comma', `x-a: &a { query: Red, or blue }\n${GOOD.replace('query: Hi', '<<: «*a»')}`, 'its anchor'],
  ['text-after-comma', `x-a: { b: &a Red, or blue }\n${withChecks('contains: «*a»')}`, 'its anchor'],
  ['text-in-comment', `x-a: &a Order #123\n${withChecks('contains: «*a»')}`, '"#123"'],
  ['text-in-comment', `x-a: &a\n  - If asked: names order #123\n${withOutputs('forbidden: «*a»')}`, '"#123"'],
  ['text-in-comment', `x-a: &a names order #123\n${withAssertion('«If asked: *a»')}`, 'its anchor'],
  ['curly-quotes', `x-a: &a “65 W”\n${withChecks('not_contains: «*a»')}`, 'straight'],
  ['invalid-value', `x-a:\n  - &a Total: 5\n${withChecks('contains: «*a»')}`, 'stands for "Total" alone'],
  [
    'invalid-value',
    `target: { chat: { model: m } }\n«run_matrix»: [{ name: a, base_url: "localhost:80" }]\n${GOOD}`,
    'entry "a" has a wrong "base_url"',
  ],
  ['placeholder', withMetadata('goal: «Why this case exists»'), 'your own words'],
  ['misplaced-check', withAssertion('«contains: 90 W»'), 'Move it under "checks"'],
  [
    'yaml-syntax',
    '- id: a\n  inputs:\n    query: «Note: be quick»\n  outputs: { assertions: [b] }\n',
    'starts a map',
    '"Note: be quick"',
  ],
  ['yaml-syntax', withChecks('matches: «"\\d+"»'), 'single quotes', "'\\d+'"],
  ['yaml-syntax', withAssertion('«"Sorry" comes first»'), 'in quotes', '"\\"Sorry\\" comes first"'],
  ['yaml-syntax', withAssertion('«`get_specs` is named»'), 'in quotes', '"`get_specs` is named"'],
  ['yaml-syntax', `judge: { model: «\${env:MODEL}» }\n${GOOD}`, 'needs quotes', '"${env:MODEL}"'],
  ['yaml-syntax', `${GOOD}«---»\n${GOOD}`, 'one YAML document'],
  ['yaml-syntax', withChecks('«contains:Hello»'), 'Put a space after', 'contains: Hello'],
  ['yaml-syntax', GOOD.replace('query: Hi', '«query:Hi»'), 'Put a space after', 'query: Hi'],
  ['yaml-syntax', `name:«\u00A0»shop\n${GOOD}`, 'no-break space', ' '],
  ['yaml-syntax', `«\`\`\`yaml»\n${GOOD}`, 'code fence', ''],
  ['curly-quotes', withChecks('not_contains: «“65 W”»'), 'straight', '"65 W"'],
  ['tab-indent', `judge:\n«\t»model: m\n${GOOD}`, 'tabs', '  '],
  ['unknown-alias', withAssertion('«*polite*»'), 'no anchor'],
];

describe('a fault is underlined where it is, explained, and fixed', () => {
  test.each(ROWS)('%s in %j', async (code, marked, message, fixed) => {
    const { open, applied } = await editor();
    const [above, underlined, below] = marked.split(/[«»]/);
    const file = open('a.cases.yaml', above + underlined + below);
    const [found, ...others] = (await file.diagnostics()).filter(({ severity }) => severity <= 2);
    expect(others).toEqual([]);
    expect(found).toMatchObject({ code, message: expect.stringContaining(message) });
    expect([found.range.start, found.range.end].map((at) => file.document.offsetAt(at))).toEqual([
      above.length,
      above.length + underlined.length,
    ]);
    if (fixed === undefined) return;

    const [fix] = await file.ask('codeAction', { range: found.range, context: { diagnostics: [found] } });
    const text = applied(fix.edit)['a.cases.yaml'];
    expect(text).toBe(above + fixed + below);
    file.change({ text });
    expect(await file.problems()).toEqual([]);
  });
});

async function fixesIn(text, files) {
  const { open, applied } = await editor(files);
  const file = open('a.cases.yaml', text);
  const [{ range }] = (await file.diagnostics()).filter(({ severity }) => severity <= 2);
  const actions = await file.ask('codeAction', { range, context: { diagnostics: [] } });
  return actions.map(({ edit }) => applied(edit));
}

test.each([
  ['checks', GOOD, 6],
  ['metadata', `${GOOD}    metadata:\n      goal: Why\n`, 4],
  ['a text', `${GOOD}    metadata:\n      goal: Why\n`, 6],
])('a case that is typed into the %s above it is moved out', async (_name, above, depth) => {
  const next = GOOD.replace('cases:', '').replace('id: a', 'id: b');
  const text = above + next.replace(/^ /gm, ' '.repeat(depth + 1));
  expect(await (await editor()).open('a.cases.yaml', text).problems()).toEqual(['misplaced-case: - id: b']);
  expect(await fixesIn(text)).toEqual([{ 'a.cases.yaml': above + next }]);
});

test('text lost to a comment is put back in quotes', async () => {
  expect(await fixesIn(withAssertion('Bonus: names order #123 too'))).toEqual([
    { 'a.cases.yaml': withAssertion('"Bonus: names order #123 too"') },
  ]);
});

describe('declaring a trait', () => {
  const suite = withMetadata('traits: [warranty]');

  test('adds the section above the cases, or adds to casetrace.yaml, keeping comments', async () => {
    const config = 'traits:\n  tone: Is kind # ours\n\n# Slow\nrepeats: 2\n';
    expect(await fixesIn(`# Shop\n${suite}`, { 'casetrace.yaml': config })).toEqual([
      { 'a.cases.yaml': `# Shop\ntraits:\n  warranty: What it means\n${suite}` },
      { 'casetrace.yaml': config.replace('ours\n', 'ours\n  warranty: What it means\n') },
    ]);
  });

  test('keeps the blank line between sections', async () => {
    expect(await fixesIn(`name: shop\n\n${suite}`)).toEqual([
      { 'a.cases.yaml': `name: shop\n\ntraits:\n  warranty: What it means\n\n${suite}` },
    ]);
  });

  test.each([
    ['a new section, and one in casetrace.yaml', suite, { 'casetrace.yaml': 'traits: { tone: Is kind }\r\n' }, 2],
    ['a new casetrace.yaml', suite.replace('cases:\n', ''), {}, 1],
  ])('selects the meaning to fill in, in %s', async (_name, text, files, count) => {
    const { open, applied, connection, seen, nameOf } = await editor(files);
    const file = open('a.cases.yaml', text.replace('warranty', '¦warranty'));
    const range = { start: file.position, end: file.position };
    for (const { edit, command } of await file.ask('codeAction', { range, context: { diagnostics: [] } })) {
      await connection.sendRequest('workspace/executeCommand', command);
      const { uri, selection } = seen.shown.at(-1);
      expect(TextDocument.create(uri, '', 0, applied(edit)[nameOf(uri)]).getText(selection)).toBe('What it means');
    }
    expect(seen.shown).toHaveLength(count);
  });

  test('creates casetrace.yaml for a bare list', async () => {
    expect(await fixesIn(suite.replace('cases:\n', ''))).toEqual([
      { 'casetrace.yaml': 'traits:\n  warranty: What it means\n' },
    ]);
  });
});

test('advice is a hint, and a well-written case gets none', async () => {
  const file = (await editor()).open('a.cases.yaml', withAssertion('Calls the get_specs tool'));
  expect((await file.diagnostics()).map(({ code, severity }) => [code, severity])).toEqual([
    ['no-traits', 4],
    ['no-goal', 4],
    ['prefer-check', 4],
  ]);
  file.change({
    text: `${withAssertion('If asked, says no # as agreed\n  - Bonus: a OR b')}    metadata: { traits: [refusal], goal: Stays firm }\n`,
  });
  expect(await file.diagnostics()).toEqual([]);
});

test('a broken case does not hide the faults of the next, and the editor agrees with validate', async () => {
  const text = `${withAssertion('"open')}  - { id: b, inputs: { query: q }, metadata: { traits: [nope] } }\n`;
  const { open, json } = await editor({ 'a.cases.yaml': text });
  const shown = await open('a.cases.yaml').diagnostics();
  expect(shown.map(({ code }) => code)).toEqual(expect.arrayContaining(['yaml-syntax', 'unknown-trait']));
  expect((await json(['validate'])).diagnostics).toMatchObject(
    shown.map(({ code, message, range: { start } }) => ({
      code,
      message,
      line: start.line + 1,
      column: start.character + 1,
    })),
  );
});

test('a suite follows its casetrace.yaml as it is created, edited unsaved, broken and deleted', async () => {
  const { open, write, path, eventually } = await editor();
  const suite = open('deep/a.cases.yaml', withMetadata('traits: [warranty]'));
  const shows = (...problems) => eventually(async () => expect(await suite.problems()).toEqual(problems));
  await shows('unknown-trait: warranty');
  write('casetrace.yaml', 'traits: { warranty: Knows it }\n');
  await shows();

  const config = open('casetrace.yaml');
  config.replace('warranty', 'other');
  await shows('unknown-trait: warranty');
  config.change({ text: 'traits: { warranty: Knows it }\ncases: []\n' });
  await shows('invalid-defaults: ');
  expect((await config.diagnostics())[0].message).toContain('Cases belong in a *.cases.yaml file');
  await config.close();
  await shows();
  rmSync(path('casetrace.yaml'));
  await shows('unknown-trait: warranty');
});

test('a store that cannot be read does not keep a file from being checked', async () => {
  const { open } = await editor({ '.casetrace/runs': 'not a folder' });
  expect(await open('a.cases.yaml', withMetadata('traits: [nope]')).problems()).toEqual(['unknown-trait: nope']);
});

test.each([
  [
    '- { id: a, inputs: { query: ¦Red, green, or blue?, size: 1 } }',
    '- { id: a, inputs: { query: "Red, green, or blue?", size: 1 } }',
  ],
  ['checks: [called: { tool: t, args: { max: ¦1,000 } }]', 'checks: [called: { tool: t, args: { max: "1,000" } }]'],
  ['target: { command: ¦node agent.mjs }', 'target: { command: [node, agent.mjs] }'],
])('%s is an error with a fix', async (typed, fixed) => {
  const { open, applied } = await editor();
  const file = open('a.cases.yaml', typed);
  const actions = await file.ask('codeAction', {
    range: { start: file.position, end: file.position },
    context: { diagnostics: [] },
  });
  expect(actions.map(({ diagnostics, edit }) => [diagnostics[0].severity, applied(edit)['a.cases.yaml']])).toEqual([
    [1, fixed],
  ]);
});

test('a header that is written as text is not repeated in the message', async () => {
  const { open } = await editor();
  const file = open('a.cases.yaml', 'target: { http: { url: "http://localhost", headers: Bearer Zq81vvLm4 } }');
  expect((await file.diagnostics()).map(({ message }) => message)).toContain('"headers" must be a map, not text.');
});

test('a faulty evaluator shows a right one, and its cases are not called ungraded', async () => {
  const { open } = await editor();
  const file = open(
    'a.cases.yaml',
    'evaluators: [correctness: { threshold: 4 }]\ncases: [{ id: a, inputs: { query: q } }]',
  );
  expect(await file.problems()).toEqual(['invalid-value: 4']);
  expect((await file.diagnostics())[0].message).toContain('For example: correctness: { threshold: 0.7 }');
});
