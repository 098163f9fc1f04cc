import { groupBy, sumKnown } from '../util/collections';
import { asText, canonicalJson, isObject, tryParseJson, type Json } from '../util/json';
import type { Step, Trace, Usage } from './trace';

export const RETRY_STORM_CALLS = 3;

export function toolCalls(trace: Trace): Step[] {
  return trace.steps.filter((step) => step.kind === 'tool');
}

/** The steps that budgets and scores count: model calls, tool calls and retrievals, never plumbing. */
export function countedSteps(trace: Trace): Step[] {
  return trace.steps.filter(({ kind }) => kind === 'llm' || kind === 'tool' || kind === 'retrieval');
}

/** Each set of calls to one tool with the same arguments that has at least `limit` members. */
export function retryStorms(trace: Trace, limit = RETRY_STORM_CALLS): Step[][] {
  const identical = groupBy(toolCalls(trace), (step) => canonicalJson([step.name, step.input]));
  return [...identical.values()].filter((calls) => calls.length >= limit);
}

/** Many tools report a failure only in words: "Error: ...", "SQL Error: ...", a Python traceback. */
const ERROR_TEXT =
  /^\s*(?:(?:\w+ )?\w*(?:Error|Exception):|error:|ERROR\b|Error (?:executing|calling|running|while)\b|An error occurred\b|Failed to\b|Traceback \(most recent call last\))/;
/** Others report it in a field. An error is short, so a long text is not parsed in search of one. */
const LONGEST_ERROR_OBJECT = 2000;

function readsAsError(output: Json | undefined): boolean {
  if (typeof output === 'string') {
    const mayHoldField = output.length <= LONGEST_ERROR_OBJECT && /^\s*\{.*error"/is.test(output);
    return mayHoldField ? readsAsError(tryParseJson(output)) : ERROR_TEXT.test(output.slice(0, 200));
  }
  if (!isObject(output)) return false;
  const { error, isError, is_error, ...rest } = output;
  const hasError = typeof error === 'string' ? error !== '' : isObject(error) && Object.keys(error).length > 0;
  // A record with many fields, such as a job that was looked up, may have an error of its own.
  return isError === true || is_error === true || (hasError && Object.keys(rest).length <= 2);
}

export function hasFailed(step: Step): boolean {
  return step.status === 'error' || readsAsError(step.output);
}

/** What a failed step said. */
export function failureOf(step: Step): string {
  return step.error ?? asText(step.output);
}

export function addUsage(parts: readonly (Usage | undefined)[]): Usage | undefined {
  const total: Usage = {};
  for (const field of ['input_tokens', 'output_tokens', 'cached_tokens', 'reasoning_tokens'] as const) {
    const tokens = sumKnown(parts.map((part) => part?.[field]));
    if (tokens !== undefined) total[field] = tokens;
  }
  return Object.keys(total).length > 0 ? total : undefined;
}

export function totalTokens(usage: Usage | undefined): number | undefined {
  return sumKnown([usage?.input_tokens, usage?.output_tokens]);
}

/** The first thing that the user said. */
export function questionOf(trace: Trace): string {
  return trace.conversation.find((message) => message.role === 'user')?.content ?? '';
}
