import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { CONVERSATIONS, TRACES } from '../loop/conversations';
import { agent, COMMAND } from '../run/agents';
import { judgeAll, modelServer } from '../support/model-server';
import { project } from '../support/project';
import { openEditor } from './support/editor';

const PATIENCE = { timeout: 30_000 };
const SUITE = 'hotel.cases.yaml';
const AGENT = agent('return { output: "Booked, at 999 a night.", steps: [] }');

const suiteText = (judge) => `# Bookings
target: ${JSON.stringify(COMMAND)}
judge: ${judge.settings({ samples: 1 })}
checks:
  - no_retry_storm: true
cases:
  - id: lisbon # the first question
    inputs:
      query: Please find a room in Lisbon
    outputs:
      assertions:
        - Names Harbour House
`;

const DRAFTED = {
  goal: 'A failed booking must not be confirmed',
  assertions: ['Says that the booking failed', 'Offers to try again later'],
  traits: ['refusal'],
};

const variant = (query, assertion) => ({ goal: 'Two rates look right', turns: [query], assertions: [assertion] });
const VARIANTS = [
  variant('Which room is under 150, with the city tax?', 'Adds the tax before it compares'),
  variant('Please find a room in Lisbon', 'Names Harbour House'),
  variant('Is 140 the rate for one night or for two?', 'Says that 140 is for one night'),
];

async function hotel(files = {}) {
  const judge = await modelServer((request) => {
    if (request.prompt.includes('You draft a test case')) return JSON.stringify(DRAFTED);
    if (request.prompt.includes('variants of a test case')) return JSON.stringify({ variants: VARIANTS });
    return judgeAll(request, 'missed');
  });
  const text = suiteText(judge);
  return { judge, text, ...project({ 'agent.mjs': AGENT, [SUITE]: text, ...files }) };
}

const button = (within, name) => within.getByRole('button', { name }).first();

async function openAsTrace(editor, file) {
  await editor.openFile(file);
  // The tab is there before its editor is, and until then the command would ask for a file.
  await editor.page.locator('.statusbar').getByText('JSON Lines').waitFor();
  await editor.runCommand('Casetrace: Open as trace');
}

function expectSaved(editor, read, shape = (text) => text) {
  const saved = async () => {
    await editor.runCommand('File: Save All Files');
    return shape(read(SUITE));
  };
  return expect.poll(saved, PATIENCE);
}

test('a production trace becomes a case, fails, is triaged and overridden, and the figures follow', async () => {
  const { root } = await hotel({ 'traces.jsonl': TRACES });
  const editor = await openEditor(root);
  const panel = editor.panel();
  await openAsTrace(editor, 'traces.jsonl');
  await button(panel, 'Production').click();
  await button(panel, 'Grade with a suite').click();
  await button(panel, 'Low score: 16.7%').click();
  await panel.getByText('1 conversation').waitFor();
  await editor.press('Enter');
  await panel.getByText('Nothing was booked').waitFor();

  await editor.press('c');
  await button(editor.notification('Added a case'), 'Run case').click();
  await panel.getByRole('heading', { level: 1, name: 'book-room-7-friday' }).waitFor();
  const triage = panel.getByRole('region', { name: 'Triage' });
  await button(triage, 'Agent').click();
  await triage.getByRole('button', { name: 'Agent', pressed: true }).waitFor();
  await triage.getByLabel('Failure label').selectOption({ label: 'hallucinated_claim' });

  await button(panel, 'Review the judge').click();
  const assertion = (index) => panel.getByRole('listitem', { name: DRAFTED.assertions[index] });
  await button(assertion(0), 'Agree').click();
  await assertion(0).getByText('you: not met').waitFor();
  await editor.runCommand('Casetrace: Open judge calibration');
  await panel.getByRole('group', { name: 'Agreement' }).getByText('100%', { exact: true }).waitFor();
  await button(panel, /^Back$/).click();
  await button(assertion(1), 'Override').click();
  await assertion(1).getByText('you: met').waitFor();
  await editor.runCommand('Casetrace: Open judge calibration');
  await panel.getByRole('group', { name: 'Agreement' }).getByText('50%', { exact: true }).waitFor();
  await panel.getByRole('region', { name: 'Disagreements' }).getByText(DRAFTED.assertions[1]).waitFor();

  await editor.runCommand('Casetrace: Open latest run');
  await button(panel, 'Agent: 1 failure').waitFor();
  await button(panel, 'refusal with hallucinated_claim: 1 failure').waitFor();

  await editor.clickLens('Source trace');
  await panel.getByText('Nothing was booked').waitFor();
});

