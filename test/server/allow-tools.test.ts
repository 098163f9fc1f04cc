import { expect, test } from 'vitest';
import { editor } from '../support/language-client';

const NAME = 'a.cases.yaml';
const AGENT = `export default ({ inputs }) => ({ output: 'Done', steps: inputs.calls.map((name) => ({ kind: 'tool', name })) });`;
const TARGET = 'target: { module: { path: agent.mjs } }\n';
const calling = (id, ...names) => `  - id: ${id}\n    inputs: { calls: ${JSON.stringify(names)} }\n`;
const withOwn = (check, ...names) =>
  `cases:\n${calling('a', ...names)}    outputs:\n      checks:\n        - ${check}\n`;

/** Runs the suite, and gives the fixes at its cursor: each title with the files as it leaves them. */
async function fixesAfterRun(marked, defaults = '') {
  const files = { 'agent.mjs': AGENT, 'casetrace.yaml': TARGET + defaults, [NAME]: marked.replace('¦', '') };
  const { cli, open, applied } = await editor(files);
  await cli(['run']);
  const file = open(NAME, marked);
  const ask = async () => {
    const range = { start: file.position, end: file.position };
    const actions = await file.ask('codeAction', { range, context: { diagnostics: [] } });
    return Object.fromEntries(actions.map(({ title, edit }) => [title, applied(edit)]));
  };
  return { file, open, ask, fixes: await ask() };
}

test('each tool that failed the check can be allowed, or all of them, and then the case passes', async () => {
  const suite = (list) => withOwn(`allowed_tools: ${list} # safe`, 'find', 'refund', 'mail', 'refund');
  const { fixes, file, ask } = await fixesAfterRun(suite('¦[find]'));
  expect(fixes).toEqual({
    'Allow "refund" in this case': { [NAME]: suite('[find, refund]') },
    'Allow "mail" in this case': { [NAME]: suite('[find, mail]') },
    'Allow both tools in this case': { [NAME]: suite('[find, refund, mail]') },
  });
  file.change({ text: suite('[find, refund, mail]') });
  expect(await file.verdicts()).toContain('- id: a  => pass');
  expect(await ask()).toEqual({});
});

test.each(['[¦]', '\n            - ¦find # safe'])("a tool's name stays text in the list %j", async (list) => {
  const names = ['a, b]', 'x: y #z', '007', 'true', '*all', 'two\nlines', '${1:x}', '$1,299'];
  const { fixes, file } = await fixesAfterRun(withOwn(`allowed_tools: ${list}`, ...names));
  file.change({ text: fixes['Allow all 8 tools in this case'][NAME] });
  expect(await file.problems()).toEqual([]);
  expect(await file.verdicts()).toContain('- id: a  => pass');
});

test("the suite's list takes the tools of all its cases", async () => {
  const suite = (more) =>
    `checks:\n  - allowed_tools:\n    - find # safe${more}\ncases:\n${calling('a', 'refund')}${calling('b', 'mail')}`;
  const { fixes } = await fixesAfterRun(suite('').replace('find', '¦find'));
  expect(fixes['Allow both tools in this suite']).toEqual({ [NAME]: suite('\n    - refund\n    - mail') });
});

test("a case's id has the fix for each list that it fails, casetrace.yaml's too", async () => {
  const suite = `checks: [allowed_tools: [refund]]\n${withOwn('allowed_tools: []', 'refund')}`;
  const { fixes } = await fixesAfterRun(suite.replace('id: a', 'id: ¦a'), 'checks: [allowed_tools: [find]]\n');
  expect(fixes).toEqual({
    'Allow "refund" in this case': { [NAME]: suite.replace('[]', '[refund]') },
    'Allow "refund" in casetrace.yaml': { 'casetrace.yaml': `${TARGET}checks: [allowed_tools: [find, refund]]\n` },
  });
});

test("casetrace.yaml's list has the fix too, for the suites that are open", async () => {
  const defaults = 'checks: [allowed_tools: [find]]\n';
  const { open } = await fixesAfterRun(`¦cases:\n${calling('a', 'refund')}`, defaults);
  const config = open('casetrace.yaml', `${TARGET}¦${defaults}`);
  const range = { start: config.position, end: config.position };
  expect(await config.ask('codeAction', { range, context: { diagnostics: [] } })).toMatchObject([
    { title: 'Allow "refund" in casetrace.yaml', edit: { changes: { [config.uri]: [{ newText: ', refund' }] } } },
  ]);
});

test('a list that comes through aliases is edited at its anchor', async () => {
  const suite = (more) => `x-safe: &safe
  - find${more}
x-checks: &checks [allowed_tools: [refund], allowed_tools: *safe]
cases:
${calling('a', 'refund')}    outputs: { checks: *checks }
`;
  const { fixes } = await fixesAfterRun(suite('').replace('*checks', '¦*checks'));
  expect(fixes).toEqual({ 'Allow "refund" wherever this list is used': { [NAME]: suite('\n  - refund') } });
});

test('nothing is offered for a result that is stale', async () => {
  const { file, ask } = await fixesAfterRun(withOwn('allowed_tools: ¦[find]', 'refund'));
  file.replace('refund', 'other');
  expect(await ask()).toEqual({});
});
