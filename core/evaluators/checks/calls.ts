import * as z from 'zod';
import type { Step, Trace } from '../../trace/trace';
import { listed, oneLine, plural } from '../../util/format';
import { asText, isObject, type JsonObject } from '../../util/json';
import { nameStep, unseenArguments, unseenSteps } from '../missing-facts';
import { fail, pass, ungraded, type Outcome } from '../outcome';
import {
  callMatchers,
  callsFor,
  describeWanted,
  foundInOrder,
  pairable,
  toolArgs,
  toolName,
  type Fits,
  type WantedCall,
} from './call-matching';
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

function whyOpen(trace: Trace, calls: Step[]): string {
  return unseenSteps(trace) ?? calls.map((call) => unseenArguments(trace, call)).find(Boolean) ?? '';
}

/** The call to the right tool that has the most of the wanted arguments, with a diff of just those. */
function nearMiss(tool: string, args: JsonObject, calls: Step[], fits: Fits) {
  const closeness = (call: Step) =>
    Object.entries(args).filter(([key, value]) => fits({ tool, args: { [key]: value } }, call)).length;
  const call = calls.reduce((best, each) => (closeness(each) > closeness(best) ? each : best));
  const { input } = call;
  const shown = isObject(input)
    ? Object.fromEntries(Object.keys(args).flatMap((key) => (Object.hasOwn(input, key) ? [[key, input[key]]] : [])))
    : input;
  return { call, expected: JSON.stringify(args, null, 2), actual: JSON.stringify(shown ?? null, null, 2) };
}

export const called = defineCheck({
  key: 'called',
  kind: 'tools',
  description: 'The agent called this tool, optionally with these arguments and this many times.',
  example: 'called: { tool: search_catalog, args: { max_price: 400 } }',
  snippet: 'called: { tool: $1 }',
  schema: z.union([toolName, z.strictObject({ tool: toolName, args: toolArgs, times })]),
  grade(options, { trace }) {
    const { times: range = { min: 1 }, ...wanted } = typeof options === 'string' ? { tool: options } : options;
    const { min = 0, max = Infinity } = typeof range === 'number' ? { min: range, max: range } : range;
    const { surely, possibly } = callMatchers(trace);
    const calls = callsFor(trace, [wanted.tool]);
    const toTool = calls.filter(({ name }) => name === wanted.tool);
    const sure = toTool.filter((call) => surely(wanted, call));
    const most = unseenSteps(trace) ? Infinity : toTool.filter((call) => possibly(wanted, call)).length;

    const found = `${sure.length === 0 ? 'no call' : plural(sure.length, 'call')}`;
    const where = sure.length > 0 ? `, at step ${listed(sure.map(({ id }) => String(id)))}` : '';
    if (sure.length >= min && most <= max)
      return pass(`Found ${found} to ${describeWanted(wanted)}${where}.`, atSteps(sure));
    if (sure.length <= max && most >= min) return ungraded(whyOpen(trace, toTool));

    const demand = `Expected ${describeRange(min, max)} to ${describeWanted(wanted)}`;
    if (sure.length > 0) return fail(`${demand}, and found ${found}${where}.`, atSteps(sure));
    if (wanted.args && toTool.length > 0) {
      const { call, ...diff } = nearMiss(wanted.tool, wanted.args, toTool, surely);
      return fail(`${demand}, and step ${call.id} has ${oneLine(asText(call.input))}.`, {
        ...diff,
        ...atSteps([call]),
      });
    }
    const names = [...new Set(calls.map(({ name }) => name))];
    return fail(`${demand}, and the agent called ${listed(names) || 'no tool'}.`, {
      expected: wanted.tool,
      actual: names.join('\n'),
    });
  },
});

const MODES = ['exact', 'in_order', 'any_order', 'subset'] as const;
type Mode = (typeof MODES)[number];

const wantedCalls = z
  .array(z.union([toolName, z.strictObject({ tool: toolName, args: toolArgs })]))
  .describe('The calls, each a name or a tool with arguments.');

