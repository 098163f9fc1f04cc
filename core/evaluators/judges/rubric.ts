import * as z from 'zod';
import { sum } from '../../util/collections';
import { aboutToolUse } from '../assertion-patterns';
import { defineEvaluator, judgeOptions, threshold, type Question } from '../evaluator';
import { ungraded } from '../outcome';
import { mark, onePerId, QUOTE_RULE, quotes, word } from './reply';

const USUAL_THRESHOLD = 3.5;

const RULES = `Mark the agent's work against each criterion below, each by itself. Length earns nothing. Where a criterion describes its own marks, follow it. Otherwise:
5: Fully met.
4: Met, with a minor lapse.
3: About half met.
2: Mostly not met.
1: Not met at all.

For each criterion give "reason" in one sentence, then "quotes", then "score". ${QUOTE_RULE}`;

function replySchema(count: number) {
  const ids: [string, ...string[]] = ['c1', ...Array.from({ length: count - 1 }, (_, index) => `c${index + 2}`)];
  return z.object({ criteria: onePerId(z.object({ id: word(ids), reason: z.string(), quotes, score: mark }), ids) });
}

export const rubric = defineEvaluator({
  key: 'rubric',
  kind: 'judge',
  description: 'A judge marks each of your own criteria from 1 to 5. The score is their mean.',
  example: 'rubric: { criteria: { tone: Is warm without being chatty, next_step: Says what to do next } }',
  snippet: 'rubric: { criteria: { ${1:name}: ${2:What a good answer does} } }',
  schema: z.strictObject({
    criteria: z
      .record(z.string(), z.string().min(1).describe('What a good answer does.'))
      .refine((criteria) => Object.keys(criteria).length > 0, 'Give at least one criterion.')
      .describe('Each criterion by name, with what a good answer does.'),
    name: z.string().min(1).optional().describe('What the verdict is called, where there are several rubrics.'),
    threshold: threshold(USUAL_THRESHOLD, 1, 5),
    ...judgeOptions,
  }),
  ask(options) {
    const criteria = Object.entries(options.criteria).map(([name, text], index) => ({
      name,
      text,
      id: `c${index + 1}`,
    }));
    const passMark = options.threshold ?? USUAL_THRESHOLD;
    const onSteps = criteria.find(({ text }) => aboutToolUse(text));
    return {
      instructions: `${RULES}\n\nCriteria:\n${criteria.map(({ id, name, text }) => `${id} (${name}): ${text}`).join('\n')}`,
      showsSteps: true,
      withGap: onSteps && ((gap) => ungraded(`Only the agent's steps can settle "${onSteps.name}". ${gap}`)),
      threshold: passMark,
      reply: replySchema(criteria.length),
      score(reply, locate) {
        const findings = criteria.flatMap(({ id, name, text }) =>
          reply.criteria
            .filter((entry) => entry.id === id)
            .map(({ score, reason, quotes: cited }) => ({
              id: name,
              text,
              pattern: 'criterion' as const,
              verdict: String(score),
              met: score >= passMark,
              reason,
              evidence: locate(cited),
            })),
        );
        const score = sum(reply.criteria.map((entry) => entry.score)) / criteria.length;
        const marks = findings.map(({ id, verdict }) => `${id} ${verdict}`).join(', ');
        const lowest = findings.reduce((low, each) => (each.verdict < low.verdict ? each : low));
        const reason = `A mean of ${Number(score.toFixed(2))} out of 5 (${marks}).${lowest.met ? '' : ` ${lowest.reason}`}`;
        return { score, reason, findings, evidence: lowest.evidence };
      },
    } satisfies Question<z.infer<ReturnType<typeof replySchema>>>;
  },
});
