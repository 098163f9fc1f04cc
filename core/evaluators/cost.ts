import type { Trace, Usage } from '../trace/trace';
import { sum } from '../util/collections';
import type { Price } from './grading';

type Prices = Record<string, Price>;

/** Endpoints answer with a dated snapshot, such as `gpt-4o-2024-08-06`, of the name that was asked for. */
function priceOf(model: string, prices: Prices): Price | undefined {
  const names = [model, model.replace(/-(?:\d{4}-\d\d-\d\d|\d{8})$/, '')];
  const name = names.find((each) => Object.hasOwn(prices, each));
  return name === undefined ? undefined : prices[name];
}

export function costOfUsage(usage: Usage | undefined, model: string | undefined, prices: Prices): number | undefined {
  const price = model === undefined ? undefined : priceOf(model, prices);
  if (!price || usage?.input_tokens === undefined || usage.output_tokens === undefined) return undefined;
  const cached = Math.min(usage.cached_tokens ?? 0, usage.input_tokens);
  const input = (usage.input_tokens - cached) * price.input + cached * (price.cached_input ?? price.input);
  return (input + usage.output_tokens * price.output) / 1e6;
}

/** What the agent spent: its own figure, else its tokens at the user's prices. Unknown unless every call has a price. */
export function costOf(trace: Trace, prices: Prices): number | undefined {
  if (trace.cost_usd !== undefined) return trace.cost_usd;
  const paid = trace.steps.filter((step) => step.kind === 'llm' || step.usage !== undefined);
  const modelOf = (step: (typeof paid)[number]) => step.model ?? trace.model ?? step.name;
  if (paid.some((step) => step.usage !== undefined)) {
    const costs = paid.map((step) => step.cost_usd ?? costOfUsage(step.usage, modelOf(step), prices));
    return costs.every((cost) => cost !== undefined) ? sum(costs) : undefined;
  }
  const [model = trace.model, ...others] = new Set(paid.map(modelOf));
  return others.length === 0 ? costOfUsage(trace.usage, model, prices) : undefined;
}
