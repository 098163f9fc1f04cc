import * as z from 'zod';
import { resultKeySchema } from '../trace/result-key';
import { traceSchema } from '../trace/trace';
import { findingSchema } from '../trace/verdict';
import { parsedObject } from '../util/json';

export const REVIEW_VERSION = 1;

const side = z.enum(['pass', 'fail']);
export type Side = z.infer<typeof side>;

/**
 * Each line stands alone, version included, so that any union of two files' lines is a valid file.
 * Whatever may hold a trace's words, its names included, is under `text`, which production traces keep out of git.
 */
const line = z.object({
  v: z.literal(REVIEW_VERSION),
  /** Of the lines that share an id, the latest counts. */
  id: z.string(),
  at: z.iso.datetime(),
  /** Digests of what the agent said and did, and of the result's identity. A review holds in any run with both. */
  trace: z.string(),
  result: z.string(),
  /** The run that it was made in. */
  run: z.string(),
});

const about = resultKeySchema.extend({ attempt: z.number(), question: z.string(), answer: z.string().nullable() });

/** With no route, label or note, it was withdrawn. The line stays, or a merge would bring the old one back. */
const triageSchema = line.extend({
  kind: z.literal('triage'),
  route: z.enum(['agent', 'data', 'test']).optional(),
  label: z.string().optional(),
  note: z.string().optional(),
  text: about.extend({ traits: z.array(z.string()), failed: z.array(z.string()) }).optional(),
});

/** A person's verdict on one assertion, or on one judged verdict as a whole, beside the judge's. */
const markSchema = line.extend({
  kind: z.literal('mark'),
  /** A digest of what was to be decided. */
  item: z.string(),
  evaluator: z.string(),
  finding: z.string().optional(),
  pattern: findingSchema.shape.pattern.optional(),
  /** Null where the judge gave no verdict. */
  judge: side.nullable(),
  judge_model: z.string().optional(),
  /** Null where it was withdrawn. */
  human: side.nullable(),
  note: z.string().optional(),
  /** How the trace came to be reviewed. */
  source: z.enum(['sample', 'forced', 'picked']),
  /** It was chosen with the judge's verdict hidden. */
  blind: z.boolean().optional(),
  answer_length: z.number(),
  /** The suite whose judge it was. */
  graded_by: z.string().optional(),
  text: about
    .extend({
      assertion: z.string().optional(),
      reason: z.string(),
      quotes: z.array(z.string()),
      /** What the judge was asked. Absent where it broke before that could be told. */
      asked: z
        .object({
          key: z.string(),
          options: parsedObject,
          assertions: z.array(z.object({ text: z.string(), forbidden: z.boolean() })),
        })
        .optional(),
    })
    .optional(),
});

/** What a judge is shown of a trace, once for all of its marks. */
const evidenceSchema = line.extend({
  kind: z.literal('trace'),
  text: z.object({ inputs: parsedObject, trace: traceSchema }),
});

/** A label that the judge proposed. It stays on this machine. */
const suggestionSchema = line.extend({
  kind: z.literal('suggestion'),
  text: z.object({ label: z.string(), reason: z.string() }),
});

/** Another judge's verdict on a mark's item. It stays on this machine. */
const secondOpinionSchema = line.extend({
  kind: z.literal('second_opinion'),
  item: z.string(),
  judge: side.nullable(),
  judge_model: z.string(),
  text: z.object({ reason: z.string() }),
});

export const entrySchema = z.discriminatedUnion('kind', [
  triageSchema,
  markSchema,
  evidenceSchema,
  suggestionSchema,
  secondOpinionSchema,
]);
export type Entry = z.infer<typeof entrySchema>;
export type EntryOf<Kind extends Entry['kind']> = Extract<Entry, { kind: Kind }>;
export type Mark = EntryOf<'mark'>;
export type FailureRoute = NonNullable<EntryOf<'triage'>['route']>;

/** A project's reviews as they stand. */
export interface Reviews {
  entries: Entry[];
  /** The traces whose text is in the committed file. */
  shared: Set<string>;
  /** What could not be read, as sentences for the user. */
  damage: string[];
}
