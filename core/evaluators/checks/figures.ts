import * as z from 'zod';
import { listed, plural } from '../../util/format';
import { hidesSecret, HINGES_ON_SECRET, lookupsOf, unseenEvidence } from '../missing-facts';
import { plainDigits } from '../numbers/digits';
import { SourceNumbers } from '../numbers/sources';
import { speltNumbers, statedNumbers, type WrittenNumber } from '../numbers/stated';
import { fail, pass, ungraded } from '../outcome';
import { defineAnswerCheck } from './answers';
import { flag, quoted } from './check';

const numbersIn = (answer: string) => [...statedNumbers(answer), ...speltNumbers(answer)];
const quotesOf = (numbers: WrittenNumber[]) => [...new Set(numbers.map(({ quote }) => quote))];

function evidenceOf(numbers: WrittenNumber[], answer: string) {
  const plain = plainDigits(answer);
  return quotesOf(numbers)
    .slice(0, 20)
    .map((quote) => {
      const at = plain.indexOf(quote);
      return { quote: at < 0 ? quote : answer.slice(at, at + quote.length) };
    });
}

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
    const numbers = numbersIn(answer).filter(({ role }) => role !== 'code');
    const quantities = numbers.filter(({ role }) => role === 'quantity');
    const fits = (each = NaN) => Math.abs(each - value) <= reach;
    const near = numbers.filter((each) => fits(each.value));

    const hit = near.find(({ role }) => role === 'quantity');
    if (hit) return pass(`The answer states ${hit.quote}.`, { evidence: evidenceOf([hit], answer) });
    if (hidesSecret(trace, answer)) return ungraded(HINGES_ON_SECRET);
    const unsure = near.find(({ role }) => role === 'doubtful' || quantities.length === 0);
    if (unsure) {
      const reason = `The answer has ${wanted} only in ${quoted(unsure.quote)}, where it may be part of a name, a date or a list.`;
      return ungraded(`${reason} Use contains to accept that.`, { evidence: evidenceOf([unsure], answer) });
    }
    const other = quantities.find(({ reading }) => fits(reading));
    if (other) {
      const reason = `The answer states ${other.quote}, in a form that may mean ${wanted}.`;
      return ungraded(`${reason} Expect ${other.value} to accept that.`, { evidence: evidenceOf([other], answer) });
    }
    // A quote has neither the sign nor the scale.
    const stated = quantities.map((each) => (each.value === each.size ? each.quote : String(each.value)));
    const actual = listed([...new Set(stated)]) || 'no number';
    return fail(`Expected ${wanted}, and the answer states ${actual}.`, {
      expected: wanted,
      actual,
      evidence: evidenceOf(quantities, answer),
    });
  },
});

const groundedAnswer = defineAnswerCheck({
  key: 'numbers_grounded',
  description:
    'Each number in the answer, those in names and ids too, occurs in the input or in the result of a tool or a retrieval.',
  example: 'numbers_grounded: true',
  snippet: 'numbers_grounded: true',
  schema: flag,
  grade(_on, answer, { trace, inputs }) {
    const sources = [
      inputs,
      ...trace.conversation.filter(({ role }) => role !== 'assistant').map(({ content }) => content),
      ...lookupsOf(trace).flatMap((step) => [step.output, step.error]),
    ];
    const stated = numbersIn(answer).filter(({ claimsNothing }) => !claimsNothing);
    const known = new SourceNumbers(sources);
    const loose = stated.filter((each) => !known.holds(each));

    const gap = unseenEvidence(trace, 'retrievals');
    if (loose.length === 0) {
      if (hidesSecret(trace, answer)) return ungraded(HINGES_ON_SECRET);
      if (stated.length > 0)
        return pass(`Found ${plural(quotesOf(stated).length, 'number')} in the input or the results.`);
      return trace.coverage === 'unknown' && gap
        ? ungraded(gap)
        : pass('The answer states no number, outside list numbering and citations.');
    }
    const sure = loose.filter((each) => !known.mayBeTerm(each));
    const shown = sure.length > 0 ? sure : loose;
    const reason = `The answer states ${listed(quotesOf(shown))}, which no input, tool result or retrieval holds.`;
    const doubt =
      gap ??
      (sources.some((source) => hidesSecret(trace, source)) ? HINGES_ON_SECRET : undefined) ??
      (sure.length === 0 ? 'It may be a plain term rather than a figure or a name.' : undefined);
    const details = { evidence: evidenceOf(shown, answer) };
    return doubt ? ungraded(`${reason} ${doubt}`, details) : fail(reason, details);
  },
});

/** It reads the answer, and is listed with the tool checks because it needs their results. */
export const numbersGrounded = { ...groundedAnswer, kind: 'tools' as const };
