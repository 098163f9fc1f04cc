import { closeSync, mkdirSync, mkdtempSync, openSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { stringify } from 'yaml';

export const SEED = Number(process.env.CASETRACE_BENCH_SEED ?? 1);
export const TRAITS = ['spec_lookup', 'numeric_grounding', 'constraint_satisfaction', 'refusal', 'disambiguation'];
export const DISTRACTORS = ['numeric_trap', 'stale_vs_current', 'lexical_overlap'];

const scratch = mkdtempSync(join(tmpdir(), 'casetrace-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** A new project folder that holds `files`. */
export function projectWith(files = {}) {
  const root = mkdtempSync(join(scratch, 'project-'));
  mkdirSync(join(root, '.casetrace'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
  return root;
}

/** Travel questions. About one in ten is marked `wrong`: it expects a city that the model will not name. */
export function questions(count) {
  const draw = fc.record({
    city: fc.constantFrom('Lisbon', 'Kyoto', 'Tromsø', 'Nairobi', 'Quito', 'Hobart'),
    need: fc.constantFrom('a sea view', 'late check-in', 'step-free access', 'a kitchen'),
    nights: fc.integer({ min: 2, max: 14 }),
    trait: fc.constantFrom(...TRAITS),
    distractor: fc.constantFrom(...DISTRACTORS),
    roll: fc.nat(9),
  });
  return fc.sample(draw, { seed: SEED, numRuns: count, unbiased: true }).map((each, index) => ({
    ...each,
    id: `trip-${index + 1}`,
    query: `Find me a hotel in ${each.city} with ${each.need} for ${each.nights} nights, booking ${index + 1}`,
    expects: each.roll === 0 ? 'Atlantis' : each.city,
    wrong: each.roll === 0,
  }));
}

export const failuresIn = (items) => items.filter(({ wrong }) => wrong).length;

const metadataOf = ({ trait, distractor, city }) => ({
  traits: [trait],
  distractors: [distractor],
  goal: `Stays in ${city} and keeps the condition`,
  source: 'synthetic',
});
const yaml = (value) => stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });

export function casetraceSuite(items, url, { judged = false, settings = {} } = {}) {
  return yaml({
    target: { chat: { model: 'agent', base_url: url } },
    judge: { model: 'judge', base_url: url, samples: 1 },
    ...settings,
    cases: items.map((item) => ({
      id: item.id,
      inputs: { query: item.query },
      outputs: judged
        ? { assertions: [`Offers a hotel in ${item.expects}`] }
        : { checks: [{ contains: item.expects }, { not_contains: 'sold out' }, { matches: '\\d+ nights' }] },
      metadata: metadataOf(item),
    })),
  });
}

export function promptfooConfig(items, url, { judged = false } = {}) {
  const provider = (model) => ({ id: `openai:chat:${model}`, config: { apiBaseUrl: url, apiKey: 'unused' } });
  return yaml({
    prompts: ['{{query}}'],
    providers: [provider('agent')],
    defaultTest: { options: { provider: provider('judge') } },
    tests: items.map((item) => ({
      description: item.id,
      vars: { query: item.query },
      assert: judged
        ? [{ type: 'llm-rubric', value: `Offers a hotel in ${item.expects}` }]
        : [
            { type: 'contains', value: item.expects },
            { type: 'not-contains', value: 'sold out' },
            { type: 'regex', value: '\\d+ nights' },
          ],
      metadata: metadataOf(item),
    })),
  });
}

/** A conversation in OpenAI Chat form, in which each call's result holds about `resultBytes`. */
export function conversation(item, calls, resultBytes = () => 900) {
  const hotel = `Harbour House, ${item.city}: ${item.need}, from 140 a night. `;
  const exchange = (index) => {
    const call = {
      name: index % 2 ? 'get_hotel' : 'search_hotels',
      arguments: JSON.stringify({ city: item.city, page: index }),
    };
    return [
      { role: 'assistant', content: null, tool_calls: [{ id: `call_${index}`, type: 'function', function: call }] },
      { role: 'tool', tool_call_id: `call_${index}`, content: hotel.repeat(resultBytes(index) / hotel.length) },
    ];
  };
  return [
    { role: 'user', content: item.query },
    ...Array.from({ length: calls }, (_, index) => exchange(index)).flat(),
    { role: 'assistant', content: `Harbour House in ${item.city} fits, for ${item.nights} nights.` },
  ];
}

/** Writes conversations as JSON Lines until the file holds `bytes`, and says how many traces and calls that took. */
export function writeTraces(file, bytes) {
  const items = questions(1000);
  const descriptor = openSync(file, 'w');
  const written = { bytes: 0, traces: 0, calls: 0 };
  while (written.bytes < bytes) {
    const item = items[written.traces++ % items.length];
    written.calls += item.nights;
    written.bytes += writeSync(descriptor, `${JSON.stringify({ messages: conversation(item, item.nights) })}\n`);
  }
  closeSync(descriptor);
  return written;
}
