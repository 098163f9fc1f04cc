import { addUsage, countedSteps, toolCalls, totalTokens } from '../trace/queries';
import type { Step, Trace } from '../trace/trace';
import { sumKnown } from '../util/collections';
import { costOf } from './cost';
import type { Grading } from './grading';
import { nameStep, unseenSteps } from './missing-facts';

/** What a trace shows of a quantity. With a `gap`, which says why, the true amount may be higher. */
export interface Measure {
  amount: number;
  gap?: string;
  /** The steps that were counted, where the amount is a count. */
  steps?: Step[];
}

export function measureSteps(trace: Trace): Measure {
  const steps = countedSteps(trace);
  return { amount: steps.length, steps, gap: unseenSteps(trace, 'model_calls', 'retrievals') };
}

export function measureToolCalls(trace: Trace): Measure {
  const steps = toolCalls(trace);
  return { amount: steps.length, steps, gap: unseenSteps(trace) };
}

export function measureLatency({ latency_ms }: Trace): Measure {
  return latency_ms === undefined ? { amount: 0, gap: 'The trace has no times.' } : { amount: latency_ms };
}

/** A total that the agent reported stands by itself. One that was added up from steps is only as whole as they are. */
function gapInSum(trace: Trace, what: string, amountOf: (step: Step) => number | undefined): string | undefined {
  const silent = trace.steps.find((step) => step.kind === 'llm' && amountOf(step) === undefined);
  return unseenSteps(trace) ?? (silent && `The ${what} of ${nameStep(silent)} went unrecorded.`);
}

export function measureTokens(trace: Trace): Measure {
  const ofSteps = totalTokens(addUsage(trace.steps.map((step) => step.usage)));
  const amount = totalTokens(trace.usage) ?? ofSteps ?? 0;
  if (trace.usage?.input_tokens === undefined || trace.usage.output_tokens === undefined) {
    const advice = 'Have the agent return `usage` with `input_tokens` and `output_tokens`.';
    return { amount, gap: `The trace does not count all its tokens. ${advice}` };
  }
  const summed = ofSteps === amount;
  if (summed) return { amount, gap: gapInSum(trace, 'tokens', (step) => totalTokens(step.usage)) };
  return { amount, gap: trace.coverage === 'partial' ? unseenSteps(trace) : undefined };
}

export function measureCost(trace: Trace, prices: Grading['prices']): Measure {
  const amount = costOf(trace, prices);
  const ofSteps = sumKnown(trace.steps.map((step) => step.cost_usd));
  if (amount === undefined) {
    return {
      amount: ofSteps ?? 0,
      gap: 'The cost is unknown. Have the agent return `cost_usd`, or list its models under `prices`.',
    };
  }
  if (trace.cost_usd === undefined) return { amount, gap: measureTokens(trace).gap };
  const summed = ofSteps === amount;
  if (summed) return { amount, gap: gapInSum(trace, 'cost', (step) => step.cost_usd) };
  return { amount, gap: trace.coverage === 'partial' ? unseenSteps(trace) : undefined };
}
