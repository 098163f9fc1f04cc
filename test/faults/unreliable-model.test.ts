import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judgeAll, modelServer } from '../support/model-server';
import { project } from '../support/project';

const CASES = 1000;
const FAULTS = [
  { status: 429, headers: { 'retry-after': '0' }, body: { error: { message: 'Slow down' } } },
  { status: 500, body: 'Internal error' },
  { body: '<html>"verdict": "met"' },
  { body: { choices: [] } },
  { fault: 'stall' },
  { fault: 'stall_body' },
  { fault: 'drop' },
  { fault: 'drop_body' },
];

const failsCheck = (number) => number % 3 === 0;
const failsJudge = (number) => number % 5 === 0;
const answerTo = (number) => `Booking ${number} is ${failsCheck(number) ? 'lost' : 'confirmed'}.`;

/** Each case meets its own seeded series of faults, whatever the order in which requests arrive. */
function unreliableModel() {
  const draw = fc.array(fc.tuple(fc.nat(9), fc.constantFrom(...FAULTS)), { minLength: 20, maxLength: 20 });
  const series = fc.sample(draw, { seed: 9, numRuns: CASES, unbiased: true });
  const faults = [];
  const script = (request) => {
    const number = Number(/Booking (\d+)/.exec(request.prompt)[1]);
    const [roll, fault] = series[number].pop();
    if (roll < 3) return faults[faults.push(fault) - 1];
    if (request.body.model === 'agent') return answerTo(number);
    return judgeAll(request, failsJudge(number) ? 'missed' : 'met');
  };
  return { script, faults };
}

test('with faults on 30% of requests, no verdict is wrong and no result is lost', { timeout: 180_000 }, async () => {
  const { script, faults } = unreliableModel();
  const model = await modelServer(script);
  const numbers = Array.from({ length: CASES }, (_, number) => number);
  const caseOf = (number) => `- id: c${number}
  inputs: { query: Booking ${number} }
  outputs: { checks: [contains: confirmed], assertions: [Names the booking] }
`;
  const { json } = project({
    'a.cases.yaml': numbers.map(caseOf).join(''),
    'casetrace.yaml': `target: { chat: ${model.settings({ model: 'agent' })} }
judge: ${model.settings({ samples: 1, timeout_ms: 2000 })}
timeout_ms: 4000
`,
  });
  const run = await json(['run', '--concurrency', '200']);

  expect(faults.length / model.requests.length).toBeCloseTo(0.3, 1);
  expect(new Set(faults).size).toBe(FAULTS.length);
  expect(run.results.map((result) => result.case)).toEqual(numbers.map((number) => `c${number}`));
  for (const [number, { status, output, verdicts }] of run.results.entries()) {
    const truth = { contains: failsCheck(number), correctness: failsJudge(number) };
    const decided = verdicts.filter((verdict) => verdict.status !== 'error');
    for (const { evaluator, status } of decided) expect(status).toBe(truth[evaluator] ? 'fail' : 'pass');
    const hasFailed = decided.some((verdict) => verdict.status === 'fail');
    expect(status).toBe(hasFailed ? 'fail' : decided.length === 2 ? 'pass' : 'error');
    expect(output).toBe(decided.length > 0 ? answerTo(number) : null);
  }
  // Retries outlast most faults, but an agent that stalls uses up its attempt's time.
  expect(run.summary.error).toBeLessThan(CASES / 2);
  expect((await json(['show', run.run])).results).toEqual(run.results);
});
