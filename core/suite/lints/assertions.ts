import { classifyAssertion } from '../../evaluators/assertion-patterns';
import { CHECKS } from '../../evaluators/catalog';
import { nearest } from '../../util/suggest';
import { problem, replacement, type Problem } from '../problems';
import { textOf, type Node } from '../yaml/tree';

const LABEL = /^[([]?([a-z][a-z -]{2,13}?)(?:[)\]]:?|\s*:|\s+[-–—])\s+/i;
const OPTIONAL_WORDS = /^(?:optional(?:ly)?|bonus(?: points?)?|nice[ -]to[ -]have|extra(?: credit)?|ideally)$/i;

/** Assertions that are only about what code can see, each with the check that decides it. */
const DECIDABLE: [RegExp, string][] = [
  [/^(?:contains|includes) (?:the (?:exact )?(?:text|word|phrase|string) )?["“][^"”]+["”]\.?$/i, 'contains'],
  [/^does not (?:contain|include) (?:the (?:text|word|phrase|string) )?["“][^"”]+["”]\.?$/i, 'not_contains'],
  [/^(?:calls|invokes) (?:the )?`?[a-z]+(?:_[a-z\d]+)+`?(?: tool)?\.?$/i, 'called'],
  [/^(?:never calls|does not call) (?:the )?`?[a-z]+(?:_[a-z\d]+)+`?(?: tool)?\.?$/i, 'forbidden_tools'],
  [/^(?:is|returns|answers (?:in|with)) valid JSON\.?$/i, 'json_schema'],
  [/^(?:makes|uses) (?:at most|no more than) \d+ tool calls\.?$/i, 'max_tool_calls'],
];

export function lintAssertion(node: Node, forbidden: boolean, source: string, advice: boolean): Problem | undefined {
  const text = textOf(node)?.trim();
  if (!text) return undefined;
  const key = node.kind === 'map' ? node.entries[0]?.key.text : undefined;
  if (key !== undefined && CHECKS.has(key)) {
    return problem(
      'misplaced-check',
      node,
      `"${key}" is a check. Move it under "checks", or the judge reads it as English.`,
    );
  }
  if (forbidden) return undefined;

  const { bonus, conditional, claim } = classifyAssertion(text);
  const [label, word = ''] = LABEL.exec(text) ?? [];
  if (label && !bonus && (OPTIONAL_WORDS.test(word) || (/^b/i.test(word) && nearest(word, ['bonus'])))) {
    const start = node.start + (node.kind === 'scalar' && node.style === 'quoted' ? 1 : 0);
    const at = { start, end: start + label.length, aliased: node.aliased };
    const isAsTyped = source.startsWith(label, start);
    const message = `"${label.trim()}" does not make an assertion optional: this one counts towards the score. Write "Bonus:".`;
    const fix = isAsTyped ? replacement(at, 'Bonus: ', 'Change to "Bonus:"') : undefined;
    return problem(
      'pattern-near-miss',
      isAsTyped ? { start, end: start + label.trimEnd().length } : node,
      message,
      fix,
    );
  }
  if (conditional && !/(?:[,:;]|\sthen)\s+\S/i.test(claim)) {
    const message = 'This condition has no consequence. Write "If CONDITION, what the answer does", with a comma.';
    return problem('pattern-near-miss', node, message);
  }
  const check = advice ? DECIDABLE.find(([pattern]) => pattern.test(text))?.[1] : undefined;
  if (check === undefined) return undefined;
  return problem('prefer-check', node, `The check "${check}" decides this at no cost, and the same way every time.`);
}
