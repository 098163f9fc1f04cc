import { describe, expect, test } from 'vitest';
import { CHECKS, EVALUATORS } from '../../core/evaluators/catalog';
import { accept, editor } from '../support/language-client';

const HEAD = 'cases:\n  - id: shop-007\n    inputs: { query: Hi }\n';
const OUTPUTS = `${HEAD}    outputs:\n`;
const TOOLS = `tools:
  search: { description: Finds products, parameters: { properties: { max_price: { type: number } } } }
`;

async function offered(marked, { name = 'a.cases.yaml', files = {}, ...options } = {}) {
  const file = (await editor(files, options)).open(name, marked);
  const items = await file.ask('completion');
  const find = (label) => items.find((item) => item.label === label);
  return { items, find, labels: items.map(({ label }) => label), accept: (label) => accept(file, find(label)) };
}

// Each row: the text around the cursor, the label to accept, and what then stands there.
const ROWS = {
  'a key in an empty file': ['', '¦', '', 'cases', 'cases:\n  - ¦'],
  'a half-typed key': [HEAD, '    meta¦', '\n', 'metadata', '    metadata:\n      ¦'],
  'a key on a blank line between others': [HEAD, '    ¦', '\n    metadata: {}\n', 'outputs', '    outputs:\n      ¦'],
  'a key that has its colon': [HEAD, '    out¦put: {}', '\n', 'outputs', '    outputs: {}'],
  'a setting at the margin, below the cases': [HEAD, 'rep¦', '\n', 'repeats', 'repeats: ¦'],
  'a setting above the cases': ['', 'pass_¦', `\n${HEAD}`, 'pass_if', 'pass_if: ¦'],
  'a key in a flow map': ['', 'judge: { model: m, sam¦ }', '\n', 'samples', 'judge: { model: m, samples: ¦ }'],
  'a key in an unclosed flow map': ['', 'judge: { mo¦', `\n${HEAD}`, 'model', 'judge: { model: ¦'],
  'a key at the end of the file': ['target:\n  module:\n    path: a\n', '  cap¦', '', 'capture', '  capture: ¦'],
  'an enum value': ['', 'pass_if: ¦', '\n', 'all', 'pass_if: all'],
  'a trait in a block list': [
    HEAD,
    '    metadata:\n      traits:\n        - ref¦',
    '',
    'refusal',
    '    metadata:\n      traits:\n        - refusal',
  ],
  'a trait in an unclosed list': [
    HEAD,
    '    metadata:\n      traits: [spec_lookup, ¦',
    '\n',
    'refusal',
    '    metadata:\n      traits: [spec_lookup, refusal',
  ],
  'a trait in quotes': [
    HEAD,
    '    metadata: { traits: ["ref¦"] }',
    '\n',
    'refusal',
    '    metadata: { traits: ["refusal"] }',
  ],
  'a trait with no list yet': [
    HEAD,
    '    metadata: { traits: ¦ }',
    '\n',
    'refusal',
    '    metadata: { traits: [refusal] }',
  ],
  'a trait after an emoji': [
    HEAD,
    '    metadata: { goal: 🙂🙂, traits: [r¦e] }',
    '\n',
    'refusal',
    '    metadata: { goal: 🙂🙂, traits: [refusal] }',
  ],
  'a distractor in a bare list': [
    '- id: a\n',
    '  metadata: { distractors: [¦] }',
    '\n',
    'numeric_trap',
    '  metadata: { distractors: [numeric_trap] }',
  ],
  'a check': [`${OUTPUTS}      checks:\n`, '        - cont¦', '\n', 'contains', '        - contains: text'],
  'a first check with no dash': [`${OUTPUTS}      checks:\n`, '        ¦', '\n', 'max_steps', '        - max_steps: 8'],
  'a further check with no dash': [
    `${OUTPUTS}      checks:\n        - contains: a\n`,
    '        no_¦',
    '\n',
    'no_tool_errors',
    '        - no_tool_errors: true',
  ],
  'a check in a flow list': ['', 'checks: [¦]', '\n', 'max_steps', 'checks: [{ max_steps: 8 }]'],
  'an option of a check': [
    'checks:\n  - sequence:\n      tools: [a]\n',
    '      mode: ¦',
    '\n',
    'exact',
    '      mode: exact',
  ],
  'an evaluator': ['', 'evaluators: [correctness, cl¦]', '\n', 'clarity', 'evaluators: [correctness, clarity]'],
  'an assertion pattern': [
    `${OUTPUTS}      assertions:\n`,
    '        - ¦',
    '\n',
    'Bonus: X',
    '        - Bonus: what is good to have',
  ],
  'a declared tool': [
    TOOLS,
    'checks: [{ called: { tool: ¦ } }]',
    '\n',
    'search',
    'checks: [{ called: { tool: search } }]',
  ],
  "a declared tool's argument": [
    TOOLS,
    'checks: [{ called: { tool: search, args: { ¦ } } }]',
    '\n',
    'max_price',
    'checks: [{ called: { tool: search, args: { max_price: ¦ } } }]',
  ],
  'a case beside a broken one': [
    'cases:\n  - id: "open\n  - id: b\n',
    '    inp¦',
    '\n',
    'inputs',
    '    inputs:\n      ¦',
  ],
  'a file with a BOM and CRLF': [
    '\uFEFFcases:\r\n  - id: a\r\n',
    '    metadata: { source: c¦ }',
    '\r\n',
    'customer',
    '    metadata: { source: customer }',
  ],
};

