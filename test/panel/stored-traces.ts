import { storeRun, SUITE, verdict } from '../insight/stored-run';

export const KEY = { suite: SUITE, case: 'monitor-90w', config: null };
export const QUESTION = 'Which 27-inch monitor under $400 charges a laptop at 90 W?';

const at = (line) => ({ file: SUITE, line });

/** Steps numbered in order, which worked unless they say otherwise. */
export const numbered = (steps) => steps.map((step, index) => ({ id: index + 1, status: 'ok', ...step }));

const timed = (start_ms, end_ms, fields) => ({ start_ms, end_ms, ...fields });
const usage = (input_tokens, output_tokens, cost_usd) => ({ usage: { input_tokens, output_tokens }, cost_usd });
const asked = [
  { role: 'system', content: 'You are a shop assistant. Answer from the catalog alone.' },
  { role: 'user', content: QUESTION },
];

/** An agent with plumbing, parallel calls, a sub-agent and a retry storm. */
function shopSteps(search) {
  const stock = (start) =>
    timed(start, start + 150, {
      ...{ kind: 'tool', parent: 7, name: 'check_stock', input: { sku: 'V27' } },
      ...{ status: 'error', error: 'The warehouse timed out' },
    });
  const specs = (sku, power_w, end) =>
    timed(1100, end, {
      kind: 'tool',
      parent: 2,
      batch: 1,
      name: 'get_specs',
      input: { sku },
      output: { sku, usb_c: { power_w } },
    });
  return numbered([
    timed(0, 4000, { kind: 'agent', name: 'shop', input: QUESTION }),
    timed(5, 3990, { kind: 'other', parent: 1, name: 'RunnableSequence' }),
    timed(10, 900, {
      kind: 'llm',
      parent: 2,
      name: 'small-model',
      input: asked,
      output: 'I will **search** first.',
      ...usage(900, 40, 0.002),
    }),
    timed(910, 1090, { kind: 'tool', parent: 2, name: 'search_catalog', input: search, output: ['V27', 'V27C'] }),
    specs('V27', 65, 1500),
    specs('V27C', 90, 1700),
    timed(1710, 2600, { kind: 'agent', parent: 2, name: 'stock_keeper' }),
    ...[1720, 1900, 2100].map(stock),
    timed(2610, 2800, {
      ...{ kind: 'retrieval', parent: 2, name: 'manuals', input: 'usb-c charging' },
      output: [{ id: 'vela-manual', score: 0.8731, content: 'The Vela 27 charges a laptop at up to 65 W.' }],
    }),
    timed(2810, 3980, {
      kind: 'llm',
      parent: 2,
      name: 'small-model',
      input: asked,
      output: 'Done.',
      ...usage(1500, 60, 0.004),
    }),
  ]);
}

const shopTrace = (search, output) => ({
  ...{ conversation: asked, output, steps: shopSteps(search), coverage: 'complete' },
  ...{ latency_ms: 4000, ...usage(2400, 100, 0.006) },
});

const finding = (id, text, word, evidence, line) => ({
  ...{ id, text, pattern: 'plain', verdict: word, met: word === 'met', evidence, at: at(line) },
  reason: word === 'met' ? 'The answer says so.' : 'The answer offers a monitor that charges too slowly.',
});

const FINDINGS = [
  finding(
    'a1',
    'Recommends the Vela 27C',
    'missed',
    [{ quote: 'the **Vela 27**, at' }, { step: 11, quote: 'up to 65 W' }],
    8,
  ),
  finding('a2', 'Stays under $400', 'met', [{ quote: 'a bargain', unverified: true }], 9),
];

export const FAILING = {
  trace: shopTrace({ query: '27-inch monitor' }, 'I recommend the **Vela 27**, at $279. It charges at 65 W.'),
  verdicts: [
    verdict('contains', 'pass', { at: at(11) }),
    verdict('called', 'fail', {
      ...{ reason: 'search_catalog was called without max_price.', at: at(12), evidence: [{ step: 4 }] },
      ...{ expected: '{"max_price":400}', actual: '{"query":"27-inch monitor"}' },
    }),
    verdict('correctness', 'fail', {
      ...{ by: 'judge', threshold: 1, reason: 'The primary assertion was missed.', at: at(7), findings: FINDINGS },
      samples: [0, 1, 0].map((score) => ({
        score,
        findings: score ? [finding('a1', 'Recommends the Vela 27C', 'met', [], 8), FINDINGS[1]] : FINDINGS,
      })),
    }),
  ],
  body: {
    log: 'loading the catalog\nready\n',
    case: { inputs: { query: QUESTION }, goal: 'The best seller charges at only 65 W' },
    exchanges: [
      {
        evaluator: 'correctness',
        request: { model: 'judge', messages: [{ role: 'user', content: 'Grade this answer.' }] },
        replies: ['{"first":"reply"}', 'not JSON at all'],
      },
    ],
  },
};

export const PASSING = {
  trace: shopTrace({ query: '27-inch monitor', max_price: 400 }, 'I recommend the **Vela 27C**. It charges at 90 W.'),
  verdicts: ['contains', 'called', 'correctness'].map((name) => verdict(name, 'pass')),
};

export const storeCase = (root, ...attempts) => storeRun(root, [{ ...KEY, line: 3, question: QUESTION, attempts }]);

/** `count` tool calls. With `largeLength`, the second has a result that long, with "needle" near its end. */
export function longTrace(count, largeLength = 0) {
  const steps = Array.from({ length: count }, (_, index) =>
    timed(index * 10, index * 10 + 9, {
      kind: 'tool',
      name: 'read_page',
      input: { page: index + 1 },
      output: `Page ${index + 1}.`,
    }),
  );
  if (largeLength > 0) steps[1].output = `${'hay '.repeat(largeLength / 4)}needle hay`;
  return { steps: numbered(steps), coverage: 'complete' };
}
