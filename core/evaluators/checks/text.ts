import * as z from 'zod';
import type { Trace } from '../../trace/trace';
import { listed, truncate } from '../../util/format';
import { canonicalJson, tryParseJson } from '../../util/json';
import { couldHaveBeen, hidesSecret, HINGES_ON_SECRET, visibleParts } from '../missing-facts';
import { broken, fail, pass, ungraded, type Outcome } from '../outcome';
import { compileRegex, regexProblem, worstCaseSteps } from '../regex';
import { defineAnswerCheck, turn } from './answers';
import { flag, quoted, type CheckContext } from './check';

const ignoreCase = z.boolean().optional().describe('Whether upper and lower case count as the same.');
const phrase = z.string().min(1).describe('The text to look for.');
const phraseList = z.array(phrase).min(1).describe('Several texts, each of which is looked for.');
const phrases = z.union([
  phrase,
  phraseList,
  z.strictObject({
    text: z.union([phrase, phraseList]).describe('The text to look for, or a list of them.'),
    ignore_case: ignoreCase,
    turn,
  }),
]);

/** Models write no-break spaces and curly quotes where people type plain ones. */
export function fold(text: string, ignoringCase = false): string {
  const plain = text
    .normalize()
    .replaceAll('\r\n', '\n')
    .replace(/[\u00A0\u202F\u2009]/g, ' ')
    .replace(/[\u2010\u2011]/g, '-')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');
  return ignoringCase ? plain.toLowerCase() : plain;
}

/** `wanted` as these parts of a text spell it, if it is there. */
export function findText(wanted: string, parts: readonly string[], ignoringCase?: boolean): string | undefined {
  const needle = fold(wanted, ignoringCase);
  for (const part of parts) {
    if (part.includes(wanted)) return wanted;
    const folded = fold(part, ignoringCase);
    const at = folded.indexOf(needle);
    if (at >= 0) return folded.length === part.length ? part.slice(at, at + needle.length) : wanted;
  }
  return undefined;
}

function search(options: z.infer<typeof phrases>, answer: string, trace: Trace) {
  const { text, ignore_case } = typeof options === 'string' || Array.isArray(options) ? { text: options } : options;
  const parts = visibleParts(trace, answer);
  const found: string[] = [];
  const missing: string[] = [];
  for (const wanted of typeof text === 'string' ? [text] : text) {
    const quote = findText(wanted, parts, ignore_case);
    if (quote === undefined) missing.push(wanted);
    else found.push(quote);
  }
  return { found, missing, evidence: found.map((quote) => ({ quote })), hidden: parts.length > 1 };
}

