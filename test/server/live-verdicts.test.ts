import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { accept, editor } from '../support/language-client';
import { judgement, modelServer } from '../support/model-server';

const AGENT = `import { appendFileSync } from 'node:fs';
export default ({ inputs, config, attempt }) => {
  appendFileSync(new URL('calls.log', import.meta.url), '.');
  if (inputs.query === 'Break') throw new Error('Out of order');
  const watts = config?.name === 'naive' || attempt === 2 ? 65 : 90;
  return { output: 'It charges at ' + watts + ' W', steps: [{ kind: 'tool', name: 'search_catalog', input: { max_price: 400 } }] };
};
`;
const CASES = `cases:
  - id: a
    inputs: { query: Watts? }
    outputs:
      checks:
        - contains: 90 W
    metadata: { goal: Charging }
`;
const NAME = 'a.cases.yaml';

/** A suite that has run once, open in the editor. */
async function afterRun(suite, options) {
  const session = await editor(
    { 'agent.mjs': AGENT, 'casetrace.yaml': 'target: { module: { path: agent.mjs } }\n', [NAME]: suite },
    options,
  );
  const { run } = await session.json(['run']);
  const file = session.open(NAME);
  const lenses = async () => (await file.ask('codeLens')).map(({ command }) => command?.title);
  return { ...session, run, file, lenses };
}

test('a check is graded again as it is typed, with no call to the agent', async () => {
  const { file, read } = await afterRun(CASES);
  expect(await file.verdicts()).toEqual(['- id: a  => pass', '- contains: 90 W  => pass']);
  file.replace('90', '95');
  expect(await file.verdicts()).toEqual([
    '- id: a  => fail',
    '- contains: 95 W  => fail: The answer does not contain "95 W".',
  ]);
  file.replace('95 W', '90 W\n        - called: search_catalog');
  file.replace('Charging', 'Power');
  expect(await file.verdicts()).toEqual([
    '- id: a  => pass',
    '- contains: 90 W  => pass',
    '- called: search_catalog  => pass',
  ]);
  expect(read('calls.log')).toBe('.');
});

test.each([
  ['a half-typed check', '90 W', '90 W\n        - call'],
  ['broken YAML', 'Charging }', 'Charging'],
  ['a half-typed check of the suite', 'cases:', 'checks: [max_steps: x]\ncases:'],
])('with %s the case does not claim to pass', async (_name, old, typed) => {
  const { file } = await afterRun(CASES);
  file.replace(old, typed);
  expect(await file.verdicts()).toContain('- id: a  => stale: Mend the errors to see the verdict.');
});

test('changed inputs make the whole case stale until they are changed back', async () => {
  const { file } = await afterRun(CASES);
  file.replace('Watts?', 'Volts?');
  expect(await file.verdicts()).toEqual([
    '- id: a  => stale: The inputs changed. Run the case again.',
    '- contains: 90 W  => stale',
  ]);
  file.replace('Volts?', '"Watts?"');
  expect(await file.verdicts()).toContain('- id: a  => pass');
});

test('with a matrix, a line says which entry fails, and each entry has a lens', async () => {
  const { file, lenses, run } = await afterRun(
    `run_matrix: [name: careful, { name: naive, depth: 1 }]\nchecks: [not_contains: '65']\n${CASES}`,
  );
  expect(await file.verdicts()).toEqual([
    "checks: [not_contains: '65']  => fail in 1 of 1 case",
    expect.stringContaining('- id: a  => fail in naive: not_contains:'),
    '- contains: 90 W  => fail in naive: The answer does not contain "90 W".',
  ]);
  expect(await lenses()).toEqual(['Run suite', 'Run case', 'careful: pass', 'naive: fail']);
  expect((await file.ask('codeLens')).at(-1).command).toMatchObject({
    command: 'casetrace.openResult',
    arguments: [{ uri: file.uri, case: 'a', run, config: 'naive' }],
  });
  file.replace('depth: 1', 'depth: 2');
  expect(await file.verdicts()).toContain('- id: a  => stale in naive: The matrix entry changed. Run the case again.');
  file.replace('name: naive', 'name: new');
  expect(await file.verdicts()).toContain('- id: a  => ungraded in new: Not run yet.');
});

