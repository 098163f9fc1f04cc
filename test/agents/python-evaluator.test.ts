import { expect, test } from 'vitest';
import { project } from '../support/project';

test('a Python evaluator passes, fails and breaks by what it returns, and may print', async () => {
  const { json } = project({
    'agent.mjs': 'export default ({ inputs }) => inputs.query;',
    'own.py': `
async def grade(request):
    print("thinking")
    answer = request["trace"]["output"]
    return {"pass": int(answer) <= request["options"]["most"], "reason": f"It is {answer}.", "score": None}
`,
    'a.cases.yaml': `
target: { module: { path: agent.mjs } }
evaluators:
  - custom: { name: small, python: { path: own.py, function: grade }, options: { most: 3 } }
cases:
  - { id: low, inputs: { query: '2' } }
  - { id: high, inputs: { query: '7' } }
  - { id: word, inputs: { query: many } }
`,
  });
  const { results } = await json(['run']);
  expect(results.map(({ verdicts }) => verdicts)).toMatchObject([
    [{ evaluator: 'small', status: 'pass', reason: 'It is 2.' }],
    [{ status: 'fail' }],
    [{ status: 'error', reason: expect.stringContaining('ValueError') }],
  ]);
});
