import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { agent, COMMAND, statuses } from '../run/agents';
import { modelServer } from '../support/model-server';
import { project } from '../support/project';
import { TRACES } from './conversations';

const SUITE = 'hotel.cases.yaml';
const suiteText = (judge) => `\uFEFF# Bookings\r
target: ${JSON.stringify(COMMAND)}\r
${judge ? `judge: ${judge.settings()}\r\n` : ''}cases:\r
  # The first question\r
  - id: lisbon\r
    inputs: { query: Please find a room in Lisbon!, locale: pt }\r
    outputs: { checks: [{ contains: Harbour }] }\r
    metadata: { traits: [spec_lookup] }\r
`;

async function imported(judge) {
  const folder = project({
    'traces.jsonl': TRACES,
    'agent.mjs': agent('return { output: "Booked, at 999 a night.", steps: [] }'),
    [SUITE]: suiteText(judge),
  });
  const { run } = await folder.json(['import', 'traces.jsonl']);
  const draft = (id, ...flags) => folder.json(['draft', SUITE, '--from', run, '--case', id, ...flags]);
  return { folder, run, draft, added: () => parse(folder.read(SUITE)).cases.slice(1) };
}

test('a trace becomes a valid case that links back, and the rest of the file stays byte for byte', async () => {
  const { folder, run, draft, added } = await imported();
  const { warnings } = await draft('liked');
  expect(folder.read(SUITE).startsWith(suiteText())).toBe(true);
  expect(folder.read(SUITE)).not.toMatch(/[^\r]\n/);
  expect(added()).toEqual([
    {
      id: 'find-room-lisbon',
      inputs: { query: 'Find a room in Lisbon' },
      outputs: { checks: [{ called: { tool: 'find_room' } }, { no_retry_storm: true }] },
      metadata: { source: 'production', from_trace: `${run}/liked` },
    },
  ]);
  expect(warnings[0]).toContain('asks nearly the same as lisbon');

  await draft('rephrased');
  expect(added()[1].inputs).toEqual({ turns: ['Is breakfast included in the rate?', 'Is breakfast included?'] });
  expect((await folder.cli(['validate'])).exitCode).toBe(0);
});

test('a case made from a bad trace demands nothing that it did, and the same bad answer cannot pass', async () => {
  const { folder, draft, added } = await imported();
  await draft('looped');
  const [made] = added();
  expect(made.outputs.checks).toEqual([{ no_retry_storm: true }, { no_tool_errors: true }]);
  expect(JSON.stringify(made.outputs)).not.toContain('999');
  expect(statuses(await folder.json(['run', '--case', made.id]))).toEqual({ [made.id]: 'ungraded' });
});

test('assertions are read even in a suite that leaves out correctness, and an unrated hand-off is not demanded', async () => {
  const { folder, draft, added } = await imported();
  folder.write(SUITE, suiteText().replace('cases:', 'evaluators: []\r\nhandoff_tools: [transfer]\r\ncases:'));
  await draft('looped');
  await draft('handed');
  const [looped, handed] = added();
  expect(statuses(await folder.json(['run', '--case', looped.id]))).toEqual({ [looped.id]: 'ungraded' });
  expect(handed.outputs.checks).toEqual([{ no_retry_storm: true }]);
});

test('a judge drafts assertions, traits and a goal, and sees the answer only where the user approved of it', async () => {
  const drafted = { goal: 'No false confirmation', assertions: ['Bonus: {{x}} # 1'], traits: ['refusal'] };
  const judge = await modelServer(JSON.stringify(drafted));
  const { draft, added } = await imported(judge);
  await draft('looped');
  expect(added()[0]).toMatchObject({
    outputs: { assertions: drafted.assertions },
    metadata: { traits: ['refusal'], goal: drafted.goal },
  });
  await draft('plain', '--dry-run');
  await draft('liked', '--dry-run');
  expect(added()).toHaveLength(1);
  const [bad, unknown, good] = judge.requests.map(({ prompt }) => prompt);
  expect(bad).toMatch(/the booking system is down.*Nothing was booked/s);
  expect(bad).not.toContain('999');
  expect(unknown).not.toContain('Anything else?');
  expect(good).toContain('Harbour House, 140 a night.');
});

test('a judge that breaks costs only the drafted parts', async () => {
  const { draft, added } = await imported(await modelServer('I would rather not.'));
  expect((await draft('liked')).warnings.join()).toContain('could not draft');
  expect(added()[0].outputs.checks).toHaveLength(2);
});

test('variants are printed first, and what is then added is what the user saved', async () => {
  const variant = (query) => ({ goal: 'Two rates look right', turns: [query], assertions: ['Names the nightly rate'] });
  const judge = await modelServer(JSON.stringify({ variants: [variant('Under 140?'), variant('Below 150?')] }));
  const { folder, added } = await imported(judge);
  const preview = await folder.cli([
    'draft',
    SUITE,
    '--case',
    'lisbon',
    '--distractor',
    'numeric_trap',
    '--count',
    '2',
  ]);
  expect(added()).toEqual([]);
  folder.write('variants.yaml', preview.stdout.replace('Below 150?', '1.10'));
  expect((await folder.cli(['draft', SUITE, '--add', 'variants.yaml'])).exitCode).toBe(0);
  const metadata = { traits: ['spec_lookup'], distractors: ['numeric_trap'], source: 'synthetic' };
  expect(added()).toMatchObject([
    { id: 'lisbon-numeric-trap-1', inputs: { query: 'Under 140?', locale: 'pt' }, metadata },
    { id: 'lisbon-numeric-trap-2', inputs: { query: '1.10' }, metadata },
  ]);
  expect(judge.requests).toHaveLength(1);

  expect((await folder.json(['draft', SUITE, '--add', 'variants.yaml'])).error).toContain('Nothing was added');
  expect(added()).toHaveLength(2);
});

test('drafting says what is missing', async () => {
  const { folder, run } = await imported();
  const errorOf = async (...flags) => (await folder.json(['draft', SUITE, ...flags])).error;
  expect(await errorOf('--case', 'lisbon', '--distractor', 'numeric_trap')).toContain('needs a model');
  expect(await errorOf('--case', 'lisbon', '--distractor', 'numeric_trapp')).toContain('Did you mean "numeric_trap"');
  expect(await errorOf('--from', run)).toContain('That fits 6 results. Pick one with --case: liked');
});

test.runIf(process.platform !== 'win32')('Ctrl+C while the judge drafts cancels, and adds nothing', async () => {
  const judge = await modelServer({ fault: 'stall' });
  const { folder, run } = await imported(judge);
  const child = folder.cli(['draft', SUITE, '--from', run, '--case', 'liked', '--json']);
  await expect.poll(() => judge.requests, { timeout: 20_000 }).toHaveLength(1);
  child.kill('SIGINT');
  const { exitCode, stdout } = await child;
  expect([exitCode, JSON.parse(stdout)]).toEqual([130, { error: 'Cancelled.' }]);
  expect(folder.read(SUITE)).toBe(suiteText(judge));
});