test('another target makes the case stale, and a re-grade does not hide that', async () => {
  const { file, write, cli, lenses, eventually } = await afterRun(CASES);
  const stale = '- id: a  => stale: The target changed. Run the case again.';
  file.replace('cases:', 'target: { module: { path: "agent.mjs" } }\ncases:');
  expect(await file.verdicts()).toContain('- id: a  => pass');
  file.replace('" }', '" }, env: { MODEL: small }');
  expect(await file.verdicts()).toContain(stale);

  write(NAME, file.document.getText());
  const { run } = JSON.parse((await cli(['grade', 'latest', '--json'])).stdout);
  await eventually(async () => expect(JSON.stringify(await file.ask('codeLens'))).toContain(run));
  expect(await lenses()).toContain('Last run: pass, before edits');
  expect(await file.verdicts()).toContain(stale);
  await cli(['run']);
  await eventually(async () => expect(await file.verdicts()).toContain('- id: a  => pass'));
});

test('an edit shows in a matrix entry that holds a secret, which is not stored', async () => {
  const { file } = await afterRun(`run_matrix: [{ name: deep, api_key: sk-0123456789abcdef, depth: 1 }]\n${CASES}`);
  expect(await file.verdicts()).toContain('- id: a  => pass');
  file.replace('depth: 1', 'depth: 2');
  expect(await file.verdicts()).toContain('- id: a  => stale: The matrix entry changed. Run the case again.');
});

test('new prices make a composite score stale', async () => {
  const { file } = await afterRun(`evaluators: [composite]\nprices: { m: { input: 1, output: 2 } }\n${CASES}`);
  expect((await file.verdicts())[0]).not.toContain('stale');
  file.replace('input: 1', 'input: 9');
  expect(await file.verdicts()).toContain('- id: a  => stale: Edited since it was graded.');
});

test('repeats fold by the rule that is written now', async () => {
  const { file } = await afterRun(`repeats: 3\n${CASES}`);
  expect(await file.verdicts()).toContain('- id: a  => pass (2 of 3 passed)');
  file.replace('cases:', 'pass_if: all\ncases:');
  expect((await file.verdicts())[0]).toContain('=> fail (2 of 3 passed)');
});

test('no check is graded against the trace of a target that broke', async () => {
  const { file } = await afterRun(CASES.replace('Watts?', 'Break').replace('contains', 'not_contains'));
  expect(await file.verdicts()).toEqual([expect.stringMatching(/^- id: a {2}=> error: .*Out of order/)]);
});

test('an edited assertion is stale, with a lens to re-grade it, and typing asks no judge', async () => {
  const judge = await modelServer([judgement(['met', 'missed', 'missed']), judgement(['met', 'met', 'missed'])]);
  const assertions =
    'assertions:\n        - Gives the watts\n        - Names a model\n        - Bonus: is brief\n      checks:';
  const session = await afterRun(`judge: ${judge.settings({ samples: 1 })}\n${CASES.replace('checks:', assertions)}`);
  const { file, lenses, eventually } = session;
  expect((await file.verdicts()).slice(1, 4)).toEqual([
    '- Gives the watts  => pass',
    '- Names a model  => fail: It is missed.',
    '- Bonus: is brief  => ungraded: Bonus missed. It is missed.',
  ]);
  const position = file.document.positionAt(file.document.getText().indexOf('Names a'));
  expect((await file.ask('hover', { position })).contents.value).toContain('**fail**: It is missed');
  file.replace('90 W', '90');
  expect(await lenses()).not.toContain('Re-grade');

  file.replace('Names a model', 'Names a unit');
  expect((await file.verdicts()).slice(0, 3)).toEqual([
    '- id: a  => stale: Edited since it was graded.',
    '- Gives the watts  => pass',
    '- Names a unit  => stale: Edited since it was graded.',
  ]);
  expect(await lenses()).toEqual(['Run suite', 'Run case', 'Last run: fail, before edits', 'Re-grade']);
  expect(judge.requests).toHaveLength(1);

  session.write(NAME, file.document.getText());
  await session.cli(['grade', 'latest']);
  await eventually(async () => expect(await file.verdicts()).toContain('- id: a  => pass'));
  expect(await lenses()).toEqual(['Run suite', 'Run case', 'Last run: pass']);
});