describe('accepting a completion', () => {
  test.each(Object.entries(ROWS))('%s', async (_name, [above, typed, below, label, result]) => {
    const completion = await offered(above + typed + below);
    expect(completion.labels).toContain(label);
    expect(completion.accept(label)).toBe(above + result + below);
  });

  test.each([
    ['after a dash', '  - ¦\n', true],
    ['with no dash', '  ¦\n', true],
    ['in an editor without snippets', '  - ¦\n', false],
  ])('a whole new case %s takes the next free id', async (_name, line, snippets) => {
    expect((await offered(HEAD + line, { snippets })).accept('new case')).toBe(`${HEAD}  - id: shop-008
    inputs:
      query: What the user asks
    outputs:
      checks:
        - contains: What a good answer says
    metadata:
      traits: [spec_lookup]
      goal: Why this case exists
`);
  });

  test("a new case typed at the indent of the last one's checks or metadata stands with the cases", async () => {
    for (const last of [
      '    metadata:\n      goal: Why\n\n      ',
      '    outputs:\n      checks:\n        - equals: a\n\n        ',
    ]) {
      const { accept } = await offered(`${HEAD}${last}- new¦\n`, { snippets: false });
      expect(accept('new case')).toContain('\n\n  - id: shop-008\n    inputs:\n      query:');
    }
    expect((await offered(`${OUTPUTS}      checks:\n        - n¦\n`)).labels).not.toContain('new case');
  });

  test('in a suite with a judge, a new case starts with an assertion, and may have turns', async () => {
    const { labels, accept } = await offered(`judge: { model: m }\n${HEAD}  - ¦\n`);
    expect(labels.slice(0, 3)).toEqual(['new case', 'new case with checks', 'new case with turns']);
    expect(accept('new case with turns')).toContain(`      turns:
        - What the user asks
        - What the user asks next
    outputs:
      assertions:
`);
  });

  test('a check that takes a tool opens the list again, and one that takes text does not', async () => {
    const { find } = await offered('checks:\n  - ¦\n');
    const opens = ['called', 'sequence', 'forbidden_tools', 'contains'].map((key) => find(key).command !== undefined);
    expect(opens).toEqual([true, true, true, false]);
  });
});

