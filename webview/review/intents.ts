import * as z from 'zod';
import { samplingSchema } from '../../core/insight/review/queue';
import { markChangeSchema, triageChangeSchema } from '../../core/insight/review/reviewed';
import { traceRefSchema } from '../protocol/routes';

export const reviewIntents = [
  z.object({
    kind: z.literal('review'),
    ref: traceRefSchema,
    triage: triageChangeSchema.optional(),
    marks: z.array(markChangeSchema).optional(),
    blind: z.boolean().optional(),
    sampling: samplingSchema.optional(),
  }),
  /** Commits a production trace's text, once the user has confirmed it to the editor. */
  z.object({ kind: z.literal('shareText'), ref: traceRefSchema }),
  z.object({ kind: z.literal('suggestLabel'), ref: traceRefSchema }),
  z.object({ kind: z.literal('rejudge') }),
] as const;