test("the user's evaluator is never run by typing", async () => {
  const { file, write } = await afterRun(CASES);
  write('evaluator.mjs', 'throw new Error("It was run");');
  file.replace(
    '    metadata',
    '      evaluators:\n        - custom: { name: own, module: { path: evaluator.mjs } }\n    metadata',
  );
  expect((await file.verdicts()).map((line) => line.split('=> ')[1].split(':')[0])).toEqual(['stale', 'pass', 'stale']);
});

test('runs that come and go on disk show with no reload', async () => {
  const { file, cli, path, seen, eventually } = await afterRun(CASES);
  rmSync(path('.casetrace'), { recursive: true });
  await eventually(async () => expect(await file.verdicts()).toEqual([]));
  const refreshes = seen.lensRefreshes;
  await cli(['run']);
  await eventually(async () => expect(await file.verdicts()).toContain('- id: a  => pass'));
  await eventually(() => expect(seen.lensRefreshes).toBeGreaterThan(refreshes));
});

test('a stored trace that cannot be read is an error, not a verdict', async () => {
  const { json, write, open } = await editor({
    'agent.mjs': AGENT,
    [NAME]: `target: { module: { path: agent.mjs } }\n${CASES}`,
  });
  const { run } = await json(['run']);
  write(`.casetrace/runs/${run}/bodies.jsonl`, 'lost');
  expect(await open(NAME).verdicts()).toEqual([expect.stringContaining('- id: a  => error')]);
});

test('tool names and arguments come from stored traces, for completion and to catch a slip', async () => {
  const { open, write, json } = await afterRun(CASES);
  const complete = async (marked) => {
    const file = open(NAME, marked);
    return accept(file, (await file.ask('completion'))[0]);
  };
  expect(await complete('checks: [forbidden_tools: [¦]]')).toBe('checks: [forbidden_tools: [search_catalog]]');
  expect(await complete('checks:\n- called:\n    tool: search_catalog\n    args:\n      ¦')).toContain(
    '      max_price: ¦',
  );

  const slip = CASES.replace('contains: 90 W', 'forbidden_tools: [search_catlog]');
  expect(await open(NAME, slip).problems()).toEqual(['misspelt-tool: search_catlog']);
  write(NAME, slip);
  expect((await json(['validate'])).diagnostics).toContainEqual(expect.objectContaining({ code: 'misspelt-tool' }));
});

test('in a long suite, verdicts follow the screen, and far lenses are filled in on request', async () => {
  const many = Array.from({ length: 300 }, (_, n) => `  - id: c${n}\n    inputs: { query: Hi }\n`).join('');
  const { file, connection } = await afterRun(`checks: [contains: W]\ncases:\n${many}`);
  expect(await file.verdicts()).not.toContain('- id: c299  => pass');
  const resolved = await connection.sendRequest('codeLens/resolve', (await file.ask('codeLens')).at(-1));
  expect(resolved.command).toMatchObject({ title: 'Last run: pass', arguments: [{ case: 'c299' }] });
  await connection.sendNotification('casetrace/viewport', { uri: file.uri, ranges: [{ start: 580, end: 602 }] });
  expect(await file.verdicts()).toContain('- id: c299  => pass');
});

test('a long suite has lenses only around the screen', async () => {
  const cases = Array.from({ length: 4000 }, (_, index) => `- { id: c${index}, inputs: { query: a } }\n`);
  const { connection, open } = await editor({ 'a.cases.yaml': cases.join('') });
  const file = open('a.cases.yaml');
  const lensed = async () => (await file.ask('codeLens')).map(({ command }) => command.arguments[0].case);
  expect(await lensed()).toEqual(expect.arrayContaining([undefined, 'c0', 'c1500']));
  expect(await lensed()).not.toContain('c3999');
  await connection.sendNotification('casetrace/viewport', { uri: file.uri, ranges: [{ start: 3950, end: 3999 }] });
  expect(await lensed()).toContain('c3999');
  expect(await lensed()).not.toContain('c2000');
});

