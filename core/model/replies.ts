import * as z from 'zod';
import type { Usage } from '../trace/trace';
import { oneLine } from '../util/format';
import { isObject, tryParseJson, type Json } from '../util/json';
import type { Access } from './access';
import type { ChatReply } from './chat-model';
import type { Answer } from './client';
import { ModelError, ModelRefused, ModelUnavailable } from './errors';

/** `passing` may be gone on a retry, `busy` says so itself, and `schema` means that response_format was refused. */
export type Reading =
  | { kind: 'reply'; reply: ChatReply }
  | { kind: 'passing' | 'busy' | 'schema' | 'final'; error: ModelError; waitMs?: number };

const tokens = z.number().nullish();
const completionSchema = z.object({
  choices: z.array(
    z.object({
      message: z.object({
        content: z.union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))]).nullish(),
        refusal: z.string().nullish(),
      }),
      finish_reason: z.string().nullish(),
    }),
  ),
  usage: z
    .object({
      prompt_tokens: tokens,
      completion_tokens: tokens,
      total_tokens: tokens,
      prompt_tokens_details: z.object({ cached_tokens: tokens }).nullish(),
      completion_tokens_details: z.object({ reasoning_tokens: tokens }).nullish(),
    })
    .nullish()
    .catch(undefined),
});

function usageOf({ usage }: z.infer<typeof completionSchema>): Usage | undefined {
  if (!usage) return undefined;
  const { prompt_tokens: input, completion_tokens: output, total_tokens: total } = usage;
  return {
    input_tokens: input ?? undefined,
    // Some endpoints count hidden reasoning in the total alone.
    output_tokens: output == null ? undefined : Math.max(output, (total ?? 0) - (input ?? Infinity)),
    cached_tokens: usage.prompt_tokens_details?.cached_tokens ?? undefined,
    reasoning_tokens: usage.completion_tokens_details?.reasoning_tokens ?? undefined,
  };
}

function readCompletion(body: Json | undefined, raw: string, host: string): Reading {
  const { data } = completionSchema.safeParse(body);
  const choice = data?.choices[0];
  if (!data || !choice) {
    const message = `${host} did not answer with a chat completion. Check base_url. It sent: ${oneLine(raw) || 'nothing'}`;
    return { kind: 'passing', error: new ModelError(message, { text: raw }) };
  }
  const { content, refusal } = choice.message;
  const text = Array.isArray(content)
    ? content.map((part) => (part.type === 'text' && part.text) || '').join('')
    : content;
  const reply = { text: text || (refusal ?? ''), usage: usageOf(data) };
  const failed = (message: string, kind: 'final' | 'passing' = 'final') => ({
    kind,
    error: new ModelError(message, reply),
  });
  if (refusal) return { kind: 'final', error: new ModelRefused(`The model refused: ${oneLine(refusal, 200)}`, reply) };
  switch (choice.finish_reason) {
    case 'length':
      return failed("The model's reply was cut off at its token limit. Raise the limit under `extra`.");
    case 'content_filter':
      return failed(`The content filter of ${host} stopped the reply.`);
    case 'error':
      return failed(`${host} broke off in the middle of the reply.`, 'passing');
    default:
      return text == null ? failed("The model's reply has no text.") : { kind: 'reply', reply };
  }
}

function retryAfterMs(headers: Extract<Answer, { status: number }>['headers']): number | undefined {
  const after = headers['retry-after'] ?? '';
  const readings = [
    parseFloat(String(headers['retry-after-ms'])),
    after ? Number(after) * 1000 : NaN,
    Date.parse(after) - Date.now(),
  ];
  const ms = readings.find(Number.isFinite);
  return ms === undefined ? undefined : Math.max(0, ms);
}

const BAD_KEY = /invalid_api_key|API key not valid|valid API key|API key expired/i;
const NO_CREDIT = /insufficient_quota|credit balance is too low/i;
const SCHEMA_REFUSED = /response_format|response_schema|json_schema|structured output|output_config/i;

/** Vendors put an error under `error` or at the top, as a map or a string, and Gemini wraps it in a list. */
function errorIn(body: Json | undefined): { message?: string; status?: number } | undefined {
  const top = Array.isArray(body) ? body[0] : body;
  if (!isObject(top)) return undefined;
  const [choice] = Array.isArray(top.choices) ? top.choices : [];
  const error = top.error ?? (isObject(choice) ? choice.error : top);
  if (typeof error === 'string') return { message: error };
  if (!isObject(error) || typeof error.message !== 'string') return undefined;
  return { message: error.message, status: Number(error.code) >= 400 ? Number(error.code) : undefined };
}

/** Sorts what an endpoint sent into a reply or a kind of fault. */
export function readAnswer(answer: Answer, { url: { host }, keyAdvice }: Access): Reading {
  if ('unreachable' in answer)
    return { kind: 'passing', error: new ModelError(`Cannot reach ${host}: ${answer.unreachable}.`) };
  const { text, headers } = answer;
  const body = tryParseJson(text);
  const told = errorIn(body);
  if (answer.status < 300 && !told) return readCompletion(body, text, host);

  // OpenRouter sends errors with status 200, and the real one inside.
  const status = answer.status < 300 ? (told?.status ?? 500) : answer.status;
  const said = `(${status}${text.trim() ? `: ${oneLine(told?.message ?? text, 300)}` : ''})`;
  const stop = (message: string): Reading => ({ kind: 'final', error: new ModelUnavailable(message, { text }) });
  const error = new ModelError(`${host} answered with an error ${said}.`, { text });

  // What an endpoint says about a bad key often holds part of the key, so it is not kept.
  if (status === 401 || BAD_KEY.test(text)) {
    return { kind: 'final', error: new ModelUnavailable(`${host} did not accept the key (${status}). ${keyAdvice}`) };
  }
  if (status === 402 || NO_CREDIT.test(text))
    return stop(`The quota or credit at ${host} is spent ${said}. Add credit, then try again.`);
  if (status === 403 && !/moderation|flagged/i.test(text)) return stop(`${host} denied access ${said}. ${keyAdvice}`);
  if ([400, 404, 422].includes(status) && SCHEMA_REFUSED.test(text)) return { kind: 'schema', error };
  if (status === 404) return stop(`${host} has no such model or path ${said}. Check model and base_url.`);
  if (status < 400) return stop(`${host} redirects the request (${status}). Set base_url to where it leads.`);
  if (/unsupported_(?:value|parameter)/.test(text)) return stop(`${host} refuses a setting ${said}. Remove it.`);
  if (headers['x-should-retry'] === 'false' || (status < 500 && ![408, 409, 429].includes(status)))
    return { kind: 'final', error };
  return { kind: status === 429 ? 'busy' : 'passing', error, waitMs: retryAfterMs(headers) };
}
