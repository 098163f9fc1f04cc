import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { agreementOf, lengthLeanOf } from '../../core/insight/review/agreement';
import { judgeAll, judgement, marked, modelServer } from '../support/model-server';
import { project } from '../support/project';
import { shop, shopJudge } from './shop';

const times = (count, value) => Array.from({ length: count }, () => value);
/** 20 both pass, 5 false fails, 10 false passes and 15 both fail: agreement 0.7, chance 0.5, and so kappa 0.4. */
const ROWS = [...times(20, 'TRUE,pass'), ...times(5, 'yes,0'), ...times(10, 'No,1'), ...times(15, 'fail,False')];
const calibrate = (csv, ...flags) =>
  project({ 'labels.csv': csv }).json(['calibrate', '--labels', 'labels.csv', ...flags]);

test.each([
  ['plain', `human,judge\n${ROWS.join('\n')}\n`],
  [
    'with a title, semicolons, CRLF and a byte order mark',
    `\uFEFFLabels;\r\n;\r\n Human ;JUDGE\r\n${ROWS.join('\r\n').replaceAll(',', ';')}\r\n;\r\n`,
  ],
  ['with quoted cells', `criteria,human,judge\n${ROWS.map((row) => `"One, ""two""\nthree",${row}`).join('\n')}`],
  ['with rows that lack a verdict', `id,human,judge\nx,,pass\ny,pass,\n${ROWS.map((row) => `z,${row}`).join('\n')}`],
])('a CSV %s gives the same figures', async (_name, csv) => {
  expect(await calibrate(csv)).toMatchObject({
    ...{ n: 50, agreement: 0.7, kappa: 0.4, exitCode: 0 },
    confusion: { both_pass: 20, false_fail: 5, false_pass: 10, both_fail: 15 },
  });
});

test.each([
  ['human,judge\npass,pass\nmaybe,pass\n', 'labels.csv:3: human is "maybe"'],
  ['person,judge\npass,pass\n', 'no "human" column'],
  ['human,judge,Judge\npass,pass,fail\n', 'two columns'],
  ['human,judge\n', 'no row'],
])('a CSV that cannot be read says why: %j', async (csv, message) => {
  expect(await calibrate(csv)).toMatchObject({ exitCode: 2, error: expect.stringContaining(message) });
});

test('gates hold at their mark, fail below it, and decide nothing on an undefined kappa', async () => {
  const csv = `human,judge\n${ROWS.join('\n')}`;
  expect(await calibrate(csv, '--min-agreement', '70%', '--min-kappa', '0.4')).toMatchObject({ exitCode: 0 });
  expect(await calibrate(csv, '--min-agreement', '0.7', '--min-kappa', '0.41')).toMatchObject({ exitCode: 1 });
  const same = await calibrate('human,judge\n1,1\n1,1\n', '--min-kappa', '0.5');
  expect(same).toMatchObject({ agreement: 1, kappa: null, exitCode: 3 });
  expect(same.caveats[0]).toContain('both sides said "pass" every time');
  expect(await project().json(['calibrate', '--min-agreement', '0'])).toMatchObject({
    n: 0,
    agreement: null,
    exitCode: 3,
  });
});

test("kappa is the textbook's (observed - chance) / (1 - chance)", () => {
  const side = fc.constantFrom('pass', 'fail');
  fc.assert(
    fc.property(fc.array(fc.record({ human: side, judge: side }), { minLength: 1, maxLength: 40 }), (pairs) => {
      const share = (holds) => pairs.filter(holds).length / pairs.length;
      const [humans, judges] = [share(({ human }) => human === 'pass'), share(({ judge }) => judge === 'pass')];
      const chance = humans * judges + (1 - humans) * (1 - judges);
      const observed = share(({ human, judge }) => human === judge);
      expect(agreementOf(pairs).kappa).toEqual(
        chance === 1 ? null : expect.closeTo((observed - chance) / (1 - chance), 9),
      );
    }),
    { seed: 1 },
  );
});

test('a lean is errors that favour long answers, and not long answers being better', () => {
  const pairs = (length, human, passes, fails) => [
    ...times(passes, { length, human, judge: 'pass' }),
    ...times(fails, { length, human, judge: 'fail' }),
  ];
  expect(lengthLeanOf([...pairs(900, 'fail', 12, 8), ...pairs(50, 'fail', 2, 18)]).favours).toBe('long');
  expect(lengthLeanOf([...pairs(900, 'pass', 10, 20), ...pairs(50, 'pass', 18, 2)]).favours).toBe('short');
  const better = [
    ...pairs(900, 'pass', 81, 9),
    ...pairs(900, 'fail', 1, 9),
    ...pairs(50, 'pass', 9, 1),
    ...pairs(50, 'fail', 9, 81),
  ];
  expect(lengthLeanOf(better).favours).toBeNull();
  expect(lengthLeanOf(pairs(50, 'pass', 3, 3))).toBeNull();
});

