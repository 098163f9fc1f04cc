import { Context, layersOf } from '../../core/suite/context';
import { diagnose } from '../../core/suite/diagnose';

/** Suites in the layouts that people use, for property tests to edit. */
export const SAMPLES = [
  `# A shop
name: shop
x-shared: &shared
  traits: [refusal]
checks:
  - allowed_tools: &tools [search, specs]
cases: # all of them
  # The first
  - id: a-001
    inputs:
      query: |+
        Two lines
        - and a dash

    outputs: &outputs
      assertions:
        - Names the Vela OR the Orin
        - Bonus: names the stand
      checks:
        - contains: 1.10 # as typed
    metadata: *shared

# The second
  - { id: 007, inputs: { turns: [Hi, "It 🙂"] }, outputs: *outputs }
  -
    id: c
    inputs: { query: Hi }
    outputs:
      <<: *outputs
      forbidden: [Swears]
    metadata: { <<: *shared, tags: [smoke] }
  - id: d
    inputs: { query: Hi }
    outputs: { checks: [{ allowed_tools: *tools }] }
repeats: 3
handoff_tools:
  - human
`,
  `---\r\n- id: a\r\n  inputs:\r\n    query: Hi\r\n  outputs:\r\n    checks:\r\n    - called: search\r\n- id: b\r\n  inputs: { query: 'It''s' }\r\n- id: c\r\n  inputs: { n: 1 }\r\n  outputs:\r\n    checks: []`,
  `\uFEFFcases:\n- id: a\n  inputs: { query: a }\n  outputs:\n- id: b\n  inputs:\n      query: >\n        folded\ntraits:\n    tone: Is kind\n`,
  `\uFEFF- id: a\n  inputs: { query: a }\n- id: b\n  inputs: { query: b }\n`,
  `traits:\n  tone: Is kind\ncases:\n${['a', 'b', 'c', 'd', 'e'].map((id) => `  - id: ${id}\n    inputs: { n: 1 }\n    metadata: { traits: [tone] }\n`).join('')}checks:\n  - max_steps: 2\n`,
  `{ "cases": [\n  { "id": "a", "inputs": { "query": "Hi" }, "outputs": {} }\n] }\n`,
];

/** What is typed or pasted: mostly things that mean something in YAML. */
export const FRAGMENTS = [
  ...[
    '',
    '',
    ' ',
    '  ',
    '\n',
    '\n',
    '\r\n',
    '\r',
    '\t',
    'x',
    '🙂',
    '\u2028',
    '\uFEFF',
    '-',
    '- ',
    ':',
    ': ',
    '#',
    ' #',
    '"',
    "'",
  ],
  ...[
    '[',
    ']',
    '{',
    '}',
    ',',
    '|',
    '>',
    '?',
    '? ',
    '!',
    '%',
    '&a ',
    '*a',
    '*shared',
    '&shared ',
    '<<: *shared\n',
    '---\n',
    '...\n',
  ],
  ...[
    'cases:\n',
    'name: x\n',
    'traits: { x: y }\n',
    '__proto__: 1\n',
    'null',
    '  - id: a-001\n    inputs: { query: q }\n',
  ],
  '- id: new\n  inputs: { query: q }\n',
];

const seenTools = { names: new Set() };

export function problemsIn(document) {
  const context = new Context(layersOf('a.cases.yaml', document));
  return diagnose(document, { context, folder: '.', seenTools, advice: true });
}

/** All that the rest of the product can learn from a document. */
export function meaningOf(document) {
  const file = 'a.cases.yaml';
  const context = new Context(layersOf(file, document));
  const shared = context.grading({ file, line: 1 });
  return {
    settings: context.settings,
    names: context.names,
    cases: document.pieces.flatMap((piece) =>
      piece.reading.cases.map((each) => [
        each.id,
        each.inputs,
        each.metadata,
        context.gradingOf(file, piece, each, shared),
      ]),
    ),
    problems: problemsIn(document).map((each) => [each.code, document.rangeOf(each), each.message]),
  };
}
