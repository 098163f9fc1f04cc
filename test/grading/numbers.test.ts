import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { project } from '../support/project';
import { call, check } from './support';

describe('number', () => {
  test.each([
    [1299, 'It is $1,299.00.', 'pass'],
    [1299, 'Es kostet 1.299,00 €', 'pass'],
    [299, 'It is $1,299.00.', 'fail'],
    [16, 'It has 16GB.', 'pass'],
    [10, 'Lasts 10+ hours', 'pass'],
    [90, 'It gives 190 W or 90.5 W', 'fail'],
    [5, 'It is -5°C', 'fail'],
    [-5, 'It is −5°C', 'pass'],
    [-20, 'The balance is -$20', 'pass'],
    [20, 'From 10-20 hours', 'pass'],
    [20, 'From 10W-20W', 'pass'],
    [0.5, 'Weighs .5 kg', 'pass'],
    [1080, 'Shows 1920x1080', 'pass'],
    [1080, 'Shows 1080p', 'pass'],
    [1_200_000, 'About $1.2 million', 'pass'],
    [2, 'About 2 million', 'fail'],
    [2, '1. Vela for $349\n2. Orin for $379', 'fail'],
    [2, 'Either (1) pay $5 or (2) wait', 'fail'],
    [42, '42. That is the answer.', 'pass'],
    [1, '1. That is the answer.', 'ungraded'],
    [5, 'It gives Alice 5 apples for $3', 'ungraded'],
    [40, 'Torque is 40Nm', 'pass'],
    [42, '42', 'pass'],
    [42, 'Answer: 42', 'pass'],
    [42, 'The total is **42**.', 'pass'],
    [27, 'The Orin U27 and the Vela 27C cost $349', 'fail'],
    [4, 'GPT-4 shows 4K for $20', 'fail'],
    [14, 'The Aster 14 costs $749', 'fail'],
    [14, 'Only 14 are left', 'pass'],
    [12, 'Go to Gate 12', 'ungraded'],
    [1.2, 'Version 1.2.3 costs $9', 'fail'],
    [15, 'It ships on 2027-01-15 for $9', 'fail'],
    [7, 'See https://shop.example/7 for $9', 'fail'],
    [200, '{"sizes":[100,200]}', 'pass'],
    [3, 'There are three left', 'pass'],
    [3, 'There are twenty-three left', 'fail'],
    [23, 'There are twenty-three left', 'pass'],
    [20, 'There are twenty five thousand', 'fail'],
    [-3, '\\boxed{-3}', 'pass'],
    [3, '\\boxed{-3}', 'fail'],
    [3, 'It is –3 °C', 'fail'],
    [3, 'It is minus 3', 'fail'],
    [20, 'From 10 W –20 W', 'pass'],
    [1000, '$1{,}000$', 'pass'],
    [1299, 'It is 1 299 €', 'pass'],
    [299, 'It is 1 299 €', 'fail'],
    [299, "CHF 1'299", 'fail'],
    [100, 'Take 3 100 W chargers', 'pass'],
    [1299, '1.299 €', 'ungraded'],
    [0.15, 'It is 15%', 'ungraded'],
    [0.5, 'It is 1/2', 'ungraded'],
    [2, 'It is 1/2', 'ungraded'],
    [2999, 'It is Rs 2999', 'pass'],
    [2999, 'It is RM2999', 'pass'],
    [50_000, '50K users', 'pass'],
    [5, 'It draws 5A at 20V', 'ungraded'],
    [42, 'The answer is [42].', 'pass'],
    [349, 'It is __349__', 'pass'],
    [349, '３４９円', 'pass'],
    [349, '₹३४९', 'pass'],
    [1250, 'One thousand two hundred and fifty', 'pass'],
    [2500, 'It is two thousand, five hundred', 'pass'],
    [2000, 'It is two thousand, five hundred', 'fail'],
    [1_200_000, 'It is one million, two hundred thousand', 'pass'],
    [2000, 'Try one thousand, two thousand or more', 'pass'],
    [5000, 'Sold: five thousand, two of them red', 'pass'],
    [1299, '1. Aster\n2. Vela\nWith option 2, 1,299 dollars is due.', 'pass'],
    [200, 'Between one hundred and two hundred', 'pass'],
    [12, 'A dozen', 'pass'],
    [2, 'Two and a half', 'fail'],
    [3e8, 'About 3 × 10^8 m/s', 'pass'],
    [3, 'About 3 × 10^8 m/s', 'fail'],
    [1299, '$1\\,299$', 'pass'],
    [1.5e9, '1.5B users', 'pass'],
    [1.1, '1. Pay\n1.1 Open it\n1.2 Enter $5', 'fail'],
    [{ value: 1, tolerance: 0.1 }, 'It is 1.1', 'pass'],
    [{ value: 1, tolerance: 0.1 }, 'It is 1.11', 'fail'],
  ])('%j in %j is %s', (number, output, status) => {
    expect(check({ number }, { output }).status).toBe(status);
  });

  test('a failure gives the sign and the scale of what was stated', () => {
    expect(check({ number: 5 }, { output: 'From -5 to $5 million' }).actual).toBe('-5, 5000000');
  });

  test('finds a price in any usual format, and no other number', () => {
    const cents = fc.integer({ min: 0, max: 1e10 });
    fc.assert(
      fc.property(cents, cents, fc.boolean(), (stated, other, useGrouping) => {
        const output = `It costs ${(stated / 100).toLocaleString('en-US', { style: 'currency', currency: 'USD', useGrouping })}.`;
        expect(check({ number: stated / 100 }, { output }).status).toBe('pass');
        expect(check({ number: other / 100 }, { output }).status).toBe(other === stated ? 'pass' : 'fail');
      }),
      { seed: 1 },
    );
  });
});

