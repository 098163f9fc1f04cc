import * as z from 'zod';
import { toolCalls } from '../../trace/queries';
import type { Step, Trace } from '../../trace/trace';
import { groupBy } from '../../util/collections';
import { oneLine } from '../../util/format';
import { parsedJson } from '../../util/json';
import type { WantedCall } from './call-fit';

export const toolName = z.string().min(1).meta({ role: 'tool-name', description: "The tool's name." });
export const toolArgs = z
  .record(z.string(), parsedJson)
  .optional()
  .meta({ role: 'tool-args', description: 'Arguments that the call must have. It may have others too.' });

export type Fits = (wanted: WantedCall, call: Step) => boolean;

/** The tool calls, and any retrieval that a check names: frameworks record a search tool as either. */
export function callsFor(trace: Trace, named: readonly string[]): Step[] {
  const called = new Set(toolCalls(trace).map(({ name }) => name));
  const asRetrieval = named.filter((name) => !called.has(name));
  return trace.steps.filter(
    ({ kind, name }) => kind === 'tool' || (kind === 'retrieval' && asRetrieval.includes(name)),
  );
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

export function describeWanted({ tool, args, result, succeeded }: WantedCall): string {
  const outcome = [
    succeeded !== undefined && (succeeded ? 'succeeded' : 'failed'),
    result !== undefined && `returned ${oneLine(JSON.stringify(result))}`,
  ].filter(Boolean);
  return [tool, args && `with ${oneLine(JSON.stringify(args))}`, outcome.length > 0 && `that ${outcome.join(' and ')}`]
    .filter(Boolean)
    .join(' ');
}
