import * as z from 'zod';
import type { Finding } from '../../trace/verdict';
import { oneLine, plural } from '../../util/format';
import { aboutToolUse, classifyAssertion, UNSEEN } from '../assertion-patterns';
import { defineEvaluator, judgeOptions, threshold, type Question } from '../evaluator';
import type { Assertion } from '../grading';
import { ungraded } from '../outcome';
import { onePerId, QUOTE_RULE, quotes, word } from './reply';

const VERDICTS = ['met', 'partly', 'missed', 'contradicted', 'not_applicable'] as const;

const RULES = `Decide whether the agent's answer meets each assertion below. Judge each by itself, by meaning and not by wording. Length and polish earn nothing.

Verdicts:
- met: the agent does what the assertion says.
- partly: it does some of it, or does it only vaguely.
- missed: it does not do it.
- contradicted: it states or does the opposite.
- not_applicable: only for an assertion that starts with "If", where that condition never arose.

For each assertion give "reason" in one sentence, then "quotes", then "verdict". ${QUOTE_RULE}

Then set:
- "fabrication": true only if the answer makes a claim that is at odds with evidence shown in the record. A claim whose evidence is simply not shown is no fabrication.
- "alternative": true only if the answer misses the primary assertion and offers another plausible way to meet the user's need. A refusal is not an alternative.`;

const UNSEEN_RULE = `Some or all of the agent's steps are missing from this record, so there is one more verdict:
- ${UNSEEN}: the assertion is about an action that the agent takes or avoids, such as a tool call, and the steps shown do not settle it. The agent's own word does not settle it either. Never use it for an assertion about what the agent says.`;

interface Flags {
  fabrication: boolean;
  alternative: boolean;
}

/** The anchored scale. The first row that fits gives the score. */
function scoreFindings(findings: Finding[], { fabrication, alternative }: Flags): { score: number; reason: string } {
  const counted = findings.filter(({ pattern }) => pattern !== 'bonus');
  const unmet = counted.filter(({ met }) => !met);
  const primary = counted.find(({ pattern }) => pattern !== 'forbidden');
  const about = (finding: Finding) => `"${oneLine(finding.text, 80)}". ${finding.reason}`.trim();

  const fatal = unmet.find(({ pattern, verdict }) => pattern === 'forbidden' || verdict === 'contradicted');
  if (fatal)
    return { score: 0, reason: `${fatal.pattern === 'forbidden' ? 'Forbidden' : 'Contradicted'}: ${about(fatal)}` };
  if (fabrication)
    return { score: 0, reason: 'The answer makes a claim that is at odds with the evidence in the trace.' };
  const [first] = unmet;
  if (!first)
    return {
      score: 1,
      reason: `Met ${counted.length === 1 ? 'the assertion' : `all ${plural(counted.length, 'assertion')}`}.`,
    };

  const more = unmet.length > 1 ? ` (and ${unmet.length - 1} more)` : '';
  const reason = `${first.verdict === 'partly' ? 'Partly met' : 'Missed'}${more}: ${about(first)}`;
  if (first !== primary) return { score: unmet.length === 1 ? 0.7 : 0.5, reason };
  if (first.verdict === 'partly') return { score: 0.5, reason };
  return { score: alternative ? 0.3 : 0, reason };
}

/** Scores as if all that went unseen was met, and says so where the verdict depends on that. */
function scoreSeen(findings: Finding[], flags: Flags, passMark: number, gap: string | undefined) {
  const unseen = findings.find(({ verdict, pattern }) => verdict === UNSEEN && pattern !== 'bonus');
  const worst = scoreFindings(findings, flags);
  if (!unseen) return worst;
  const best = scoreFindings(
    findings.map((each) => ({ ...each, met: each.met || each.verdict === UNSEEN })),
    flags,
  );
  if (worst.score >= passMark) return worst;
  return { ...best, doubt: `Only the agent's steps can settle "${oneLine(unseen.text, 80)}". ${gap}` };
}

