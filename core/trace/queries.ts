import { groupBy, sumKnown } from '../util/collections';
import { asText, canonicalJson } from '../util/json';
import { readsAsError } from './read/error-text';
import type { Step, Trace, Usage } from './trace';
import { exchangesIn } from './turns';

export const RETRY_STORM_CALLS = 3;

export function toolCalls(trace: Pick<Trace, 'steps'>): Step[] {
  return trace.steps.filter((step) => step.kind === 'tool');
}

/** The steps that budgets and scores count: model calls, tool calls and retrievals, never plumbing. */
export function countedSteps(trace: Trace): Step[] {
  return trace.steps.filter(({ kind }) => kind === 'llm' || kind === 'tool' || kind === 'retrieval');
}

/** Each set of calls to one tool with the same arguments that has at least `limit` members. A new question is no retry. */
export function retryStorms(trace: Trace, limit = RETRY_STORM_CALLS): Step[][] {
  const calls = toolCalls(trace);
  if (calls.length < limit) return [];
  const exchangeOf = exchangesIn(trace);
  const identical = groupBy(calls, (step) => canonicalJson([step.name, step.input, exchangeOf(step)]));
  return [...identical.values()].filter((same) => same.length >= limit);
}

export function hasFailed(step: Step): boolean {
  return step.status === 'error' || readsAsError(step.output);
}

/** What a failed step said. */
export function failureOf(step: Step): string {
  return step.error ?? asText(step.output);
}

export function addUsage(parts: readonly (Usage | undefined)[]): Usage | undefined {
  if (parts.every((part) => !part)) return undefined;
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