test('other editors get the verdicts as inlay hints', async () => {
  const { file } = await afterRun(CASES, { casetraceClient: false });
  const range = { start: { line: 4, character: 0 }, end: { line: 9, character: 0 } };
  expect(await file.ask('inlayHint', { range })).toMatchObject([
    { label: '✓ pass', position: { line: 5, character: 24 } },
  ]);
});

test('another judge makes its verdicts stale, and another timeout does not', async () => {
  const model = await modelServer(judgement(['met']));
  const suite = CASES.replace('      checks:', '      assertions:\n        - Gives the watts\n      checks:');
  const { file } = await afterRun(`judge: ${model.settings({ timeout_ms: 50_000 })}\n${suite}`);
  file.replace('50000', '60000');
  expect(await file.verdicts()).toContain('- Gives the watts  => pass');
  file.replace('scripted', 'another');
  expect(await file.verdicts()).toEqual([
    '- id: a  => stale: Edited since it was graded.',
    '- Gives the watts  => stale: Edited since it was graded.',
    '- contains: 90 W  => pass',
  ]);
});

test("a suite's check does not count cases that have not run as failures", async () => {
  const { file } = await afterRun(`checks: [contains: W]\n${CASES}`);
  file.replace('cases:\n', 'cases:\n  - { id: new, inputs: { query: Volts? } }\n');
  expect(await file.verdicts()).toContain('checks: [contains: W]  => pass in 1 of 1 case; no verdict yet in 1');
});

test.each([
  ['Places an order', 'unseen'],
  ['Calls the place_order tool', 'met'],
])('with no steps recorded, "%s" judged %s shows as ungraded', async (text, verdict) => {
  const model = await modelServer(judgement([verdict]));
  const session = await editor({
    'agent.mjs': 'export default () => "Done"',
    [NAME]: `target: { module: { path: agent.mjs } }\njudge: ${model.settings()}\n${CASES}`
      .replace('checks:', 'forbidden:')
      .replace('contains: 90 W', text),
  });
  await session.cli(['run']);
  const shown = await session.open(NAME).verdicts();
  expect(shown.map((line) => /=> (\w+)/.exec(line)[1])).toEqual(['ungraded', 'ungraded']);
});

test("a lens counts passes among verdicts, and names only the errors that came after the case's first", async () => {
  const { cli, write, open, eventually } = await editor({
    'casetrace.yaml': 'target: { module: { path: agent.mjs } }\n',
    [NAME]: CASES,
  });
  const file = open(NAME);
  for (const [body, title] of [
    ['throw 1', 'error'],
    ["return '90 W'", 'pass'],
    ['throw 1', 'error (earlier passed 1 of 1)'],
    ["return '65 W'", 'fail (passed 1 of the last 2, not counting 1 error)'],
  ]) {
    write('agent.mjs', `export default () => { ${body} };`);
    await cli(['run']);
    await eventually(async () => expect((await file.ask('codeLens')).at(-1).command.title).toBe(`Last run: ${title}`));
  }
});

test('a repeat that broke is not shown as one that failed', async () => {
  const { cli, open } = await editor({
    'agent.mjs': "export default ({ attempt }) => { if (attempt === 2) throw 1; return '90 W'; };",
    [NAME]: `target: { module: { path: agent.mjs } }\nrepeats: 3\n${CASES}`,
  });
  await cli(['run']);
  expect(await open(NAME).verdicts()).toContain('- id: a  => pass (2 of 3 passed, 1 undecided)');
});

test('grading an old run again does not make its traces the latest', async () => {
  const { cli, json, write, open } = await editor({
    'agent.mjs': "export default () => 'It charges at 65 W';",
    'casetrace.yaml': 'target: { module: { path: agent.mjs } }\n',
    [NAME]: CASES,
  });
  const before = await json(['run']);
  write('agent.mjs', AGENT);
  await json(['run']);
  const regraded = await json(['grade', before.run]);
  expect((await json(['grade', regraded.run])).summary.fail).toBe(1);
  const file = open(NAME);
  expect(await file.verdicts()).toEqual(['- id: a  => pass', '- contains: 90 W  => pass']);
  expect((await file.ask('codeLens')).at(-1).command.title).toBe('Last run: pass (passed 1 of the last 2)');
  expect((await cli(['compare', before.run, regraded.run])).stdout).toContain('Both sides hold the same traces');
});
