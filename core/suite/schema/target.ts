import * as z from 'zod';
import { endpointSchema } from '../../model/endpoint';

export const TARGET_KINDS = ['command', 'module', 'python', 'http', 'chat'] as const;

const path = z.string().min(1).meta({ role: 'path', description: 'The file, relative to this one.' });

export const targetSchema = z
  .strictObject({
    command: z
      .array(z.string())
      .min(1)
      .optional()
      .describe('A program and its arguments. It gets the request as JSON on stdin and replies on stdout.'),
    module: z
      .strictObject({ path, export: z.string().optional().describe('The exported function, if not the default one.') })
      .optional()
      .describe('A JavaScript or TypeScript function from request to reply.'),
    python: z
      .strictObject({ path, function: z.string().describe('The function, sync or async.') })
      .optional()
      .describe('A Python function from request to reply.'),
    http: z
      .strictObject({
        url: z.string().describe('Where the request is posted.'),
        headers: z.record(z.string(), z.string()).optional().describe('HTTP headers.'),
        body: z.json().optional().describe('The body to send in place of the request.'),
        output: z.string().optional().describe('The path to the answer in the response.'),
      })
      .optional()
      .describe('An agent behind an HTTP endpoint.'),
    chat: endpointSchema
      .extend({ system: z.string().optional().describe('The system prompt.') })
      .optional()
      .describe('A bare model, with no agent around it.'),
    capture: z.enum(['proxy', 'otlp']).optional().describe('Records the trajectory from outside the agent.'),
  })
  .refine((target) => TARGET_KINDS.filter((kind) => target[kind] !== undefined).length === 1, {
    error: `A target needs exactly one of ${TARGET_KINDS.join(', ')}.`,
  });
export type TargetSettings = z.infer<typeof targetSchema>;
