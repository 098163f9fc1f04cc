import * as z from 'zod';
import { reviewIntents } from '../review/intents';
import { traceRefSchema } from './routes';

const checkKindSchema = z.enum(['called', 'called_with', 'not_called', 'not_succeeded', 'not_returned']);

/** What a page can ask the editor to do. An intent names stored things, and the host looks their files up itself. */
export const intentSchema = z.discriminatedUnion('kind', [
  ...reviewIntents,
  z.object({ kind: z.literal('export'), run: z.string() }),
  z.object({ kind: z.literal('runCase'), ref: traceRefSchema, repeats: z.int().min(1).optional() }),
  z.object({ kind: z.literal('makeCase'), ref: traceRefSchema }),
  z.object({ kind: z.literal('gradeImport'), run: z.string() }),
  z.object({ kind: z.literal('setUpJudge'), ref: traceRefSchema }),
  /** Grades the base's traces again, and compares the outcome with `next`. */
  z.object({ kind: z.literal('regradeBase'), base: z.string(), next: z.string() }),
  /** Opens the YAML of the case, of one of its verdicts (by index), or of one of that verdict's findings (by id). */
  z.object({
    kind: z.literal('openSource'),
    ref: traceRefSchema,
    verdict: z.number().optional(),
    finding: z.string().optional(),
  }),
  z.object({ kind: z.literal('addCheck'), ref: traceRefSchema, step: z.number(), check: checkKindSchema }),
]);
export type Intent = z.infer<typeof intentSchema>;
export type IntentOf<Kind extends Intent['kind']> = Extract<Intent, { kind: Kind }>;
