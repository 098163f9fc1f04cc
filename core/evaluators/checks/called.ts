import * as z from 'zod';
import { failureOf, hasFailed } from '../../trace/queries';
import type { Step, Trace } from '../../trace/trace';
import { turnsIn } from '../../trace/turns';
import { listed, oneLine, plural } from '../../util/format';
import { asText, isObject, parsedJson, type Json, type JsonObject } from '../../util/json';
import { missingTurn, unseenSteps } from '../missing-facts';
import { fail, ofTurn, pass, ungraded, type Outcome } from '../outcome';
import { doubtIn, fitOf, resultOf, type WantedCall } from './call-fit';
import { callsFor, describeWanted, toolArgs, toolName } from './call-matching';
import { atSteps, defineCheck } from './check';

const count = z.int().min(0);
const times = z
  .union([
    count,
    z
      .strictObject({
        min: count.optional().describe('The fewest calls. The default is 0.'),
        max: count.optional().describe('The most calls. The default is no limit.'),
      })
      .refine(({ min, max }) => (min ?? max) !== undefined, 'Give min, max or both.')
      .refine(({ min = 0, max = Infinity }) => min <= max, 'min must not be above max.'),
  ])
  .optional()
  .describe('Exactly how many such calls there must be, or a range. The default is at least one.');

function describeRange(min: number, max: number): string {
  if (min === max) return min === 0 ? 'no call' : `exactly ${plural(min, 'call')}`;
  if (max === Infinity) return min === 1 ? 'a call' : `at least ${plural(min, 'call')}`;
  return `${min === 0 ? 'at most' : `${min} to`} ${plural(max, 'call')}`;
}

const result = z
  .union([
    z.string().min(1).describe('Text that the result contains.'),
    z
      .record(z.string(), parsedJson)
      .refine((fields) => Object.keys(fields).length > 0, 'Name a field that the result must have.')
      .describe('Fields that the result has, or one of its items if it is a list. It may have others too.'),
  ])
  .optional()
  .describe('Only calls count whose result contains this text, or has these fields.');

const schema = z.union([
  toolName,
  z.strictObject({
    tool: toolName,
    args: toolArgs,
    result,
    succeeded: z.boolean().optional().describe('Only calls count that succeeded, or with `false`, that failed.'),
    turn: z.int().min(1).optional().describe('Only calls count that were made in this turn, from 1.'),
    times,
  }),
]);

/** A diff of just the wanted fields. */
function diffOf(wanted: JsonObject, actual: Json | undefined): Pick<Outcome, 'expected' | 'actual'> {
  const shown = isObject(actual)
    ? Object.fromEntries(Object.keys(wanted).flatMap((key) => (Object.hasOwn(actual, key) ? [[key, actual[key]]] : [])))
    : actual;
  return { expected: JSON.stringify(wanted, null, 2), actual: JSON.stringify(shown ?? null, null, 2) };
}

/** The call to the right tool that has the most of the wanted arguments, and how it falls short. */
function nearMiss(trace: Trace, { tool, args = {}, result }: WantedCall, calls: Step[]) {
  const parts = Object.entries(args).map(([key, value]) => ({ tool, args: { [key]: value } }));
  const closeness = (call: Step) => parts.filter((part) => fitOf(trace, part, call) !== false).length;
  const call = calls.reduce((best, each) => (closeness(each) > closeness(best) ? each : best));
  if (closeness(call) < parts.length) {
    return { call, did: `has ${oneLine(asText(call.input))}`, diff: diffOf(args, call.input) };
  }
  const given = resultOf(call);
  const returned = given === undefined ? 'succeeded' : `returned ${oneLine(asText(given))}`;
  return {
    call,
    did: hasFailed(call) ? `reported an error: ${oneLine(failureOf(call)) || 'no message'}` : returned,
    diff: isObject(result) && fitOf(trace, { tool, result }, call) === false ? diffOf(result, given) : {},
  };
}

function gradeCalls(trace: Trace, wanted: WantedCall, [min, max]: [number, number], calls: Step[]): Outcome {
  const toTool = calls.filter(({ name }) => name === wanted.tool);
  const fits = toTool.map((call) => fitOf(trace, wanted, call));
  const sure = toTool.filter((_, index) => fits[index] === true);
  const gap = unseenSteps(trace);
  const most = gap ? Infinity : fits.filter((fit) => fit !== false).length;
  const isMet = sure.length >= min && most <= max;
  if (!isMet && sure.length <= max && most >= min) {
    return ungraded(gap ?? doubtIn(fits), atSteps(toTool.filter((_, index) => typeof fits[index] === 'string')));
  }

  const found = sure.length === 0 ? 'no call' : plural(sure.length, 'call');
  const where = sure.length > 0 ? `, at step ${listed(sure.map(({ id }) => String(id)))}` : '';
  const misses = toTool.filter((_, index) => fits[index] === false);
  const miss = sure.length === 0 && misses.length > 0 ? nearMiss(trace, wanted, misses) : undefined;
  if (isMet) {
    // A result that merely changed its form passes a ban too, so the user is shown what came instead.
    const instead = miss ? `. Instead, step ${miss.call.id} ${miss.did}` : '';
    return pass(`Found ${found} to ${describeWanted(wanted)}${where}${instead}.`, atSteps(miss ? [miss.call] : sure));
  }
  const demand = `Expected ${describeRange(min, max)} to ${describeWanted(wanted)}`;
  if (miss) return fail(`${demand}, and step ${miss.call.id} ${miss.did}.`, { ...miss.diff, ...atSteps([miss.call]) });
  if (sure.length > 0) return fail(`${demand}, and found ${found}${where}.`, atSteps(sure));
  if (toTool.length > 0)
    return fail(`${demand}, and the agent made ${plural(toTool.length, 'call')}.`, atSteps(toTool));
  const names = [...new Set(calls.map(({ name }) => name))];
  return fail(`${demand}, and the agent called ${listed(names) || 'no tool'}.`, {
    expected: wanted.tool,
    actual: names.join('\n'),
  });
}

export const called = defineCheck({
  key: 'called',
  kind: 'tools',
  description:
    'The agent called this tool: optionally with these arguments, with this result, in this turn and this many times.',
  example: 'called: { tool: search_catalog, args: { max_price: 400 } }',
  snippet: 'called: { tool: $1 }',
  schema,
  grade(options, { trace }) {
    const { times = { min: 1 }, turn, ...wanted } = typeof options === 'string' ? { tool: options } : options;
    const { min = 0, max = Infinity } = typeof times === 'number' ? { min: times, max: times } : times;
    const calls = callsFor(trace, [wanted.tool]);
    if (turn === undefined) return gradeCalls(trace, wanted, [min, max], calls);

    const turns = turnsIn(trace).length;
    if (turn > turns) return ungraded(missingTurn(turns));
    if (turns > 1 && trace.steps.some((step) => step.turn === undefined)) {
      return ungraded('The trace does not show which turn each step belongs to.');
    }
    const inTurn = turns === 1 ? calls : calls.filter((call) => call.turn === turn);
    return ofTurn(turn, gradeCalls(trace, wanted, [min, max], inTurn));
  },
});
