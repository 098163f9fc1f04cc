import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { stringify } from 'yaml';

export const SEED = Number(process.env.CASETRACE_BENCH_SEED ?? 1);
export const SUITE = 'trips.cases.yaml';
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

/** What a tool answers, in about `bytes`. */
export function toolResult({ city, need }, bytes) {
  const hotel = `Harbour House, ${city}: ${need}, from 140 a night. `;
  return hotel.repeat(bytes / hotel.length);
}
