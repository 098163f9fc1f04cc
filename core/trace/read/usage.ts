import { isObject } from '../../util/json';
import type { Usage } from '../trace';
import { firstOf, numberOf, objectOf, type Maybe } from './values';

export interface TokenCounts {
  input?: number;
  output?: number;
  total?: number;
  cacheRead?: number;
  cacheWrite?: number;
  reasoning?: number;
  /** The producer leaves cached tokens out of `input`. A total that says otherwise wins. */
  cacheApart?: boolean;
}

/** Producers differ in whether cached and reasoning tokens are inside their counts. Ours always are. */
export function inclusiveUsage(counts: TokenCounts): Usage | undefined {
  const { input, output, total, cacheRead, reasoning } = counts;
  // A model call that used no tokens at all is a placeholder for "not recorded".
  if (!input && !output && !cacheRead) return undefined;
  const cache = (cacheRead ?? 0) + (counts.cacheWrite ?? 0);
  const thinking = reasoning ?? 0;
  const gap = total === undefined ? undefined : total - (input ?? 0) - (output ?? 0);
  const cacheApart =
    cache > (input ?? 0) || (gap === undefined ? counts.cacheApart : gap === cache || gap === cache + thinking);
  const reasoningApart = thinking > (output ?? 0) || gap === thinking + (cacheApart ? cache : 0);
  const usage: Usage = {};
  if (input !== undefined) usage.input_tokens = input + (cacheApart ? cache : 0);
  if (output !== undefined) usage.output_tokens = output + (reasoningApart ? thinking : 0);
  if (cacheRead) usage.cached_tokens = cacheRead;
  if (reasoning) usage.reasoning_tokens = reasoning;
  return usage;
}

export function countOf(value: Maybe): number | undefined {
  const count = numberOf(value);
  return count !== undefined && count >= 0 && count <= Number.MAX_SAFE_INTEGER ? count : undefined;
}

const names = (list: string) => list.split(' ');
const PROMPT = names('prompt_tokens promptTokens promptTokenCount prompt_token_count prompt request_tokens');
const INPUT = names('input_tokens inputTokens input');
const OUTPUT = names(
  'output_tokens completion_tokens outputTokens completionTokens candidatesTokenCount candidates_token_count completion output response_tokens',
);
const TOTAL = names('total_tokens totalTokens totalTokenCount total_token_count total');
const CACHE_READ_APART = names('cache_read_input_tokens cacheReadInputTokens input_tokens_cache_read');
const CACHE_READ = names(
  'cached_tokens cached_input_tokens cachedInputTokens cache_read cacheReadTokens cachedContentTokenCount cached_content_token_count',
);
const CACHE_WRITE = names('cache_creation_input_tokens cacheWriteInputTokens input_tokens_cache_write');
const REASONING = names('reasoning_tokens reasoningTokens reasoning thoughtsTokenCount thoughts_token_count');
const INPUT_DETAILS = names('prompt_tokens_details input_tokens_details input_token_details inputTokenDetails');
const OUTPUT_DETAILS = names(
  'completion_tokens_details output_tokens_details output_token_details outputTokenDetails completionDetails',
);

/** A usage object as OpenAI, Anthropic, Gemini, Bedrock, LangChain, the AI SDK, Inspect or promptfoo spells it. */
export function readUsage(usage: Maybe): Usage | undefined {
  if (!isObject(usage)) return undefined;
  const count = (keys: string[], details: string[] = []) =>
    countOf(firstOf(usage, keys) ?? firstOf(objectOf(firstOf(usage, details)), keys));
  const prompt = count(PROMPT);
  return inclusiveUsage({
    input: prompt ?? count(INPUT),
    output: count(OUTPUT),
    total: count(TOTAL),
    cacheRead: count(CACHE_READ_APART) ?? count(CACHE_READ, INPUT_DETAILS),
    cacheWrite: count(CACHE_WRITE),
    reasoning: count(REASONING, OUTPUT_DETAILS),
    cacheApart: prompt === undefined && (count(CACHE_READ_APART) ?? count(CACHE_WRITE)) !== undefined,
  });
}

/** The usage of a call that was just made. Here a zero is a count, and a total beyond its parts is hidden reasoning. */
export function readLiveUsage(usage: Maybe): Usage | undefined {
  const given = objectOf(usage);
  const read = readUsage(given);
  if (!read) {
    const usedNone = firstOf(given, [...PROMPT, ...INPUT]) === 0 && firstOf(given, OUTPUT) === 0;
    return usedNone ? { input_tokens: 0, output_tokens: 0 } : undefined;
  }
  if (read.input_tokens === undefined || read.output_tokens === undefined) return read;
  const total = countOf(firstOf(given, TOTAL)) ?? 0;
  return { ...read, output_tokens: Math.max(read.output_tokens, total - read.input_tokens) };
}
