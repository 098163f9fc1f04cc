import * as z from 'zod';
import type { Body } from '../../../core/store/records';
import type { Step } from '../../../core/trace/trace';
import { UserError } from '../../../core/util/errors';
import type { Json } from '../../../core/util/json';

/** A place in a stored attempt whose content may be large. */
export const placeSchema = z.union([
  z.object({ part: z.enum(['answer', 'log', 'inputs', 'config', 'metadata']) }),
  z.object({ part: z.enum(['input', 'output']), step: z.number() }),
  z.object({ part: z.enum(['message', 'request']), index: z.number() }),
  z.object({ part: z.literal('reply'), index: z.number(), sample: z.number() }),
]);
export type Place = z.infer<typeof placeSchema>;

export function stepOf({ trace }: Body, id: number): Step {
  const step = trace.steps.find((each) => each.id === id);
  if (!step) throw new UserError(`This trace has no step ${id}.`);
  return step;
}

export function valueAt(body: Body, place: Place): Json | undefined {
  switch (place.part) {
    case 'answer':
      return body.trace.output;
    case 'log':
      return body.log;
    case 'inputs':
    case 'config':
      return body.case?.[place.part];
    case 'metadata':
      return body.trace.source?.metadata;
    case 'input':
    case 'output':
      return stepOf(body, place.step)[place.part];
    case 'message':
      return body.trace.conversation[place.index]?.content;
    case 'request':
      return body.exchanges?.[place.index]?.request;
    case 'reply':
      return body.exchanges?.[place.index]?.replies[place.sample];
  }
}
