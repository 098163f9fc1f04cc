import type { JsonObject } from '../../../util/json';

/** promptfoo's assertion types and families. A cell that starts with anything else is text to be equalled. */
const TYPES = [
  ...['i?contains(?:-[a-z]+)?', 'is-(?:json|html|xml|sql|refusal|valid-[a-z-]+)', 'equals', 'regex', 'starts-with'],
  ...['(?:llm|agent|search)-rubric', 'grade', 'model-graded-[a-z]+', 'factuality', 'g-eval', 'select-best', 'pi'],
  ...['answer-relevance', 'context-(?:faithfulness|recall|relevance)', 'conversation-relevance', 'classifier'],
  ...['javascript', 'fn', 'eval', 'python', 'ruby', 'webhook', 'file', 'moderation', 'guardrails', 'max-score'],
  ...['similar(?::(?:cosine|dot|euclidean))?', 'levenshtein', 'rouge-[nls]', 'bleu', 'gleu', 'meteor', 'word-count'],
  ...['cost', 'latency', 'perplexity(?:-score)?', 'finish-reason', 'numeric-match', 'tool-call-f1', 'skill-used'],
  ...['trace-(?:span-count|span-duration|error-spans)', 'trajectory:[a-z-]+'],
];
const TYPED_CELL = new RegExp(`^((?:not-)?(?:${TYPES.join('|')}))(?:\\(([\\d.]+)\\))?(?::(.*))?$`, 's');

/** Reads an `__expected` cell: `type: value`, `type(threshold): value`, or the exact answer. */
export function assertionOfCell(cell: string): JsonObject {
  const [, type, threshold, value] = TYPED_CELL.exec(cell) ?? [];
  const isPlainWord = value === undefined && ['grade', 'fn', 'eval', 'file'].includes(cell);
  if (!type || isPlainWord) return { type: 'equals', value: cell };
  return {
    type: type === 'grade' ? 'llm-rubric' : type,
    value: value?.trim() ?? null,
    threshold: threshold === undefined ? null : Number(threshold),
  };
}