interface Breach {
  reason: string;
  call?: Step;
  /** More steps could not mend it, so it holds for a partial trace too. */
  final: boolean;
}

function findBreach(mode: Mode, wanted: WantedCall[], calls: Step[], fits: Fits): Breach | undefined {
  if (mode === 'exact' || mode === 'subset') {
    const call = calls[pairable(calls, wanted, (each, entry) => fits(entry, each))];
    if (call) return { reason: `The call to ${nameStep(call)} goes beyond the list.`, call, final: true };
    if (mode === 'subset') return undefined;
  }
  const absent = wanted[pairable(wanted, calls, fits)];
  if (absent) return { reason: `A call to ${describeWanted(absent)} is missing.`, final: false };
  if (mode === 'any_order') return undefined;

  const found = foundInOrder(wanted, calls, fits);
  const [previous, early] = [wanted[found - 1], wanted[found]];
  if (!early) return undefined;
  const call = calls.find((each) => fits(early, each));
  const reason = `Expected ${describeWanted(early)} after ${previous?.tool}, and it came earlier, at step ${call?.id}.`;
  // In an exact list every call is accounted for by now, so an unseen one could not put the order right.
  return { reason, call, final: mode === 'exact' };
}

const HELD: Record<Mode, string> = {
  exact: 'The calls are exactly those listed, in order.',
  in_order: 'The listed calls were made in order.',
  any_order: 'All the listed calls were made.',
  subset: 'Every call is one of those listed.',
};

function gradeSequence(mode: Mode, wanted: WantedCall[], trace: Trace): Outcome {
  const calls = callsFor(
    trace,
    wanted.map(({ tool }) => tool),
  );
  const { surely, possibly } = callMatchers(trace);
  const gap = unseenSteps(trace);
  const breach = findBreach(mode, wanted, calls, possibly);
  if (breach && (breach.final || !gap)) {
    const withArgs = new Set(wanted.filter(({ args }) => args).map(({ tool }) => tool));
    const shown = ({ name, input }: Step) => (withArgs.has(name) ? `${name} with ${oneLine(asText(input))}` : name);
    return fail(`${breach.reason} The agent called ${listed(calls.map(({ name }) => name)) || 'no tool'}.`, {
      expected: wanted.map(describeWanted).join('\n'),
      actual: calls
        .slice(0, wanted.length + 100)
        .map(shown)
        .join('\n'),
      ...atSteps(breach.call ? [breach.call] : []),
    });
  }
  const forbidsOthers = mode === 'exact' || mode === 'subset';
  if ((gap && forbidsOthers) || findBreach(mode, wanted, calls, surely)) return ungraded(whyOpen(trace, calls));
  return pass(HELD[mode], atSteps(calls.filter((call) => wanted.some((entry) => surely(entry, call)))));
}

export const sequence = defineCheck({
  key: 'sequence',
  kind: 'tools',
  description: 'The tool calls follow this list. Calls that were made in parallel match in either order.',
  example: 'sequence: { tools: [search_catalog, get_specs], mode: in_order }',
  snippet: 'sequence: { tools: [$1], mode: ${2|in_order,exact,any_order,subset|} }',
  schema: z.union([
    wantedCalls.min(1),
    z
      .strictObject({
        tools: wantedCalls,
        mode: z
          .enum(MODES)
          .optional()
          .describe(
            'in_order (the default): these calls in this order, others allowed. exact: these and no others, in order. ' +
              'any_order: these in any order, others allowed. subset: no calls but these, each at most as often as listed.',
          ),
      })
      .refine(({ tools, mode }) => tools.length > 0 || mode === 'exact' || mode === 'subset', {
        error: 'An empty list always passes. List a tool, or set mode to exact.',
      }),
  ]),
  grade(options, { trace }) {
    const { tools, mode = 'in_order' } = Array.isArray(options) ? { tools: options } : options;
    const wanted = tools.map((entry) => (typeof entry === 'string' ? { tool: entry } : entry));
    return gradeSequence(mode, wanted, trace);
  },
});
