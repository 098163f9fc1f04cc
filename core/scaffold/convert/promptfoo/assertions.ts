import { parse } from 'csv-parse/sync';
import { CHECKS } from '../../../evaluators/catalog';
import { fold } from '../../../evaluators/checks/text';
import { schemaProblem } from '../../../evaluators/json-schema';
import { regexProblem } from '../../../evaluators/regex';
import { escapeRegExp } from '../../../util/format';
import { asText, isObject, tryParseJson, type Json, type JsonObject } from '../../../util/json';
import { NotConvertible, type Outputs } from '../incoming';
import { TRAJECTORY_ASSERTIONS } from './trajectory';

/** Turns an assertion's value, with its variables filled in, into outputs that mean the same. */
export type Converter = (value: Json, assertion: JsonObject) => Outputs;

function textOf(value: Json): string {
  if (typeof value === 'object' || value === '') throw new NotConvertible('its value is not text');
  return String(value);
}

function textsOf(value: Json): string[] {
  const items =
    typeof value === 'string'
      ? parse(value, { trim: true, relax_quotes: true, skip_records_with_error: true }).flat()
      : value;
  if (!Array.isArray(items) || items.length === 0) throw new NotConvertible('its value is not a list');
  return items.map(textOf);
}

const checks = (...list: JsonObject[]): Outputs => ({ checks: list });

/** Text checks take typographic variants for their plain forms, so a text that spells one out needs a pattern. */
const isPlain = (text: string) => text === fold(text);

function patternOf(pattern: string, ignoringCase = false): Json {
  const problem = regexProblem(pattern);
  if (problem) throw new NotConvertible(problem);
  return ignoringCase ? { pattern, ignore_case: true } : pattern;
}

/** The `contains` family, which promptfoo spells with an "i" in front to ignore case. */
function containing(i: '' | 'i'): Record<string, Converter> {
  const pattern = (source: string) => patternOf(source, i === 'i');
  const check = (not: '' | 'not_') => (text: string) =>
    isPlain(text)
      ? { [`${not}contains`]: i ? { text, ignore_case: true } : text }
      : { [`${not}matches`]: pattern(escapeRegExp(text)) };
  const everywhere = (text: string) => `(?=[\\s\\S]*${escapeRegExp(text)})`;
  return {
    [`${i}contains`]: (value) => checks(check('')(textOf(value))),
    [`not-${i}contains`]: (value) => checks(check('not_')(textOf(value))),
    [`${i}contains-all`]: (value) => checks(...textsOf(value).map(check(''))),
    [`not-${i}contains-any`]: (value) => checks(...textsOf(value).map(check('not_'))),
    [`${i}contains-any`]: (value) => checks({ matches: pattern(textsOf(value).map(escapeRegExp).join('|')) }),
    [`not-${i}contains-all`]: (value) =>
      checks({ not_matches: pattern(`^${textsOf(value).map(everywhere).join('')}`) }),
  };
}

/** `json_schema` looks inside a code fence, and promptfoo does not. */
function bareJson(value: Json): Outputs {
  const schema = typeof value === 'string' && value ? tryParseJson(value) : value || {};
  const problem = schemaProblem(schema ?? null);
  if (problem) throw new NotConvertible(problem);
  return checks({ json_schema: schema ?? null }, { not_matches: '^\\s*```' });
}

function equalling(value: Json): Outputs {
  if (typeof value === 'object' && value) return bareJson({ const: value });
  const text = textOf(value);
  return checks(isPlain(text) && text === text.trim() ? { equals: text } : { matches: `^${escapeRegExp(text)}$` });
}

function sentenceOf(value: Json, { threshold, rubricPrompt }: JsonObject): string {
  if (typeof threshold === 'number') throw new NotConvertible("its threshold is on promptfoo's own score");
  if (rubricPrompt) throw new NotConvertible('it has a grading prompt of its own');
  const sentence = textOf(value).trim();
  if (/^bonus\s*:/i.test(sentence)) throw new NotConvertible('here "Bonus:" would make it optional');
  return sentence;
}

function limitOf({ threshold }: JsonObject): number {
  if (typeof threshold !== 'number') throw new NotConvertible('it has no threshold');
  return threshold;
}

const rubric: Converter = (value, assertion) => ({ assertions: [sentenceOf(value, assertion)] });
const factuality: Converter = (value, assertion) => ({
  forbidden: [`Disagrees on the facts with this reference: ${sentenceOf(value, assertion)}`],
});

const CONVERTERS = new Map<string, Converter>(
  Object.entries<Converter>({
    ...containing(''),
    ...containing('i'),
    ...TRAJECTORY_ASSERTIONS,
    equals: equalling,
    'not-equals': (value) => checks({ not_matches: `^${escapeRegExp(textOf(value))}$` }),
    'starts-with': (value) => checks({ matches: `^${escapeRegExp(textOf(value))}` }),
    'not-starts-with': (value) => checks({ not_matches: `^${escapeRegExp(textOf(value))}` }),
    regex: (value) => checks({ matches: patternOf(textOf(value)) }),
    'not-regex': (value) => checks({ not_matches: patternOf(textOf(value)) }),
    'is-json': bareJson,
    latency: (_, assertion) => checks({ max_latency_ms: limitOf(assertion) }),
    cost: (_, assertion) => checks({ max_cost_usd: limitOf(assertion) }),
    'llm-rubric': rubric,
    'not-llm-rubric': (value, assertion) => ({ forbidden: [sentenceOf(value, assertion)] }),
    'model-graded-closedqa': rubric,
    factuality,
    'model-graded-factuality': factuality,
    'trajectory:goal-success': (value, assertion) => ({
      assertions: [`Achieves this goal: ${sentenceOf(isObject(value) ? (value.goal ?? null) : value, assertion)}`],
    }),
  }),
);

const CODE = /^(not-)?(javascript|python|ruby|webhook|fn|eval|file)$/;

export function convertAssertion(assertion: JsonObject & { type: string }, readValue: () => Json): Outputs {
  const converter = CONVERTERS.get(assertion.type);
  if (CODE.test(assertion.type)) throw new NotConvertible('it is code; a custom evaluator can do the same');
  if (!converter) throw new NotConvertible('no check means the same');
  if (assertion.normalizeUnicode) throw new NotConvertible('no check has normalizeUnicode');
  const outputs = converter(readValue(), assertion);
  for (const [key, options] of outputs.checks?.flatMap((check) => Object.entries(check)) ?? []) {
    const issue = CHECKS.get(key)?.schema.safeParse(options).error?.issues[0];
    if (issue) throw new NotConvertible(`${key} does not take ${asText(options)}. ${issue.message}`);
  }
  return outputs;
}