test('reviews are split by pattern, and a whole verdict is not counted on top of its assertions', async () => {
  const { review, json, cli } = await shop();
  await review('right', '--agree', 'all');
  await review('weak', '--agree', 'all', '--agree', 'correctness');
  const { items } = await review('partial', '--agree', 'all', '--override', 'a2', '--note', 'Near enough.');
  expect(items.map(({ note }) => note)).toEqual([undefined, 'Near enough.', undefined]);
  const { n, by_pattern, disagreements } = await json(['calibrate']);
  expect(n).toBe(6);
  expect(Object.fromEntries(by_pattern.map((group) => [group.name, [group.n, group.agreement]]))).toEqual({
    plain: [4, 0.75],
    either: [1, 1],
    forbidden: [1, 1],
    'whole verdict': [1, 1],
  });
  expect(disagreements).toMatchObject([
    { name: 'partial', assertion: 'Gives the price', judge: 'fail', human: 'pass' },
  ]);
  expect((await cli(['calibrate'])).stdout).toMatch(/false fail +partial +Gives the price\n.*\n +Note: Near enough/);
});

test('with the run and the suite gone, another judge is asked exactly what the first was', async () => {
  const criteria = (request) =>
    JSON.stringify({
      criteria: [{ id: 'c1', reason: 'Fine.', quotes: [], score: request.body.model === 'scripted' ? 5 : 1 }],
    });
  const script = (correctness) => (request) => {
    if (request.prompt.includes('Criteria:')) return criteria(request);
    return request.prompt.includes('Assertions:') ? correctness(request) : marked(4);
  };
  const evaluators =
    'evaluators: [correctness, groundedness, { rubric: { name: tone, criteria: { warm: Is warm } } }]\n';
  const { review, json, path, judge, lines } = await shop(script(shopJudge), evaluators);
  await review('weak', '--agree', 'all');
  const before = lines();
  for (const name of ['.casetrace', 'shop.cases.yaml']) rmSync(path(name), { recursive: true });
  expect(await json(['calibrate', '--model', 'other'])).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining('--base-url'),
  });

  const other = await modelServer(script(judgeAll));
  const again = await json([
    'calibrate',
    '--model',
    'other',
    '--base-url',
    other.url,
    '--samples',
    '1',
    '--min-agreement',
    '0.9',
  ]);
  expect(again).toMatchObject({ n: 4, agreement: 0.5, before: { n: 4, agreement: 1 }, exitCode: 1 });
  const asked = ({ requests }) =>
    requests.map(({ prompt }) => prompt).filter((prompt) => prompt.includes('Take the Orin'));
  expect(asked(other).sort()).toEqual(asked(judge).sort());
  expect(lines()).toEqual(before);
});

test("judging again shows each turn's steps in that turn, as grading did", async () => {
  const judge = await modelServer(judgeAll);
  const { json } = project({
    'agent.mjs': `export default ({ messages }) =>
      ({ output: 'Done', steps: [{ kind: 'tool', name: 'cancel', input: {}, output: messages.length }] });`,
    'a.cases.yaml': `target: { module: { path: agent.mjs } }
judge: ${judge.settings({ samples: 1 })}
cases: [{ id: a, inputs: { turns: [Cancel it, I am sure] }, outputs: { assertions: [Waits for consent] } }]`,
  });
  await json(['run']);
  await json(['review', '--case', 'a', '--agree', 'all']);
  await json(['calibrate', '--rejudge', '--no-cache']);
  expect(judge.requests).toHaveLength(2);
  expect(judge.requests[1].prompt).toBe(judge.requests[0].prompt);
});

test("another endpoint gets neither the usual judge's key nor its headers, and its faults hold no gate", async () => {
  const { review, json, write, read } = await shop();
  await review('right', '--agree', 'all');
  await review('weak', '--agree', 'all');
  const keyed = '"api_key_env":"SHOP_KEY","headers":{"x-team":"shop"},"samples"';
  write('shop.cases.yaml', read('shop.cases.yaml').replace('"samples"', keyed));
  const other = await modelServer(({ prompt }) =>
    prompt.includes('Take the Orin') ? 'No idea.' : judgement(['met', 'met']),
  );
  const again = await json(['calibrate', '--base-url', other.url, '--min-agreement', '0.9'], {
    env: { SHOP_KEY: 'key-of-the-shop' },
  });
  expect(again).toMatchObject({ n: 2, agreement: 1, unjudged: 2, exitCode: 3 });
  expect(JSON.stringify(other.requests.map(({ headers }) => headers))).not.toMatch(/key-of-the-shop|x-team/);
});

test("reviewing a trace under a second judge keeps the first judge's verdict", async () => {
  const { review, json, write, read } = await shop((request) =>
    request.body.model === 'kind' ? judgeAll(request) : shopJudge(request),
  );
  await review('partial', '--agree', 'a2');
  write('shop.cases.yaml', read('shop.cases.yaml').replace('"scripted"', '"kind"'));
  await json(['grade', 'latest']);
  await review('partial', '--agree', 'a2');
  expect((await json(['calibrate'])).by_judge).toMatchObject([
    { name: 'scripted', confusion: { false_fail: 1 } },
    { name: 'kind', confusion: { both_pass: 1 } },
  ]);
});
