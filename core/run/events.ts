import * as z from 'zod';
import { attemptSchema, headerSchema, plannedSchema } from '../store/records';
import { resultKeySchema } from '../trace/result-key';
import { statusSchema } from '../trace/verdict';

const resultSchema = plannedSchema.extend({
  status: statusSchema,
  attempts: z.array(attemptSchema),
  shown: attemptSchema.optional(),
  flaky: z.boolean(),
});

/** What a run reports as it goes. An attempt is on disk before its event. */
export const runEventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('started'),
    header: headerSchema,
    folder: z.string(),
    /** The results still to come, and the number of attempts that they need. */
    pending: z.array(resultKeySchema),
    attempts: z.number(),
  }),
  z.object({ type: z.literal('attempt_started'), key: resultKeySchema, attempt: z.number() }),
  z.object({ type: z.literal('attempt'), attempt: attemptSchema }),
  /** Follows a result's last attempt. */
  z.object({ type: z.literal('result'), result: resultSchema }),
  z.object({ type: z.literal('notice'), message: z.string() }),
]);
export type RunEvent = z.infer<typeof runEventSchema>;