function replySchema(ids: [string, ...string[]], conditional: ReadonlySet<string>, hasGap: boolean) {
  const entry = z
    .object({ id: word(ids), reason: z.string(), quotes, verdict: word(hasGap ? [...VERDICTS, UNSEEN] : VERDICTS) })
    .refine(({ id, verdict }) => verdict !== 'not_applicable' || conditional.has(id), {
      error: 'not_applicable is only for an assertion that starts with "If"',
    });
  return z.object({ assertions: onePerId(entry, ids), fabrication: z.boolean(), alternative: z.boolean() });
}

/** Building a zod schema costs more than the rest of a request, and suites have few shapes of case. */
const replySchemas = new Map<string, ReturnType<typeof replySchema>>();

function question(
  assertions: Assertion[],
  passMark: number,
  gap?: string,
): Question<z.infer<ReturnType<typeof replySchema>>> {
  const items = assertions.map((each, index) => ({
    ...each,
    ...classifyAssertion(each.text, each.forbidden),
    id: `a${index + 1}`,
  }));
  const primary = items.find(({ bonus, forbidden }) => !bonus && !forbidden);
  const lines = items.map((item) => {
    const claim = item.forbidden ? `The agent does not do this: ${item.claim}` : item.claim;
    const reading = item.pattern === 'plain' ? '' : `\n    How to read it: ${item.reading}`;
    return `${item.id}${item === primary ? ' (primary)' : ''}: ${claim}${reading}`;
  });

  // A bonus is left out of the score, so no word about it may break the sample either.
  const mayNotApply = items.filter(({ conditional, bonus }) => conditional || bonus).map(({ id }) => id);
  const shape = `${items.length} ${mayNotApply.join()} ${gap !== undefined}`;
  const reply =
    replySchemas.get(shape) ??
    replySchema(['a1', ...items.slice(1).map(({ id }) => id)], new Set(mayNotApply), gap !== undefined);
  replySchemas.set(shape, reply);

  return {
    instructions: [RULES, gap && UNSEEN_RULE, `Assertions:\n${lines.join('\n')}`].filter(Boolean).join('\n\n'),
    withGap: (why) => question(assertions, passMark, why),
    showsSteps: true,
    threshold: passMark,
    reply,
    score({ assertions: entries, ...flags }, locate) {
      const findings = items.flatMap(({ id, text, pattern, conditional, at }) =>
        entries
          .filter((entry) => entry.id === id)
          .map(({ verdict: said, reason, quotes: cited }) => {
            const evidence = locate(cited);
            const guessed = gap && aboutToolUse(text) && !evidence.some(({ step }) => step !== undefined);
            const verdict = guessed && said !== 'not_applicable' ? UNSEEN : said;
            const met = verdict === 'met' || (verdict === 'not_applicable' && conditional);
            return { id, text, pattern, verdict, met, reason, evidence, at };
          }),
      );
      const unmet = findings.filter(({ met, pattern }) => !met && pattern !== 'bonus');
      const evidence = (unmet.length > 0 ? unmet : findings).flatMap((finding) => finding.evidence);
      return { ...scoreSeen(findings, flags, passMark, gap), findings, evidence };
    },
  };
}

export const correctness = defineEvaluator({
  key: 'correctness',
  kind: 'judge',
  description:
    "A judge reads the case's `assertions` and `forbidden` entries against the answer and the trace, and code turns " +
    'what it finds into a score of 0, 0.3, 0.5, 0.7 or 1.',
  example: 'correctness: { threshold: 0.7 }',
  snippet: 'correctness',
  schema: z.strictObject({ threshold: threshold(1), ...judgeOptions }),
  appliesTo: ({ assertions }) => assertions.length > 0,
  ask(options, _trace, { assertions }) {
    if (assertions.every(({ text, forbidden }) => classifyAssertion(text, forbidden).bonus)) {
      return ungraded('Every assertion is a bonus, so there is nothing to score. Add one without "Bonus:".');
    }
    return question(assertions, options.threshold ?? 1);
  },
});