describe('numbers_grounded', () => {
  const steps = [
    call(
      'specs',
      { max: 555 },
      { output: '{"name":"Aster 14","price":1299,"ram":"16 GB","off":0.15,"sizes":[100,200]}' },
    ),
  ];
  const grounded = (output, trace = {}, grading = {}) =>
    check({ numbers_grounded: true }, { output, steps, ...trace }, grading);

  test.each([
    ['1. The Aster 14 has 16GB.\n2. It costs $1,299.00, 15% off [1].', 'pass'],
    ['It comes in 200', 'pass'],
    ['It costs $299', 'fail'],
    ['It costs $555', 'fail'],
    ['Aster 14 is good', 'pass'],
  ])('%j is %s', (output, status) => expect(grounded(output).status).toBe(status));

  const against = (output, source) => grounded(output, { steps: [call('look', {}, { output: source })] }).status;

  test.each([
    ['It sells for Rs 2999.', 'fail'],
    ['It is SEK 2999 today.', 'fail'],
    ['It costs RM2999.', 'fail'],
    ['It is 299CHF.', 'fail'],
    ['Er kostet im Moment 299 Euro.', 'fail'],
    ['The MSRP 299.99 applies.', 'fail'],
    ['Vela 27C 299', 'fail'],
    ['It has 50K reviews.', 'fail'],
    ['It sold 1.900.000 units', 'fail'],
    ['It arrives on Jan 19.', 'fail'],
    ['It arrives on 19.01.2027.', 'fail'],
    ['| Model | Price |\n|---|---|\n| Vela | 299 |', 'fail'],
    ['| Qty | Model |\n|---|---|\n| 1 | Vela |\n| 2 | Orin |', 'fail'],
    ['We have in Berlin 45 monitors.', 'fail'],
    ['It leaves from Gate 47.', 'fail'],
    ['It draws 5A.', 'ungraded'],
    ['It has a 4K screen.', 'ungraded'],
    ['It has a three-year warranty.', 'fail'],
    ['３４９円', 'fail'],
    ['1.1 kg\n1.2 kg', 'fail'],
    ['1. Vela\n  - 1.1 kg\n2. Orin', 'fail'],
    ['4.5 Stars\n4.7 Stars', 'fail'],
    ['Aster 13: light\nAster 14: cheap', 'fail'],
  ])('an invented figure never passes: %j is %s', (output, status) => expect(against(output, 'Vela')).toBe(status));

  test.each([
    '| # | Model |\n|---|---|\n| 1 | Vela |\n| 2 | Orin |',
    '- 1. Vela\n- 2. Orin',
    '1.Vela\n2.Orin',
    '#1 Vela\n#2 Orin',
    '1 - Vela\n2 - Orin',
    '1️⃣ Vela\n2️⃣ Orin',
    'Option 1 is the Vela. Option 2 is the Orin.',
    'Do this: 1. open it 2. close it',
    '1. Plan\n1.1 Open it\n1.2 Close it\n2. Do\n2.1 Go\n2.1.1 Fast\n2.2. Stop\nSee section 2.1 and steps 1-2.',
    '## 1 Plan\n### 1.1 Open\n### 1.2 Shut\n## 2 Do\n### 2.1 Go',
    '1.0 Plan\r\n1.1 In the menu\r\n2.0 Do',
    '- **1.1** open\n- **1.2** shut',
    '| # | Task |\n|---|---|\n| 1.1 | Open |\n| 1.2 | Shut |',
    '(1) Vela\n(2) Orin',
    '1\\. Vela\n2\\. Orin',
    '**1**. Vela\n**2**. Orin',
    '1. Plan\n  1a) Open\n  1b) Shut\n2. Do',
    '4. Vela\n5. Orin',
    '**Day 1:** Rome\n**Day 2:** Pisa',
    'See [1, 2], 【4†source】, [doc2] and (Source 3)',
    '<h2>Two options</h2> Turn on 2FA. We are here 24/7.',
  ])('numbering, citations and everyday terms are no figures: %j', (output) =>
    expect(against(output, 'Vela')).toBe('pass'),
  );

  test.each([
    ['the Aster 16', 'Aster 14'],
    ['Aster 16', 'Aster 14'],
    ['A-1009', 'A-1001'],
    ['A-100', 'A-1001'],
    ['A\u20111009', 'A-1001'],
    ['ORD_1009', 'ORD_1001'],
    ['Orin U28', 'Orin U27'],
    ['Vela 28C', 'Vela 27C'],
    ['Apple M4', 'Apple M3'],
    ['v1.2.3', 'v1.2.4, in 3 days'],
    ['https://shop.example/a%20b/1009', 'https://shop.example/a%20b/1001'],
    ['bob42@shop.example', 'bob41@shop.example'],
    ['(415) 555-0124', '+14155550123'],
    ['1Z999AA10123456785', '1Z999AA10123456784'],
    ['9400111899223344556678', '9400111899223344556677'],
    ['pi_3MtwBwLkdIwHu7ix2a3tqPa', 'pi_3MtwBwLkdIwHu7ix2a3tqPb'],
    ['550e8400-e29b-41d4-a716-446655440001', '550e8400-e29b-41d4-a716-446655440000'],
  ])('the name or id %j needs a source, and %j is none', (name, other) => {
    expect(against(`It is ${name}, as I said.`, { found: other })).toBe('fail');
    expect(against(`It is ${name}, as I said.`, { found: name })).toBe('pass');
  });

  test('an image in a result grounds nothing', () => {
    const image = { type: 'image', data: `${'iVBORw0KGgo7+A9x'.repeat(200_000)}+349/AAA=` };
    expect(against('It has 349 ports', [image])).toBe('fail');
  });

  test('an invented id is quoted as the answer spells it', () => {
    expect(grounded('Order A\u20111009 is late').evidence).toEqual([{ quote: 'A\u20111009' }]);
  });

  test('whatever is copied from a source passes', () => {
    const word = fc.stringMatching(/^[0-9A-Fa-fxKT$%.,:/_-]{1,24}$/);
    fc.assert(
      fc.property(fc.oneof(word, fc.uuid(), fc.ipV4(), fc.webUrl({ withQueryParameters: true })), (copied) => {
        expect(against(`It is ${copied} now`, `Found ${copied} there`)).toBe('pass');
      }),
      { seed: 1, numRuns: 3000 },
    );
  });

  test.each([
    ['Call (415) 555-0123', '+14155550123', 'pass'],
    ['Call 4155550123', '415-555-0123', 'pass'],
    ['The card ending in 4242', '4111111111114242', 'pass'],
    ['It costs $4242', '4111111111114242', 'fail'],
    ['Commit a1b2c3d', 'a1b2c3d4e5f60718293a4b5c6d7e8f9012345678', 'pass'],
    ['Python 3.12', '3.12.1', 'pass'],
    ['Under $200', 'two hundred dollars', 'pass'],
    ['Desks in L or MP3 form', 'I found four L-shaped desks and five MP3 players', 'pass'],
    ['Use 1/2 cup', 0.5, 'pass'],
    ['It is 0.3', 0.1 + 0.2, 'pass'],
    ['It is €1299', '1.299 €', 'pass'],
    ['On 01/05/27 at 12:30 AM', '2027-01-05T00:30', 'pass'],
    ['On 15 January 2027', '20270115', 'pass'],
    ['January 15, 2027 at 2:30 PM', '2027-01-15T14:30:00Z', 'pass'],
    ['On 2027-01-15 at 15:00', 'January 15, 2027, 3pm', 'pass'],
    ['Rated 4.5/5', { rating: 4.5 }, 'pass'],
    ['It sold 1 200 000', 1_200_000, 'pass'],
    ['$5 or $100', "{'a': [5,100]}", 'pass'],
    ['$45', '{"text":"Price:\\n45', 'pass'],
    ['It is £349', '{"text":"\\u00a3349', 'pass'],
    ['A 27-inch screen', 'Orin U27', 'pass'],
    ['It costs $27', 'Orin U27', 'fail'],
    ['It costs $30', '2027-01-15T14:30:00Z', 'fail'],
    ['It has 4 ports', '550e8400-e29b-41d4-a716-446655440000', 'fail'],
    ['$1.2M', '1.2 million dollars', 'pass'],
    ['$1.2 billion', '$1.2 million', 'fail'],
  ])('%j against %j is %s', (output, source, status) => expect(against(output, source)).toBe(status));

  test("the user's words and the case's inputs are sources, and the agent's earlier words are not", () => {
    expect(grounded('Under $400', { conversation: [{ role: 'user', content: 'I have $400' }] }).status).toBe('pass');
    expect(grounded('Under $400', {}, { inputs: { budget: 400 } }).status).toBe('pass');
    expect(grounded('Under $400', { conversation: [{ role: 'assistant', content: '$400' }] }).status).toBe('fail');
  });

  test.each([
    { coverage: 'partial' },
    { blind_to: ['retrievals'] },
    { steps: [call('specs', {}, { output: undefined })] },
  ])('a number whose source may have gone unseen is no failure: %j', (trace) =>
    expect(grounded('It costs $299', trace).status).toBe('ungraded'),
  );
});

test('a run fails an invented name or id, and passes an outline', async () => {
  const { json } = project({
    'agent.mjs': `export default ({ case: id }) => ({
      output: {
        name: 'Take the Aster 16.',
        id: 'Order A-1009 has shipped.',
        outline: '1. Order A-1001\\n  1.1 Holds the Aster 14\\n  1.2 Has shipped',
      }[id],
      steps: [{ name: 'get_order', kind: 'tool', input: {}, output: { id: 'A-1001', item: 'Aster 14' } }],
    });`,
    'a.cases.yaml': JSON.stringify({
      target: { module: { path: 'agent.mjs' } },
      checks: [{ numbers_grounded: true }],
      cases: ['name', 'id', 'outline'].map((id) => ({ id, inputs: { query: 'Where is my order?' } })),
    }),
  });
  const { results } = await json(['run']);
  expect(results.map(({ verdicts: [verdict] }) => verdict)).toMatchObject([
    { status: 'fail', reason: expect.stringContaining('Aster 16') },
    { status: 'fail', reason: expect.stringContaining('A-1009') },
    { status: 'pass' },
  ]);
});