describe("a suite's own inputs", () => {
  const USERS = `cases:
  - { id: a, inputs: { query: Hi, user: bob, zip: '007', note: ${'long '.repeat(10)}} }
  - { id: b, inputs: { query: Hi, user: ann } }
  - { id: c, inputs: { query: Hi, user: ann } }
`;
  const NEXT = `${USERS}  - id: d\n    inputs:\n      query: Hi\n      `;
  const HTTP = `target: { http: { url: "http://localhost", body: { who: "{{ inputs.guest.name }} {{inputs.room}}" } } }\n`;

  test('are offered as keys, from other cases and from the body of an http target', async () => {
    const { items, accept } = await offered(`${HTTP}${NEXT}zip: 1\n      ¦\n`);
    expect(items.slice(1).map(({ label, detail }) => `${label}: ${detail}`)).toEqual([
      "guest: in the target's body",
      "room: in the target's body",
      'user: 3 cases',
      'note: 1 case',
    ]);
    expect(accept('user')).toContain('      user: ¦\n');
  });

  test('have their short values offered, the most used first, and text stays text', async () => {
    expect((await offered(`${NEXT}user: b¦\n`)).labels).toEqual(['ann', 'bob']);
    expect((await offered(`${NEXT}zip: ¦\n`)).accept('007')).toBe(`${NEXT}zip: "007"\n`);
    expect((await offered('- inputs: { n: 10 }\n- inputs: { n: ¦ }\n')).labels).toEqual([]);
    expect((await offered(`${NEXT}note: ¦\n`)).labels).toEqual([]);
  });

  test('are in a new case where most cases have them, or the target needs them', async () => {
    expect((await offered(`${HTTP}${USERS}  - ¦\n`)).accept('new case')).toContain(`    inputs:
      query: What the user asks
      guest: What the agent gets
      room: What the agent gets
      user: ann
    outputs:
`);
    expect((await offered('- { id: a, inputs: { n: 1 } }\n- ¦\n')).accept('new case')).toContain(
      '  inputs:\n    n: 1\n  outputs:',
    );
  });

  test('are forgotten with the last case that has them', async () => {
    const file = (await editor()).open('a.cases.yaml', `${NEXT}¦\n`);
    file.replace('zip', 'pin');
    const labels = (await file.ask('completion')).map(({ label }) => label);
    expect(labels.toSorted()).toEqual(['note', 'pin', 'turns', 'user']);
  });
});

test('traits come with their meaning and how many cases use them, also from casetrace.yaml', async () => {
  const used = '- { id: a, inputs: { query: q }, metadata: { traits: [warranty] } }\n';
  const { find, labels } = await offered(`${used}${used}- metadata: { traits: [refusal, ¦] }\n`, {
    files: { 'casetrace.yaml': 'traits: { warranty: "Knows [the terms](x)" }\n' },
  });
  expect(find('warranty')).toMatchObject({
    detail: '2 cases',
    documentation: { value: 'Knows \\[the terms\\]\\(x\\)' },
  });
  expect(labels).not.toContain('refusal');
});

test('keys that a map has are not offered, nor are cases in casetrace.yaml', async () => {
  expect((await offered(`${HEAD}    ¦\n`)).labels).toEqual(['outputs', 'metadata']);
  const { labels } = await offered('repeats: 2\n¦\n', { name: 'casetrace.yaml' });
  expect(labels).toContain('judge');
  expect(labels).not.toContain('repeats');
  expect(labels).not.toContain('cases');
});

test('every check and evaluator of the catalog is offered', async () => {
  expect((await offered('checks:\n  - ¦\n')).labels).toEqual([...CHECKS.keys()]);
  expect((await offered('evaluators:\n  - ¦\n')).labels).toEqual([...EVALUATORS.keys()]);
});

test.each([
  ['a comment', '# the ¦\n'],
  ['a comment after a value', `${HEAD}    metadata: # tr¦\n`],
  ['a sentence', `${OUTPUTS}      assertions:\n        - Names the ¦\n`],
  ['a block of text', 'cases:\n  - inputs:\n      query: |\n        ¦\n'],
  ['a query', 'cases:\n  - inputs:\n      query: ¦\n'],
])('nothing is offered in %s', async (_name, marked) => {
  expect((await offered(marked)).labels).toEqual([]);
});

test.each([
  ['pass_if: ¦', true],
  ['checks:\n  - ¦', true],
  ['checks: ¦', false],
  ['judge:\n  ¦', false],
])('a space in %j opens the list: %s', async (marked, opens) => {
  const file = (await editor()).open('a.cases.yaml', marked);
  const items = await file.ask('completion', { context: { triggerKind: 2, triggerCharacter: ' ' } });
  expect(items.length > 0).toBe(opens);
});
