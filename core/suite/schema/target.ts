import * as z from 'zod';
import { endpointSchema } from '../../model/endpoint';
import { parsedJson } from '../../util/json';
import { urlSetting } from '../../util/url';

const TARGET_KINDS = ['command', 'module', 'python', 'http', 'chat'] as const;

const path = z.string().min(1).meta({ role: 'path', description: 'The file, relative to this one.' });

const moduleSchema = z.strictObject({
  path,
  export: z.string().optional().describe('The exported function, if not the default one.'),
  interpreter: z.string().optional().describe('The Node to run it with. The default is the one that runs Casetrace.'),
});

const pythonSchema = z.strictObject({
  path,
  function: z.string().describe('The function, sync or async.'),
  interpreter: z
    .string()
    .optional()
    .describe("The Python to run it with. The default is the project's virtual environment, then the one on the PATH."),
});

const httpSchema = z.strictObject({
  url: urlSetting.describe('Where the request is posted.'),
  headers: z.record(z.string(), z.string()).optional().describe('HTTP headers.'),
  body: parsedJson
    .optional()
    .describe(
      'The JSON to send in place of the request. Its strings may hold `{{query}}`, `{{messages}}`, `{{history}}`, ' +
        '`{{inputs.NAME}}`, `{{config.NAME}}`, `{{case}}`, `{{attempt}}`, `{{session}}` and `{{state}}`.',
    ),
  output: z
    .string()
    .optional()
    .describe(
      'The path to the answer in the response, such as `choices[0].message.content`. ' +
        'In an event stream, what it finds in each event is joined.',
    ),
  messages: z
    .string()
    .optional()
    .describe("With `output`: the path to the agent's messages, in OpenAI or Anthropic form."),
  event: z.string().optional().describe('In an event stream, the name or `type` of the events that hold the answer.'),
});
export type HttpSettings = z.infer<typeof httpSchema>;

const chatSchema = endpointSchema.extend({ system: z.string().optional().describe('The system prompt.') });
export type ChatSettings = z.infer<typeof chatSchema>;
/** Picks from a matrix entry the settings that replace those of a `chat` target. */
export const chatEntrySchema = z.object(chatSchema.shape).partial();

const upstreamSchema = z.strictObject({
  openai: urlSetting.optional().describe('The base URL of an OpenAI-compatible API. The default is `OPENAI_BASE_URL`.'),
  anthropic: urlSetting.optional().describe("The base URL of Anthropic's API. The default is `ANTHROPIC_BASE_URL`."),
});

export const targetSchema = z
  .strictObject({
    command: z
      .array(z.string())
      .min(1)
      .optional()
      .describe('A program and its arguments. It gets the request as JSON on stdin and replies on stdout.'),
    module: moduleSchema.optional().describe('A JavaScript or TypeScript function from request to reply.'),
    python: pythonSchema.optional().describe('A Python function from request to reply.'),
    http: httpSchema.optional().describe('An agent behind an HTTP endpoint.'),
    chat: chatSchema.optional().describe('A bare model, with no agent around it.'),
    env: z
      .record(z.string(), z.string())
      .optional()
      .describe('Further environment variables for a `command`, `module` or `python` agent.'),
    isolate: z
      .boolean()
      .optional()
      .describe(
        'Starts a `module` or `python` agent afresh for each attempt, so that no case meets the state of another.',
      ),
    capture: z
      .enum(['proxy', 'otlp'])
      .optional()
      .describe(
        'Records the trajectory from outside the agent: `proxy` from its model calls, `otlp` from its OpenTelemetry spans.',
      ),
    upstream: upstreamSchema.optional().describe('Where `capture: proxy` forwards model calls.'),
    otlp_port: z
      .int()
      .min(1)
      .max(65535)
      .optional()
      .describe('The port that an `http` agent sends its spans to with `capture: otlp`. The default is 4318.'),
    otlp_wait_ms: z
      .int()
      .min(0)
      .optional()
      .describe(
        'How long `capture: otlp` waits for missing spans after the answer: by default 10000 for `http`, else 1000.',
      ),
  })
  .refine((target) => TARGET_KINDS.filter((kind) => target[kind] !== undefined).length === 1, {
    error: `A target needs exactly one of ${TARGET_KINDS.join(', ')}.`,
  })
  .refine(({ http, capture }) => !(http && capture === 'proxy'), {
    path: ['capture'],
    error: "A proxy cannot tell an HTTP agent's cases apart. Use capture: otlp, or put messages in the reply.",
  })
  .refine(({ chat, capture }) => !(chat && capture), {
    path: ['capture'],
    error: "A chat target's trajectory is already known. Remove capture.",
  })
  .refine(({ env, http, chat }) => !(env && (http ?? chat)), {
    path: ['env'],
    error: 'env applies only to an agent that Casetrace starts: a command, module or python target.',
  })
  .refine(({ isolate, module, python }) => isolate === undefined || Boolean(module ?? python), {
    path: ['isolate'],
    error: 'isolate applies only to a module or python target. A command already starts afresh for each turn.',
  })
  .refine(({ upstream, capture }) => !upstream || capture === 'proxy', {
    path: ['upstream'],
    error: 'upstream applies only with capture: proxy.',
  });
export type TargetSettings = z.infer<typeof targetSchema>;