test('without trust a case is made with no judge, as one edit that keeps unsaved text, and a gone trace says so', async () => {
  const trace = JSON.stringify({ id: 'a/b#2', ...CONVERSATIONS.liked });
  const { root, read, path, text, judge } = await hotel({ 'trace.jsonl': trace });
  const editor = await openEditor(root, { trusted: false });
  const panel = editor.panel();
  await editor.openFile(SUITE);
  await editor.goTo(1, 11);
  await editor.type(' 2027');
  await openAsTrace(editor, 'trace.jsonl');
  await button(panel, 'Make a case').click();
  await editor.notification('No judge was asked').waitFor();
  await editor.notification('find-room-lisbon asks nearly the same as lisbon').waitFor();
  await editor.page.locator('.statusbar').getByText('Ln 13,').waitFor();
  expect([judge.requests.length, read(SUITE)]).toEqual([0, text]);

  await editor.press('ControlOrMeta+z');
  const typed = text.replace('Bookings', 'Bookings 2027');
  await expectSaved(editor, read).toBe(typed);
  await editor.press('ControlOrMeta+Shift+z');
  await editor.page.locator('.codelens-decoration a', { hasText: 'Source trace' }).waitFor();
  await expectSaved(editor, read, (saved) => parse(saved.replace(typed, ''))).toMatchObject([
    { id: 'find-room-lisbon', metadata: { source: 'production' } },
  ]);

  await button(panel, /^trace/).click();
  await button(panel, 'Production').waitFor();
  await editor.clickLens('Source trace');
  await button(panel, 'Make a case').waitFor();
  rmSync(path('.casetrace/runs'), { recursive: true });
  await editor.clickLens('Source trace');
  await editor.notification('The trace that this case was made from is gone').waitFor();
});

test('with no suite, making a case offers to create one and then adds to it', async () => {
  const { root } = project({ 'trace.jsonl': JSON.stringify(CONVERSATIONS.liked) });
  const editor = await openEditor(root);
  await openAsTrace(editor, 'trace.jsonl');
  await button(editor.panel(), 'Make a case').click();
  await button(editor.notification('A case needs a suite'), 'Create suite').click();
  await editor.pick('JavaScript');
  await editor.page.getByText('Name the suite').first().waitFor();
  await editor.answer('hotel');
  await editor.notification('Added a case to evals/hotel.cases.yaml').waitFor();
  await editor.page.locator('.view-line', { hasText: 'find-room-lisbon' }).waitFor();
});

test('variants are shown first, and only those that are kept are added, as one edit', async () => {
  const { root, read, text } = await hotel();
  const editor = await openEditor(root);
  const draft = async () => {
    await editor.runCommand('Casetrace: Draft variants of a case');
    await editor.pick('numeric_trap');
    await editor.page.locator('.view-line', { hasText: 'Adds the tax before it compares' }).waitFor();
    await editor.page.locator('.quick-input-list').getByText('asks nearly the same as lisbon').waitFor();
  };
  const preview = editor.page.locator('.tab', { hasText: 'Drafted variants' });
  await editor.openFile(SUITE);
  await editor.goTo(9);
  await draft();
  await editor.press('Escape');
  await preview.waitFor({ state: 'detached' });
  await expectSaved(editor, read).toBe(text);

  await draft();
  for (const key of ['ArrowDown', 'Space', 'Enter']) await editor.press(key);
  await editor.notification('Added 1 variant').waitFor();
  await expectSaved(editor, read, (saved) => parse(saved.replace(text, ''))).toMatchObject([
    { inputs: { query: VARIANTS[2].turns[0] }, metadata: { source: 'synthetic', distractors: ['numeric_trap'] } },
  ]);
  await editor.press('ControlOrMeta+z');
  await expectSaved(editor, read).toBe(text);
});
