import * as z from 'zod';
import { formatCount, plural } from '../../util/format';
import { measureCost, measureLatency, measureSteps, measureTokens, measureToolCalls, type Measure } from '../measures';
import { fail, pass, roundScore, ungraded } from '../outcome';
import { atSteps, defineCheck, type CheckContext } from './check';

interface Budget {
  key: string;
  description: string;
  typical: number;
  schema: z.ZodNumber;
  measure: (context: CheckContext) => Measure;
  /** Exact enough that an amount over the limit never reads the same as the limit. */
  format: (amount: number) => string;
}

function defineBudget({ key, description, typical, schema, measure, format }: Budget) {
  return defineCheck({
    key,
    kind: 'budget',
    description,
    example: `${key}: ${typical}`,
    snippet: `${key}: \${1:${typical}}`,
    schema: schema.min(0).describe('The most that is allowed.'),
    grade(limit, context) {
      const { amount, gap, steps = [] } = measure(context);
      if (roundScore(amount) <= limit) {
        return gap ? ungraded(gap) : pass(`Took ${format(amount)}, within the limit of ${format(limit)}.`);
      }
      const over = steps.slice(limit);
      const from = over[0] ? `, from step ${over[0].id} on` : '';
      return fail(
        `Took ${gap ? 'at least ' : ''}${format(amount)}, over the limit of ${format(limit)}${from}.`,
        atSteps(over),
      );
    },
  });
}

export const BUDGETS = [
  defineBudget({
    key: 'max_steps',
    description: 'The agent took at most this many steps. A step is a model call, a tool call or a retrieval.',
    typical: 8,
    schema: z.int(),
    measure: ({ trace }) => measureSteps(trace),
    format: (count) => plural(count, 'step'),
  }),
  defineBudget({
    key: 'max_tool_calls',
    description: 'The agent made at most this many tool calls.',
    typical: 4,
    schema: z.int(),
    measure: ({ trace }) => measureToolCalls(trace),
    format: (count) => plural(count, 'tool call'),
  }),
  defineBudget({
    key: 'max_latency_ms',
    description: 'The agent answered within this many milliseconds, over all turns.',
    typical: 5000,
    schema: z.number(),
    measure: ({ trace }) => measureLatency(trace),
    format: (ms) => `${formatCount(Math.ceil(ms))} ms`,
  }),
  defineBudget({
    key: 'max_tokens',
    description: 'The agent used at most this many tokens, input and output together.',
    typical: 4000,
    schema: z.int(),
    measure: ({ trace }) => measureTokens(trace),
    format: (count) => plural(count, 'token'),
  }),
  defineBudget({
    key: 'max_cost_usd',
    description: 'The attempt cost at most this many US dollars, by its own report or by `prices`.',
    typical: 0.05,
    schema: z.number(),
    measure: ({ trace, prices }) => measureCost(trace, prices),
    format: (usd) => `$${Number(usd.toPrecision(6))}`,
  }),
];
