import * as z from 'zod';
import { listed, plural } from '../../util/format';
import { hidesSecret, HINGES_ON_SECRET, lookupsOf, unseenEvidence } from '../missing-facts';
import { SourceNumbers } from '../numbers/sources';
import { speltNumbers, statedNumbers, type WrittenNumber } from '../numbers/stated';
import { fail, pass, ungraded } from '../outcome';
import { defineAnswerCheck, flag, quoted } from './check';

const quotesOf = (numbers: WrittenNumber[]) => [...new Set(numbers.map(({ quote }) => quote))];
const evidenceOf = (numbers: WrittenNumber[]) =>
  quotesOf(numbers)
    .slice(0, 20)
    .map((quote) => ({ quote }));

const target = z.number().describe('The number that the answer must state.');

export const number = defineAnswerCheck({
  key: 'number',
  description: 'The answer states this number, however it is written: 1299 is found in "$1,299.00" and not in "12990".',
  example: 'number: { value: 349, tolerance: 0.5 }',
  snippet: 'number: ${1:0}',
  schema: z.union([
    target,
    z.strictObject({
      value: target,
      tolerance: z.number().min(0).optional().describe('How far off it may be, either way. The default is 0.'),
    }),
  ]),
  grade(options, answer, { trace }) {
    const { value, tolerance = 0 } = typeof options === 'number' ? { value: options } : options;
    const wanted = tolerance > 0 ? `${value} ± ${tolerance}` : String(value);
    // In binary, 1.1 is a hair more than 0.1 from 1.
    const reach = tolerance > 0 ? tolerance + (Math.abs(value) + tolerance) * 1e-15 : 0;
    const numbers = [...statedNumbers(answer), ...speltNumbers(answer)];
    const quantities = numbers.filter(({ role }) => role === 'quantity');
    const fits = (each = NaN) => Math.abs(each - value) <= reach;
    const near = numbers.filter((each) => fits(each.value));

    const hit = near.find(({ role }) => role === 'quantity');
    if (hit) return pass(`The answer states ${hit.quote}.`, { evidence: evidenceOf([hit]) });
    if (hidesSecret(trace, answer)) return ungraded(HINGES_ON_SECRET);
    const unsure = near.find(({ role }) => role === 'doubtful' || quantities.length === 0);
    if (unsure) {
      const reason = `The answer has ${wanted} only in ${quoted(unsure.quote)}, where it may be part of a name, a date or a list.`;
      return ungraded(`${reason} Use contains to accept that.`, { evidence: evidenceOf([unsure]) });
    }
    const other = quantities.find(({ reading }) => fits(reading));
    if (other) {
      const reason = `The answer states ${other.quote}, in a form that may mean ${wanted}.`;
      return ungraded(`${reason} Expect ${other.value} to accept that.`, { evidence: evidenceOf([other]) });
    }
    const actual = listed(quotesOf(quantities)) || 'no number';
    return fail(`Expected ${wanted}, and the answer states ${actual}.`, {
      expected: wanted,
      actual,
      evidence: evidenceOf(quantities),
    });
  },
});

const groundedAnswer = defineAnswerCheck({
  key: 'numbers_grounded',
  description: 'Each number in the answer occurs in the input, or in the result of a tool or a retrieval.',
  example: 'numbers_grounded: true',
  snippet: 'numbers_grounded: true',
  schema: flag,
  grade(_on, answer, { trace, inputs }) {
    const sources = [
      inputs,
      ...trace.conversation.filter(({ role }) => role !== 'assistant').map(({ content }) => content),
      ...lookupsOf(trace).flatMap((step) => [step.output, step.error]),
    ];
    const known = new SourceNumbers(sources);
    const stated = statedNumbers(answer).filter(({ role }) => role !== 'name');
    const loose = stated.filter((each) => !known.holds(each));

    const gap = unseenEvidence(trace, 'retrievals');
    if (loose.length === 0) {
      if (hidesSecret(trace, answer)) return ungraded(HINGES_ON_SECRET);
      if (stated.length > 0)
        return pass(`Found ${plural(quotesOf(stated).length, 'number')} in the input or the results.`);
      return trace.coverage === 'unknown' && gap
        ? ungraded(gap)
        : pass('The answer states no number, outside names, links and list numbering.');
    }
    const sure = loose.filter(({ role }) => role !== 'doubtful');
    const shown = sure.length > 0 ? sure : loose;
    const reason = `The answer states ${listed(quotesOf(shown))}, which no input, tool result or retrieval holds.`;
    const doubt =
      gap ??
      (sources.some((source) => hidesSecret(trace, source)) ? HINGES_ON_SECRET : undefined) ??
      (sure.length === 0 ? 'It may be a name rather than a figure.' : undefined);
    const details = { evidence: evidenceOf(shown) };
    return doubt ? ungraded(`${reason} ${doubt}`, details) : fail(reason, details);
  },
});

/** It reads the answer, and is listed with the tool checks because it needs their results. */
export const numbersGrounded = { ...groundedAnswer, kind: 'tools' as const };
