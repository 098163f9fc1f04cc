import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { agent, COMMAND, statuses } from '../run/agents';
import { marked, modelServer } from '../support/model-server';
import { project } from '../support/project';
import { TRACES } from './conversations';

const CASE = {
  id: 'room',
  inputs: { query: 'A room, please' },
  outputs: { checks: [{ contains: 'no trace says this' }] },
};

async function imported(settings = {}) {
  const folder = project({
    'traces.jsonl': TRACES,
    'agent.mjs': agent('return { output: "Harbour House", steps: [] }'),
    'hotel.cases.yaml': stringify({ target: COMMAND, cases: [CASE], ...settings }),
  });
  return { folder, run: (await folder.json(['import', 'traces.jsonl'])).run };
}

test('imported traces get the suite-wide checks and the judges that need no assertions', async () => {
  const judge = await modelServer(({ prompt }) => marked(prompt.includes('Check-in is at 3') ? 1 : 5));
  const { folder, run } = await imported({
    judge: JSON.parse(judge.settings({ samples: 1 })),
    evaluators: ['correctness', 'relevance'],
    checks: [{ no_retry_storm: true }],
  });
  const graded = await folder.json(['grade', run]);
  expect(statuses(graded)).toEqual({
    liked: 'pass',
    plain: 'pass',
    looped: 'fail',
    rephrased: 'fail',
    abandoned: 'pass',
    handed: 'pass',
  });
  expect(graded.results[0].verdicts.map(({ evaluator }) => evaluator)).toEqual(['no_retry_storm', 'relevance']);
});

test('monitor gives the rates, where errors gather, and the worst conversation first', async () => {
  const { folder, run } = await imported({ handoff_tools: ['transfer'], checks: [{ no_retry_storm: true }] });
  const ungraded = await folder.json(['monitor', run]);
  expect(ungraded.signals).toMatchObject({ handoff: { rate: null }, low_score: { rate: null } });

  await folder.cli(['grade', run]);
  const report = await folder.json(['monitor']);
  expect(report).toMatchObject({
    exitCode: 0,
    conversations: 6,
    completion: { rate: 1 },
    thumbs: { up: 1, down: 1 },
    signals: { thumbs_down: { rate: 0.5 }, error: { rate: 0 }, handoff: { count: 1, of: 6 } },
    tool_errors: [{ tool: 'book_room', calls: 3, failed: 3, share: 1 }],
  });
  expect(report.worth_a_look.map((each) => [each.case, ...each.signals])).toEqual([
    ['looped', 'thumbs_down', 'low_score', 'loop', 'tool_error'],
    ['rephrased', 'rephrased'],
    ['handed', 'handoff'],
    ['abandoned', 'abandoned'],
  ]);
  expect((await folder.cli(['monitor'])).stdout).toMatch(/Most worth a look\n +looped +thumbs down, low score/);
});

test('a crossed threshold exits with 1, and one that no trace can answer with 3', async () => {
  const { folder } = await imported();
  const exitWith = async (...flags) => (await folder.cli(['monitor', ...flags])).exitCode;
  expect(await exitWith('--max-loop-rate', '20%', '--max-tool-calls', '3', '--max-error-rate', '0')).toBe(0);
  expect(await exitWith('--max-loop-rate', '10%')).toBe(1);
  expect(await exitWith('--max-tool-calls', '2')).toBe(1);
  expect(await exitWith('--max-cost', '0.5')).toBe(3);
});

test('cost alerts use the prices of the suite that graded the traces', async () => {
  const { folder } = await imported({ prices: { small: { input: 1, output: 2 } }, checks: [{ no_retry_storm: true }] });
  const usage = { input_tokens: 100_000, output_tokens: 50_000 };
  const reply = { role: 'assistant', content: 'Hello', model: 'small', usage };
  folder.write('priced.jsonl', `${JSON.stringify({ messages: [{ role: 'user', content: 'Hi' }, reply] })}\n`.repeat(2));
  await folder.cli(['import', 'priced.jsonl']);
  await folder.cli(['grade']);
  const { alerts } = await folder.json(['monitor', '--max-cost', '0.2', '--max-total-cost', '0.3']);
  expect(alerts).toMatchObject([
    { name: 'cost', status: 'pass', value: expect.closeTo(0.2) },
    { name: 'total_cost', status: 'fail', value: expect.closeTo(0.4) },
  ]);
});

test("drift sets production against the suite's whole run, check by check", async () => {
  const cases = Array.from({ length: 20 }, (_, index) => ({ ...CASE, id: `room-${index}` }));
  const { folder, run } = await imported({ cases, checks: [{ contains: 'Harbour' }, { no_retry_storm: true }] });
  const older = await folder.json(['run']);
  const whole = await folder.json(['run']);
  await folder.cli(['run', '--case', 'room-1']);
  await folder.cli(['grade', older.run]);
  await folder.cli(['grade', run]);
  expect((await folder.json(['monitor'])).drift).toMatchObject({
    against: whole.run,
    evaluators: [
      {
        evaluator: 'contains',
        suite: { graded: 20, pass_rate: 1 },
        production: { pass_rate: 2 / 6 },
        beyond_noise: true,
      },
      { evaluator: 'no_retry_storm', production: { pass_rate: 5 / 6 }, beyond_noise: false },
    ],
  });
});