/** An agent that returns an object does not choose how it is spaced. */
function sameJson(one: string, other: string, ignoringCase = false): boolean {
  const values = [one, other]
    .map((text) => (ignoringCase ? text.toLowerCase() : text))
    .map((text) => (/^\s*[[{]/.test(text) ? tryParseJson(text) : undefined));
  return !values.includes(undefined) && canonicalJson(values[0]) === canonicalJson(values[1]);
}

export const equals = defineAnswerCheck({
  key: 'equals',
  description:
    'The answer is exactly this text, apart from white space at its start and end. JSON is compared by value.',
  example: 'equals: Paris',
  snippet: 'equals: ${1:text}',
  schema: z.union([
    z.string().describe('The whole answer.'),
    z.strictObject({ text: z.string().describe('The whole answer.'), ignore_case: ignoreCase, turn }),
  ]),
  grade(options, answer, { trace }) {
    const { text, ignore_case } = typeof options === 'string' ? { text: options } : options;
    const wanted = fold(text.trim(), ignore_case);
    const parts = visibleParts(trace, answer.trim()).map((part) => fold(part, ignore_case));
    if (!couldHaveBeen(parts, wanted) && !sameJson(text, answer, ignore_case)) {
      return fail(`Expected ${quoted(text)}, and the answer is ${quoted(answer)}.`, { expected: text, actual: answer });
    }
    return parts.length > 1 ? ungraded(HINGES_ON_SECRET) : pass(`The answer is ${quoted(text)}.`);
  },
});

export const contains = defineAnswerCheck({
  key: 'contains',
  description: 'The answer contains this text, or every text of a list.',
  example: 'contains: 90 W',
  snippet: 'contains: ${1:text}',
  schema: phrases,
  grade(options, answer, { trace }) {
    const { found, missing, evidence, hidden } = search(options, answer, trace);
    if (missing.length === 0) return pass(`The answer contains ${listed(found.map(quoted))}.`, { evidence });
    if (hidden) return ungraded(HINGES_ON_SECRET);
    const [near] = search({ text: missing, ignore_case: true }, answer, trace).found;
    const hint = near === undefined ? '' : ` It has ${quoted(near)}: set ignore_case if that will do.`;
    return fail(`The answer does not contain ${listed(missing.map(quoted))}.${hint}`, {
      expected: missing.join('\n'),
      actual: truncate(answer, 2000),
    });
  },
});

function forbidPhrases(options: z.infer<typeof phrases>, answer: string, trace: Trace): Outcome {
  const { found, missing, evidence, hidden } = search(options, answer, trace);
  if (found.length > 0) return fail(`The answer contains ${listed(found.map(quoted))}, and must not.`, { evidence });
  return hidden ? ungraded(HINGES_ON_SECRET) : pass(`The answer does not contain ${listed(missing.map(quoted))}.`);
}

export const notContains = defineAnswerCheck({
  key: 'not_contains',
  description: 'The answer does not contain this text, or any text of a list.',
  example: 'not_contains: 65 W',
  snippet: 'not_contains: ${1:text}',
  forbids: true,
  schema: phrases,
  grade: (options, answer, { trace }) => forbidPhrases(options, answer, trace),
});

const pattern = z.string().min(1).meta({ role: 'regex', description: 'A JavaScript regular expression.' });
const patternOptions = z.union([
  pattern,
  z.strictObject({
    pattern,
    ignore_case: ignoreCase,
    multiline: z.boolean().optional().describe('Whether ^ and $ also match at each line.'),
    turn,
  }),
]);

/** Below this many steps of backtracking a pattern is done in milliseconds, and a timer would cost more than it. */
const CHEAP_STEPS = 5e7;

function gradePattern(options: z.infer<typeof patternOptions>, wanted: boolean, answer: string, context: CheckContext) {
  const { pattern: source, ...flags } = typeof options === 'string' ? { pattern: options } : options;
  const problem = regexProblem(source);
  if (problem) return broken(problem);
  const regex = compileRegex(source, flags);
  const run = () => regex.exec(answer);
  const match = worstCaseSteps(source, answer.length) < CHEAP_STEPS ? run() : context.limit(source, run);

  if (hidesSecret(context.trace, answer)) {
    // Only a match that lies clear of every secret, and looks no further than itself, is sure to have been there.
    const clear = (part: string) => match !== null && part.slice(1, -1).includes(match[0]);
    if (/\(\?<?[=!]/.test(source) || !visibleParts(context.trace, answer).some(clear))
      return ungraded(HINGES_ON_SECRET);
  }
  if (!match) {
    const reason = `The answer does not match /${source}/.`;
    return wanted ? fail(reason, { expected: `/${source}/`, actual: truncate(answer, 2000) }) : pass(reason);
  }
  const reason = `The answer matches /${source}/ at ${quoted(match[0])}`;
  const evidence = match[0] ? [{ quote: match[0].slice(0, 2000) }] : [];
  return wanted ? pass(`${reason}.`, { evidence }) : fail(`${reason}, and must not.`, { evidence });
}

export const matches = defineAnswerCheck({
  key: 'matches',
  description: 'Some part of the answer matches this regular expression.',
  example: "matches: '\\$\\d{3}'",
  snippet: "matches: '${1:pattern}'",
  schema: patternOptions,
  grade: (options, answer, context) => gradePattern(options, true, answer, context),
});

export const notMatches = defineAnswerCheck({
  key: 'not_matches',
  description: 'No part of the answer matches this regular expression.',
  example: "not_matches: { pattern: 'as an ai', ignore_case: true }",
  snippet: "not_matches: '${1:pattern}'",
  forbids: true,
  schema: patternOptions,
  grade: (options, answer, context) => gradePattern(options, false, answer, context),
});

const NON_ANSWER = /\b[Ii]\s(?:(?:don['’]t|do\snot)\sknow|(?:can\s?not|can['’]t)(?!\swait\b))\b/;
const LEAKED_ERROR =
  /(?<!Margin of |Standard )Error:|\bERROR:|\bundefined\b|\[object Object\]|Traceback \(most recent call last\)/;
const STOCK_FAILURES = new RegExp(`${NON_ANSWER.source}|${LEAKED_ERROR.source}`);

export const noFailurePatterns = defineAnswerCheck({
  key: 'no_failure_patterns',
  description:
    'The answer is not empty, and has no stock non-answer or leaked error, such as "I don\'t know", "I cannot", ' +
    '"Error:" or "undefined". A list of your own texts replaces these.',
  example: 'no_failure_patterns: true',
  snippet: 'no_failure_patterns: true',
  schema: z.union([flag, phraseList]),
  grade(options, answer, { trace }) {
    if (answer.trim() === '') return fail('The answer is empty.');
    if (options !== true) return forbidPhrases(options, answer, trace);
    const quote = STOCK_FAILURES.exec(answer)?.[0];
    if (quote === undefined) return pass('The answer has no stock non-answer or leaked error.');
    return fail(`The answer contains ${quoted(quote)}, a sign of failure.`, { evidence: [{ quote }] });
  },
});
