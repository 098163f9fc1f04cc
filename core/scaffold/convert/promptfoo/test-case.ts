import { oneLine } from '../../../util/format';
import { asText, isObject, type Json, type JsonObject } from '../../../util/json';
import { isQueryColumn } from '../dataset';
import { attempt, NotConvertible, slugOf, type Draft, type Outputs } from '../draft';
import { convertAssertion } from './assertions';
import { isFileReference, readDataFiles, readTexts } from './files';
import { fill, fillAll } from './template';

const MAX_COMBINATIONS = 1000;

/** What a test takes from the config around it. */
export interface Source {
  folder: string;
  prompt?: string;
  /** `defaultTest`. Absent where the config has one that could not be read. */
  defaults?: JsonObject;
  resolve: (value: Json | undefined) => Json | undefined;
}

export function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

const objectOf = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});

function varsOf(test: JsonObject, { folder, resolve }: Source): JsonObject {
  const parts = listOf(resolve(test.vars)).flatMap((part) =>
    typeof part === 'string' ? readDataFiles(part, folder) : [part],
  );
  return Object.fromEntries(parts.flatMap((part) => Object.entries(objectOf(part))));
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

/** Why no assertion of a test would mean the same on its own, if so. */
function objectionTo(test: JsonObject, options: JsonObject): string | undefined {
  if (options.transform || options.postprocess) return 'it reads the output of a transform';
  if (test.assertScoringFunction) return 'a scoring function decides the test';
  if (typeof test.threshold === 'number' && test.threshold !== 1) {
    return `the test passes at a weighted score of ${test.threshold}, so it need not hold`;
  }
  return undefined;
}

function inputsOf(vars: JsonObject, options: JsonObject, prompt: string | undefined, lost: string[]): JsonObject {
  const { turns, query, ...others } = vars;
  if (turns !== undefined) throw new NotConvertible('a variable is named "turns", which means a conversation here');
  const [rendered] = attempt(
    () =>
      prompt === undefined ? [] : [fill(asText(options.prefix ?? '') + prompt + asText(options.suffix ?? ''), vars)],
    (reason) => lost.push(`the prompt: ${reason}`),
  );
  if (prompt === undefined && (options.prefix || options.suffix)) lost.push("the prompt's prefix and suffix");
  if (rendered !== undefined) return { query: rendered, ...others };
  const names = Object.keys(vars);
  const [question, ...rivals] = names.length === 1 ? names : names.filter((name) => isQueryColumn(name));
  const asked = query ?? (question !== undefined && rivals.length === 0 ? vars[question] : undefined);
  return asked === undefined ? others : { query: asText(asked), ...others };
}

export function draftsOf(given: Json, source: Source): Draft[] {
  if (!isObject(given)) throw new NotConvertible('it is not a map');
  const { defaults = {}, resolve, folder } = source;
  const present = (value: Json | undefined) => Object.entries(objectOf(value)).filter(([, each]) => each !== null);
  const merged = (base: Json | undefined, own: Json | undefined) =>
    Object.fromEntries([...present(base), ...present(own)]);
  const test = merged(defaults, given);
  const options = merged(defaults.options, given.options);
  const inherited = options.disableDefaultAsserts ? [] : listOf(resolve(defaults.assert));
  const assertions = [...inherited, ...listOf(resolve(given.assert))];
  const objection = objectionTo(test, options);
  const tags = Object.entries(merged(defaults.metadata, given.metadata)).flatMap(([key, value]) =>
    listOf(value).flatMap((each) =>
      isObject(each) ? [] : slugOf(key === 'tags' ? asText(each) : `${key} ${asText(each)}`) || [],
    ),
  );

  const allVars = { ...varsOf(defaults, source), ...varsOf(given, source) };
  return combinationsOf(allVars, !options.disableVarExpansion, folder).map((written) => {
    // A variable may name another, which may not name a third.
    const once = (value: Json, others: JsonObject) => (typeof value === 'string' ? fill(value, others) : value);
    const plain = Object.fromEntries(Object.entries(written).filter(([, value]) => !asText(value).includes('{{')));
    const vars = Object.fromEntries(Object.entries(written).map(([name, value]) => [name, once(value, plain)]));
    const lost = source.defaults ? [] : ['what defaultTest adds'];
    for (const key of ['provider', 'providers', 'prompts', 'providerOutput']) {
      if (test[key]) lost.push(`the test's own ${key}`);
    }
    if (options.transformVars) lost.push('transformVars: it is code');

    const outputsOf = (entry: Json, depth: number): Outputs[] => {
      let label = oneLine(asText(entry), 80);
      const convert = () => {
        const assertion = resolve(entry);
        if (!isObject(assertion) || typeof assertion.type !== 'string') throw new NotConvertible('it has no type');
        const { type, value = null, threshold } = assertion;
        label = oneLine(`${type} ${asText(value ?? '')}`, 80);
        if (objection) throw new NotConvertible(objection);
        if (assertion.weight === 0) throw new NotConvertible('with weight 0 it never fails a test');
        if (assertion.transform) throw new NotConvertible('it reads the output of a transform');
        if (type !== 'assert-set' || depth > 0) {
          return [
            convertAssertion({ rubricPrompt: options.rubricPrompt ?? null, ...assertion, type }, () => {
              if (listOf(value).some(isFileReference)) throw new NotConvertible('its value is in a file');
              return fillAll(value, vars);
            }),
          ];
        }
        if (typeof threshold === 'number' && threshold !== 1) throw new NotConvertible('only a share of it must hold');
        return listOf(assertion.assert).flatMap((member) => outputsOf(member, depth + 1));
      };
      return attempt(convert, (reason) => lost.push(`${label}: ${reason}`));
    };

    return {
      goal: asText(given.description ?? undefined) || undefined,
      inputs: inputsOf(vars, options, source.prompt, lost),
      outputs: assertions.flatMap((entry) => outputsOf(entry, 0)),
      tags,
      lost,
    };
  });
}
