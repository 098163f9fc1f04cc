import * as z from 'zod';
import type { Step, Trace } from '../../trace/trace';
import { listed, oneLine } from '../../util/format';
import { asText } from '../../util/json';
import { nameStep, unseenSteps } from '../missing-facts';
import { fail, pass, ungraded, type Outcome } from '../outcome';
import { doubtIn, fitOf, type WantedCall } from './call-fit';
import { callsFor, describeWanted, foundInOrder, pairable, toolArgs, toolName, type Fits } from './call-matching';
import { atSteps, defineCheck } from './check';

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
  const surely: Fits = (entry, call) => fitOf(trace, entry, call) === true;
  const possibly: Fits = (entry, call) => fitOf(trace, entry, call) !== false;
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
  if ((gap && forbidsOthers) || findBreach(mode, wanted, calls, surely)) {
    return ungraded(gap ?? doubtIn(calls.flatMap((call) => wanted.map((entry) => fitOf(trace, entry, call)))));
  }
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
