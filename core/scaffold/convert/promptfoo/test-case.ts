import { objectOf } from '../../../trace/read/values';
import { oneLine } from '../../../util/format';
import { asText, isObject, type Json, type JsonObject } from '../../../util/json';
import { isQueryColumn } from '../dataset';
import { attempt, NotConvertible, slugOf, type IncomingCase, type Outputs } from '../incoming';
import { convertAssertion } from './assertions';
import { isFileReference, readDataFiles, readTexts } from './files';
import { fill, fillAll } from './template';

const MAX_COMBINATIONS = 1000;

/** What a test takes from the config around it. */
export interface Source {
  folder: string;
  prompt?: string;
  defaults: JsonObject;
  /** What the config lost that every test relied on. */
  lost: string[];
  resolve: (value: Json | undefined) => Json | undefined;
}

export function asList(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

function varsOf(test: JsonObject, { folder, resolve }: Source): JsonObject {
  const parts = asList(resolve(test.vars)).flatMap((part) =>
    typeof part === 'string' ? readDataFiles(part, folder) : [part],
  );
  const entries = parts.flatMap((part) => Object.entries(objectOf(part)));
  return Object.fromEntries(entries.map(([name, value]) => [name, resolve(value) ?? null]));
}

/** promptfoo runs a test once for each text of a list, and for each file that a wildcard finds. */
function combinationsOf(vars: JsonObject, expand: boolean, folder: string): JsonObject[] {
  let combinations: JsonObject[] = [{}];
  for (const [name, value] of Object.entries(vars)) {
    const listed = expand && Array.isArray(value) && typeof value[0] === 'string' ? value : [value];
    const values = listed.flatMap((each) => (isFileReference(each) ? readTexts(each, folder) : [each]));
    if (combinations.length * values.length > MAX_COMBINATIONS) {
      throw new NotConvertible(`its lists make over ${MAX_COMBINATIONS} combinations`);
    }
    combinations = combinations.flatMap((earlier) => values.map((each) => ({ ...earlier, [name]: each })));
  }
  return combinations;
}

/** A check reads the answer itself, and fails its case alone. */
function requireStandsAlone(assertion: JsonObject, test: JsonObject, options: JsonObject): void {
  if (assertion.transform || options.transform || options.postprocess) {
    throw new NotConvertible('it reads the output of a transform');
  }
  if (assertion.weight === 0) throw new NotConvertible('with weight 0 it never fails a test');
  if (test.assertScoringFunction) throw new NotConvertible('a scoring function decides the test');
  if (typeof test.threshold === 'number' && test.threshold !== 1) {
    throw new NotConvertible(`the test passes at a weighted score of ${test.threshold}, so it need not hold`);
  }
}

function inputsOf(vars: JsonObject, options: JsonObject, prompt: string | undefined, lost: string[]): JsonObject {
  const { turns, query, ...others } = vars;
  if (turns !== undefined) throw new NotConvertible('a variable is named "turns", which means a conversation here');
  const [rendered] = attempt(
    () =>
      prompt === undefined ? [] : [fill(asText(options.prefix ?? '') + prompt + asText(options.suffix ?? ''), vars)],
    (reason) => lost.push(`the prompt: ${reason}`),
  );
  if (prompt === undefined && (options.prefix || options.suffix)) lost.push('the prefix and suffix of its prompt');
  if (rendered !== undefined) return { query: rendered, ...others };
  const names = Object.keys(vars);
  if (names.length === 0) throw new NotConvertible('it has neither variables nor a prompt to ask');
  const [question, ...rivals] = names.length === 1 ? names : names.filter((name) => isQueryColumn(name));
  const asked = query ?? (question !== undefined && rivals.length === 0 ? vars[question] : undefined);
  return asked === undefined ? others : { query: asText(asked), ...others };
}

/** One test with one value for each variable. */
interface Setting {
  test: JsonObject;
  options: JsonObject;
  vars: JsonObject;
  resolve: Source['resolve'];
  lost: string[];
}

function outputsOf(entry: Json, setting: Setting, inSet = false): Outputs[] {
  const { test, options, vars, resolve, lost } = setting;
  let label = oneLine(asText(entry), 80);
  const convert = () => {
    const assertion = resolve(entry);
    if (!isObject(assertion) || typeof assertion.type !== 'string') throw new NotConvertible('it has no type');
    const { type, threshold } = assertion;
    const value = resolve(assertion.value) ?? null;
    label = oneLine(`${type} ${asText(value ?? '')}`, 80);
    requireStandsAlone(assertion, test, options);
    if (type === 'assert-set' && !inSet) {
      if (typeof threshold === 'number' && threshold !== 1) throw new NotConvertible('only a share of it must hold');
      return asList(assertion.assert).flatMap((member) => outputsOf(member, setting, true));
    }
    const readValue = () => {
      if (asList(value).some(isFileReference)) throw new NotConvertible('its value is in a file');
      return fillAll(value, vars);
    };
    return [convertAssertion({ rubricPrompt: options.rubricPrompt ?? null, ...assertion, type }, readValue)];
  };
  return attempt(convert, (reason) => lost.push(`${label}: ${reason}`));
}

function merged(...layers: (Json | undefined)[]): JsonObject {
  const entries = layers.flatMap((layer) => Object.entries(objectOf(layer)));
  return Object.fromEntries(entries.filter(([, value]) => value !== null));
}

function tagsOf(metadata: JsonObject): string[] {
  return Object.entries(metadata).flatMap(([key, values]) =>
    asList(values)
      .filter((value) => !isObject(value))
      .flatMap((value) => slugOf(`${key === 'tags' ? '' : key} ${asText(value)}`) || []),
  );
}

/** A variable may name another, which may not name a third. */
function filledIn(vars: JsonObject): JsonObject {
  const entries = Object.entries(vars);
  const plain = Object.fromEntries(entries.filter(([, value]) => !asText(value).includes('{{')));
  return Object.fromEntries(entries.map(([name, each]) => [name, typeof each === 'string' ? fill(each, plain) : each]));
}

export function casesOf(given: Json, source: Source): IncomingCase[] {
  if (!isObject(given)) throw new NotConvertible('it is not a map');
  const { defaults, resolve, folder, prompt } = source;
  const test = merged(defaults, given);
  const options = merged(defaults.options, given.options);
  const inherited = options.disableDefaultAsserts ? [] : asList(resolve(defaults.assert));
  const assertions = [...inherited, ...asList(resolve(given.assert))];
  const written = { ...varsOf(defaults, source), ...varsOf(given, source) };
  const ignored = ['provider', 'providers', 'prompts', 'providerOutput'].filter((key) => test[key]);
  if (options.transformVars) ignored.push('transformVars');

  return combinationsOf(written, !options.disableVarExpansion, folder)
    .map(filledIn)
    .map((vars) => {
      const lost = [...source.lost, ...ignored.map((key) => `the test's ${key}`)];
      return {
        goal: asText(given.description ?? undefined) || undefined,
        inputs: inputsOf(vars, options, prompt, lost),
        outputs: assertions.flatMap((entry) => outputsOf(entry, { test, options, vars, resolve, lost })),
        tags: tagsOf(merged(defaults.metadata, given.metadata)),
        lost,
      };
    });
}
