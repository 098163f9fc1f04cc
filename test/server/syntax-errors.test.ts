import { expect, test } from 'vitest';
import { editor } from '../support/language-client';

const NAME = 'a.cases.yaml';
const SUITE = `target:
  command: [agent]
traits:
  tone: Is kind
cases:
  - id: a
    inputs:
      user: &user ann
      query: "Which one?"
    outputs:
      assertions:
        - Names the Vela
        - Bonus: names the stand
      checks:
        - contains: 90 W
        - called:
            tool: search
            args: { user: *user }
        - sequence: {
            tools: [search, specs],
            mode: exact
          }
    metadata:
      traits: [tone, refusal]
      goal: |
        Says why: in short
`;
const SYNTAX = /^(yaml-syntax|tab-indent|unknown-alias)/;

test.each([
  ['text with a colon', '"Which one?"', 'Note: which?'],
  ['an open quote', 'one?"', 'one?'],
  ['an open bracket', '*user }', '*user'],
  ['text that starts with a star', 'Names the Vela', '*Vela*'],
  ['a line that stands too far in', '      query', '        query'],
  ['a tab', '      query', '\tquery'],
  ['a broken first line', 'id: a', 'id: "a'],
])('%s leaves the other errors of its case in view, as in validate', async (_name, old, typed) => {
  const text = SUITE.replace(old, typed).replace('contains', 'contans').replace('refusal', 'refusl');
  const { open, json } = await editor({ [NAME]: text });
  const file = open(NAME);
  const problems = await file.problems();
  expect(problems.filter((each) => SYNTAX.test(each))).toHaveLength(1);
  expect(problems.filter((each) => !SYNTAX.test(each))).toEqual(['unknown-key: contans', 'unknown-trait: refusl']);
  expect((await json(['validate'])).diagnostics.map(({ line, message }) => [line - 1, message])).toEqual(
    (await file.diagnostics()).map(({ range, message }) => [range.start.line, message]),
  );
});

test('each syntax error of a case has its own fix, as has a name beside them', async () => {
  const { open, applied } = await editor();
  const text = SUITE.replace('"Which one?"', 'Note: which?').replace('90 W', '"90" W').replace('Names the', '`Vela`');
  const file = open(NAME, text.replace('refusal', 'refusl'));
  const diagnostics = await file.diagnostics();
  expect(diagnostics).toHaveLength(4);
  for (const { range } of diagnostics.reverse()) {
    const [fix] = await file.ask('codeAction', { range, context: { diagnostics: [] } });
    file.change({ text: applied(fix.edit)[NAME] });
  }
  expect(await file.problems()).toEqual([]);
});

const SLIPS = [
  (line) => ` ${line}`,
  (line) => `  ${line}`,
  (line) => line.replace(/^ /, ''),
  (line) => line.replace(/^ {2}/, ''),
  (line) => line.replace(/^ +/, '\t'),
  (line) => line.replace(':', ''),
  (line) => line.replace(': ', ':'),
  (line) => line.replace('- ', ''),
  (line) => line.replace(/["\]}],?$/, ''),
  (line) => line.replace(/(: |- )/, '$1"'),
  (line) => line.replace(/(: |- )/, '$1['),
  (line) => line.replace(/(: |- )/, '$1*'),
  (line) => `${line}: more`,
  (line) => `<<<<<<< HEAD\n${line}`,
];

test('one slip that breaks a case is one error', async () => {
  const file = (await editor()).open(NAME, SUITE);
  expect(await file.problems()).toEqual([]);
  const lines = SUITE.split('\n');
  const broken = [];
  for (let index = lines.indexOf('    inputs:'); index < lines.length - 1; index++) {
    for (const slip of SLIPS) {
      file.change({ text: lines.with(index, slip(lines[index])).join('\n') });
      const problems = await file.problems();
      if (problems.some((each) => SYNTAX.test(each))) broken.push({ line: slip(lines[index]), problems });
    }
  }
  expect(broken.length).toBeGreaterThan(100);
  expect(broken.filter(({ problems }) => problems.length > 1)).toEqual([]);
});

test('a stray character in the margin is one error', async () => {
  const { open } = await editor();
  const problems = await open(NAME, SUITE.replace('    outputs:', ']   outputs:')).problems();
  expect(problems.filter((each) => SYNTAX.test(each))).toHaveLength(1);
});
