import * as z from 'zod';
import { parsedJson } from '../util/json';
import { urlSetting } from '../util/url';

/** The settings that a judge and a `chat` target share. */
export const endpointSchema = z.strictObject({
  model: z.string().min(1).describe('The model, as the endpoint names it.'),
  base_url: urlSetting
    .optional()
    .describe("An OpenAI-compatible endpoint. The default is OPENAI_BASE_URL, or else OpenAI's."),
  api_key_env: z.string().optional().describe('The environment variable that holds the key for this endpoint.'),
  headers: z.record(z.string(), z.string()).optional().describe('Further HTTP headers.'),
  temperature: z.number().optional().describe('Sent only when set.'),
  seed: z.int().optional().describe('Sent only when set.'),
  max_retries: z
    .int()
    .min(0)
    .max(10)
    .optional()
    .describe('How often a request is sent again after a passing fault. The default is 4.'),
  extra: z
    .record(z.string(), parsedJson)
    .optional()
    .describe("Vendor fields, added to the request's body as they are."),
});
export type Endpoint = z.infer<typeof endpointSchema>;
