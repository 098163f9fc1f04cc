import * as z from 'zod';
import { toolCalls } from '../../trace/queries';
import type { Step, Trace } from '../../trace/trace';
import { groupBy } from '../../util/collections';
import { oneLine } from '../../util/format';
import { asText, isObject, parsedJson, type Json, type JsonObject } from '../../util/json';
import { couldHaveBeen, hidesSecret, visibleParts } from '../missing-facts';

export const toolName = z.string().min(1).meta({ role: 'tool-name', description: "The tool's name." });
export const toolArgs = z
  .record(z.string(), parsedJson)
  .optional()
  .meta({ role: 'tool-args', description: 'Arguments that the call must have. It may have others too.' });

export interface WantedCall {
  tool: string;
  args?: JsonObject;
}
export type Fits = (wanted: WantedCall, call: Step) => boolean;

/** The tool calls, and any retrieval that a check names: frameworks record a search tool as either. */
export function callsFor(trace: Trace, named: readonly string[]): Step[] {
  const called = new Set(toolCalls(trace).map(({ name }) => name));
  const asRetrieval = named.filter((name) => !called.has(name));
  return trace.steps.filter(
    ({ kind, name }) => kind === 'tool' || (kind === 'retrieval' && asRetrieval.includes(name)),
  );
}

/** Maps may have further keys, at any depth. Lists must have the same length and order. */
function includes(
  actual: Json | undefined,
  wanted: Json,
  same: (actual: Json | undefined, wanted: Json) => boolean,
): boolean {
  if (Array.isArray(wanted)) {
    if (!Array.isArray(actual) || actual.length !== wanted.length) return false;
    return wanted.every((item, index) => includes(actual[index], item, same));
  }
  if (!isObject(wanted)) return same(actual, wanted);
  if (!isObject(actual)) return false;
  return Object.entries(wanted).every(([key, item]) => Object.hasOwn(actual, key) && includes(actual[key], item, same));
}

/** Where arguments were redacted or not recorded, a call `possibly` fits without `surely` fitting. */
export function callMatchers(trace: Trace): { surely: Fits; possibly: Fits } {
  const matcher =
    (lenient: boolean): Fits =>
    ({ tool, args }, call) => {
      if (call.name !== tool) return false;
      if (args === undefined || Object.keys(args).length === 0) return true;
      if (call.input === undefined) return lenient;
      return includes(call.input, args, (actual, wanted) =>
        typeof actual === 'string' && hidesSecret(trace, actual)
          ? lenient && couldHaveBeen(visibleParts(trace, actual), asText(wanted))
          : actual === wanted,
      );
    };
  return { surely: matcher(false), possibly: matcher(true) };
}

/**
 * How many of `items`, from the first, can each have a partner of their own. An earlier item gives up its partner for
 * another where that makes room, so a loose entry never takes the only call that a strict one fits.
 */
export function pairable<Item, Partner>(
  items: readonly Item[],
  partners: readonly Partner[],
  fits: (item: Item, partner: Partner) => boolean,
): number {
  const holders = new Map<number, Item>();
  const place = (item: Item, tried: Set<number>): boolean => {
    let index = partners.findIndex((partner, at) => !holders.has(at) && fits(item, partner));
    if (index < 0) {
      index = partners.findIndex(
        (partner, at) => !tried.has(at) && fits(item, partner) && place(holders.get(at) as Item, tried.add(at)),
      );
    }
    if (index >= 0) holders.set(index, item);
    return index >= 0;
  };
  const stuck = items.findIndex((item) => !place(item, new Set()));
  return stuck < 0 ? items.length : stuck;
}

/** How many of `wanted`, from the first, occur in this order. Calls made in parallel may be taken in any order. */
export function foundInOrder(wanted: readonly WantedCall[], calls: readonly Step[], fits: Fits): number {
  const batches = groupBy(calls, (call) => (call.batch === undefined ? call : `${call.turn}/${call.batch}`));
  const advance = (found: number, batch: Step[]) =>
    found + pairable(wanted.slice(found, found + batch.length), batch, fits);
  // A call nested in one member of a batch lies between the members, so the recorded order is tried as well.
  return Math.max([...batches.values()].reduce(advance, 0), calls.map((call) => [call]).reduce(advance, 0));
}

export function describeWanted({ tool, args }: WantedCall): string {
  return args === undefined ? tool : `${tool} with ${oneLine(JSON.stringify(args))}`;
}
