import * as z from 'zod';
import { toolCalls } from '../trace/queries';
import type { Trace } from '../trace/trace';
import { sum } from '../util/collections';
import { toolName } from './checks/call-matching';
import { defineEvaluator, gate, threshold } from './evaluator';
import type { Grading } from './grading';
import { measureCost, measureSteps, type Measure } from './measures';
import { unseenSteps } from './missing-facts';
import { scored, ungraded } from './outcome';

const USUAL_THRESHOLD = 0.7;

const weight = (usual: number) => z.number().min(0).optional().describe(`The default is ${usual}. 0 leaves it out.`);

interface Part {
  score: number;
  gap?: string;
}

/** The evaluator's own list, else what every `allowed_tools` check allows, else the declared tools. */
function allowedBy(own: string[] | undefined, { checks, tools }: Grading): string[][] {
  if (own) return [own];
  const lists = checks.filter(({ key }) => key === 'allowed_tools').map(({ options }) => options as string[]);
  return lists.length > 0 || Object.keys(tools).length === 0 ? lists : [Object.keys(tools)];
}

function toolPrecision(trace: Trace, lists: string[][]): Part {
  const calls = toolCalls(trace);
  if (calls.length === 0) return { score: 1, gap: unseenSteps(trace) };
  const allowed = calls.filter(({ name }) => lists.every((list) => list.includes(name)));
  const noList = lists.length === 0 ? 'No tools are listed as allowed. Add an allowed_tools check.' : undefined;
  return { score: allowed.length / calls.length, gap: unseenSteps(trace) ?? noList };
}

function against(baseline: number, { amount, gap }: Measure): Part {
  return { score: Math.min(1, baseline / amount), gap };
}

export const composite = defineEvaluator({
  key: 'composite',
  kind: 'code',
  description:
    'One score for efficiency, with no judge: 0.4 × the share of calls to allowed tools, plus 0.3 × min(1, 5 / steps), ' +
    'plus 0.3 × min(1, $0.05 / cost).',
  example: 'composite: { baseline_steps: 6, weights: { cost: 0 } }',
  snippet: 'composite',
  schema: z.strictObject({
    threshold: threshold(USUAL_THRESHOLD),
    weights: z
      .strictObject({ tool_precision: weight(0.4), step_efficiency: weight(0.3), cost: weight(0.3) })
      .refine(
        (weights) => Object.values(weights).filter((each) => each === 0).length < 3,
        'One weight must be above 0.',
      )
      .optional()
      .describe('How much each part counts. They are scaled to add up to 1.'),
    baseline_steps: z.number().positive().optional().describe('The most steps that earn full marks. The default is 5.'),
    baseline_cost_usd: z
      .number()
      .positive()
      .optional()
      .describe('The highest cost that earns full marks. The default is 0.05.'),
    allowed_tools: z
      .array(toolName)
      .optional()
      .describe('The tools that count as precise. The default is those of the allowed_tools checks, or else `tools`.'),
    gate,
  }),
  grade({ weights = {}, ...options }, trace, grading) {
    const parts = [
      {
        name: 'tool precision',
        weight: weights.tool_precision ?? 0.4,
        ...toolPrecision(trace, allowedBy(options.allowed_tools, grading)),
      },
      {
        name: 'step efficiency',
        weight: weights.step_efficiency ?? 0.3,
        ...against(options.baseline_steps ?? 5, measureSteps(trace)),
      },
      {
        name: 'cost',
        weight: weights.cost ?? 0.3,
        ...against(options.baseline_cost_usd ?? 0.05, measureCost(trace, grading.prices)),
      },
    ].filter((part) => part.weight > 0);

    const unknown = parts.find(({ gap }) => gap);
    if (unknown) return ungraded(`${unknown.gap} To score without ${unknown.name}, set its weight to 0.`);
    const score = sum(parts.map((part) => part.score * part.weight)) / sum(parts.map((part) => part.weight));
    const detail = parts.map((part) => `${part.name} ${Number(part.score.toFixed(2))}`).join(', ');
    return scored(score, options.threshold ?? USUAL_THRESHOLD, `Scored ${Number(score.toFixed(3))}: ${detail}.`);
  },
});
