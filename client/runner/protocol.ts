import * as z from 'zod';
import { draftRequestSchema, draftSchema } from '../../core/draft/draft';
import { endpointSchema } from '../../core/model/endpoint';
import { runEventSchema } from '../../core/run/events';
import { resultKeySchema } from '../../core/trace/result-key';
import { messageSchema } from '../../core/trace/trace';
import { statusSchema } from '../../core/trace/verdict';
import { traceRefSchema } from '../../webview/protocol/routes';

/** What the editor and its runner process say to each other. A runner does one job and exits. */

const files = z.array(z.string());
const selectionSchema = z.object({
  configs: z.array(z.string()).optional(),
  results: z.array(resultKeySchema).optional(),
});

const jobSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('run'), files, selection: selectionSchema, repeats: z.int().min(1).optional() }),
  /** Each selected result's latest trace, whichever run holds it. */
  z.object({ kind: z.literal('regrade'), files, selection: selectionSchema }),
  /** With no `files`, by the suites that the run was made from. */
  z.object({ kind: z.literal('regradeRun'), run: z.string(), files: files.optional() }),
  z.object({ kind: z.literal('resume'), run: z.string() }),
  z.object({ kind: z.literal('import'), files }),
  z.object({ kind: z.literal('suggestLabel'), ref: traceRefSchema }),
  z.object({ kind: z.literal('rejudge'), model: z.string().optional() }),
  /** An `unjudged` draft calls no model. */
  z.object({ kind: z.literal('draft'), file: z.string(), request: draftRequestSchema, unjudged: z.boolean() }),
  z.object({ kind: z.literal('doctor'), file: z.string(), case: z.string().optional() }),
  z.object({ kind: z.literal('tryJudge') }),
]);
export type Job = z.infer<typeof jobSchema>;

export const judgeChoiceSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('endpoint'), endpoint: endpointSchema.required({ base_url: true }) }),
  /** A model of the editor's, which only the extension host can call. */
  z.object({ kind: z.literal('editor'), vendor: z.string(), id: z.string(), name: z.string() }),
]);
export type JudgeChoice = z.infer<typeof judgeChoiceSchema>;

const startSchema = z.object({
  type: z.literal('start'),
  job: jobSchema,
  root: z.string(),
  /** Unsaved text, by absolute path. */
  overlay: z.record(z.string(), z.string()),
  concurrency: z.int().min(1).optional(),
  judge: judgeChoiceSchema.optional(),
  storedKeys: z.record(z.string(), z.string()).optional(),
});
export type Start = z.infer<typeof startSchema>;

export const toRunnerSchema = z.discriminatedUnion('type', [
  startSchema,
  z.object({ type: z.literal('cancel') }),
  z.object({ type: z.literal('chatReply'), id: z.number(), text: z.string() }),
  /** After a `lasting` fault, such as a refused consent, asking again is no use. */
  z.object({ type: z.literal('chatFault'), id: z.number(), message: z.string(), lasting: z.boolean() }),
]);
export type ToRunner = z.infer<typeof toRunnerSchema>;

const outcomeSchema = z.object({
  /** The ids of the runs that the job stored or added to. */
  runs: z.array(z.string()),
  /** The model that judged the reviewed items again. */
  judge: z.string().optional(),
  draft: draftSchema.optional(),
  diagnosis: z
    .object({
      case: z.string(),
      status: statusSchema,
      findings: z.array(z.object({ subject: z.string(), status: statusSchema, message: z.string() })),
    })
    .optional(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

const problemSchema = z.object({ file: z.string(), line: z.number(), column: z.number(), message: z.string() });
export type Problem = z.infer<typeof problemSchema>;

export const fromRunnerSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('event'), event: runEventSchema }),
  z.object({ type: z.literal('chat'), id: z.number(), messages: z.array(messageSchema) }),
  z.object({ type: z.literal('chatCancel'), id: z.number() }),
  z.object({ type: z.literal('done'), outcome: outcomeSchema }),
  z.object({ type: z.literal('invalid'), problems: z.array(problemSchema) }),
  /** A fault with a `stack` is ours; one without is the user's to mend. */
  z.object({ type: z.literal('fault'), message: z.string(), stack: z.string().optional() }),
]);
export type FromRunner = z.infer<typeof fromRunnerSchema>;

/** The runner's last message. */
export type Ending = Extract<FromRunner, { type: 'done' | 'invalid' | 'fault' }>;
