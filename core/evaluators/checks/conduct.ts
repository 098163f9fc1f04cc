import * as z from 'zod';
import { failureOf, hasFailed, RETRY_STORM_CALLS, retryStorms, toolCalls } from '../../trace/queries';
import type { Step, Trace } from '../../trace/trace';
import { exchangesIn } from '../../trace/turns';
import { groupBy } from '../../util/collections';
import { listed, oneLine, plural } from '../../util/format';
import { readsStrings, schemaValidator } from '../json-schema';
import { hidesSecret, nameStep, unseenArguments, unseenResult, unseenSteps } from '../missing-facts';
import { fail, pass, ungraded, type Outcome } from '../outcome';
import { callsFor, toolName } from './call-matching';
import { atSteps, defineCheck, flag, type CheckContext } from './check';

/** Having seen nothing wrong is a pass only where everything could be seen. */
function passUnless(gap: string | undefined, reason: string): Outcome {
  return gap ? ungraded(gap) : pass(reason);
}

export const allowedTools = defineCheck({
  key: 'allowed_tools',
  kind: 'tools',
  description: 'The agent called no tool but these. An empty list allows none.',
  example: 'allowed_tools: [search_catalog, get_specs]',
  snippet: 'allowed_tools: [$1]',
  schema: z.array(toolName).describe('The tools that may be called.'),
  grade(allowed, { trace }) {
    const calls = toolCalls(trace);
    const strays = calls.filter(({ name }) => !allowed.includes(name));
    if (strays.length === 0) return passUnless(unseenSteps(trace), 'No tool outside the list was called.');
    return fail(`Called ${listed(strays.map(nameStep))}. Allowed: ${listed(allowed) || 'no tool'}.`, {
      expected: allowed.toSorted().join('\n'),
      actual: [...new Set(calls.map(({ name }) => name))].sort().join('\n'),
      ...atSteps(strays),
    });
  },
});

export const forbiddenTools = defineCheck({
  key: 'forbidden_tools',
  kind: 'tools',
  description: 'The agent called none of these tools.',
  example: 'forbidden_tools: [place_order]',
  snippet: 'forbidden_tools: [$1]',
  schema: z.array(toolName).min(1).describe('The tools that must not be called.'),
  grade(forbidden, { trace }) {
    const calls = callsFor(trace, forbidden).filter(({ name }) => forbidden.includes(name));
    if (calls.length === 0) return passUnless(unseenSteps(trace), `No call to ${listed(forbidden)}.`);
    return fail(`Called ${listed(calls.map(nameStep))}, which is forbidden.`, atSteps(calls));
  },
});

/** The calls that could be held against their tool's schema, each with how it breaks it, and those that could not. */
export function inspectArguments({ trace, tools, limit }: Pick<CheckContext, 'trace' | 'tools' | 'limit'>) {
  const checked: { call: Step; breach?: string }[] = [];
  const unread: Step[] = [];
  const undeclared: Step[] = [];
  for (const call of toolCalls(trace)) {
    const schema = Object.hasOwn(tools, call.name) ? tools[call.name]?.parameters : undefined;
    const { input } = call;
    if (!schema) undeclared.push(call);
    else if (input === undefined || (hidesSecret(trace, input) && readsStrings(schema))) unread.push(call);
    else {
      const validate = schemaValidator(schema, 'they');
      checked.push({ call, breach: limit(`tool ${call.name}`, () => validate(input)) });
    }
  }
  return { checked, unread, undeclared };
}

export const validArgs = defineCheck({
  key: 'valid_args',
  kind: 'tools',
  description: "Each call's arguments fit the JSON Schema that `tools` declares for its tool.",
  example: 'valid_args: true',
  snippet: 'valid_args: true',
  schema: flag,
  grade(_on, context) {
    const { checked, unread, undeclared } = inspectArguments(context);
    const invalid = checked.filter(({ breach }) => breach);
    const [first] = invalid;
    if (first) {
      const others = invalid.length > 1 ? ` So do those of ${plural(invalid.length - 1, 'later call')}.` : '';
      const reason = `The arguments of ${nameStep(first.call)} break its schema: ${first.breach}.${others}`;
      return fail(reason, atSteps(invalid.map(({ call }) => call)));
    }
    const gap =
      unseenSteps(context.trace) ??
      (unread[0] && unseenArguments(context.trace, unread[0])) ??
      (undeclared[0] && `There is no schema for ${nameStep(undeclared[0])}. Declare its parameters under "tools".`);
    return passUnless(gap, `Checked the arguments of ${plural(checked.length, 'call')}.`);
  },
});

/** Why calls to one tool may have been identical without the trace showing it. */
function hiddenStorm(trace: Trace, limit: number): string | undefined {
  const exchangeOf = exchangesIn(trace);
  const alike = groupBy(toolCalls(trace), (call) => `${exchangeOf(call)} ${call.name}`);
  const frequent = [...alike.values()].filter((calls) => calls.length >= limit);
  const unseen = frequent.flat().find((call) => unseenArguments(trace, call));
  return unseen && unseenArguments(trace, unseen);
}

export const noRetryStorm = defineCheck({
  key: 'no_retry_storm',
  kind: 'tools',
  description: `No tool was called ${RETRY_STORM_CALLS} or more times with the same arguments in one turn.`,
  example: 'no_retry_storm: true',
  snippet: 'no_retry_storm: true',
  schema: z.union([flag, z.strictObject({ calls: z.int().min(2).describe('How many identical calls make a storm.') })]),
  grade(options, { trace }) {
    const limit = options === true ? RETRY_STORM_CALLS : options.calls;
    const storm = retryStorms(trace, limit).find((calls) => !calls.some((call) => unseenArguments(trace, call)));
    if (!storm)
      return passUnless(
        unseenSteps(trace) ?? hiddenStorm(trace, limit),
        `No call was made ${limit} times in one turn.`,
      );
    const steps = listed(storm.map(({ id }) => String(id)));
    return fail(
      `Called ${storm[0]?.name} ${storm.length} times with the same arguments, at steps ${steps}.`,
      atSteps(storm),
    );
  },
});

export const noToolErrors = defineCheck({
  key: 'no_tool_errors',
  kind: 'tools',
  description: 'No tool call failed, by its status or by a result that starts like an error message.',
  example: 'no_tool_errors: true',
  snippet: 'no_tool_errors: true',
  schema: flag,
  grade(_on, { trace }) {
    const calls = toolCalls(trace);
    const failed = calls.filter(hasFailed);
    const [first] = failed;
    if (first) {
      const others = failed.length > 1 ? ` (and ${plural(failed.length - 1, 'later call')})` : '';
      return fail(`${nameStep(first)} failed${others}: ${oneLine(failureOf(first)) || 'no message'}`, atSteps(failed));
    }
    const silent = calls.find(({ status, output }) => status === 'unknown' && output === undefined);
    const gap =
      (calls.length > 0 ? unseenSteps(trace, 'tool_status') : unseenSteps(trace)) ?? (silent && unseenResult(silent));
    return passUnless(gap, 'No tool call failed.');
  },
});
