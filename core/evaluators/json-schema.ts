import type { Ajv, ErrorObject, Options, ValidateFunction } from 'ajv';
import type { FormatsPlugin } from 'ajv-formats';
import { messageOf } from '../util/errors';
import { isObject, type Json } from '../util/json';
import { didYouMean } from '../util/suggest';
import { compileRegex } from './regex';

const MAX_SCHEMA_CHARACTERS = 200_000;
const MAX_CACHED_SCHEMAS = 2000;
/** Keywords that OpenAPI and vendors add, some of which look like slips. */
const ANNOTATIONS = /^(?:x-|\$|(?:example|name|unit|note|hint|xml)s?$)/;

let warnings: string[] = [];

const OPTIONS: Options = {
  strict: false,
  strictSchema: 'log',
  logger: { log() {}, error() {}, warn: (message) => warnings.push(String(message)) },
  ownProperties: true,
  // Without it, 19.99 is no multiple of 0.01.
  multipleOfPrecision: 9,
  code: { regExp: Object.assign((source: string) => compileRegex(source), { code: 'compileRegex' }) },
};

const validators = new Map<boolean, Ajv>();

/* eslint-disable @typescript-eslint/no-require-imports -- Checks are synchronous, and most runs never need ajv. */
function validatorFor(draft7: boolean): Ajv {
  let ajv = validators.get(draft7);
  if (!ajv) {
    const Validator = (draft7 ? require('ajv') : require('ajv/dist/2020')) as typeof Ajv;
    ajv = (require('ajv-formats') as FormatsPlugin)(new Validator(OPTIONS));
    validators.set(draft7, ajv);
  }
  return ajv;
}
/* eslint-enable @typescript-eslint/no-require-imports */

/** An unknown keyword is allowed and checks nothing, so a slip such as `requried` would let everything pass. */
function misspelling(ajv: Ajv): string | undefined {
  for (const warning of warnings) {
    const keyword = /unknown keyword: "(.*)"/.exec(warning)?.[1];
    const advice = keyword && !ANNOTATIONS.test(keyword) && didYouMean(keyword, Object.keys(ajv.RULES.all));
    if (advice) return `JSON Schema has no keyword "${keyword}".${advice}`;
  }
  return undefined;
}

function compile(schema: Json, text: string): ValidateFunction | string {
  if (!isObject(schema)) return 'A JSON Schema must be a map.';
  if (text.length > MAX_SCHEMA_CHARACTERS) return 'This JSON Schema is longer than 200,000 characters. Shorten it.';
  // An $async schema would answer with a promise, which reads as "valid".
  const rules = { ...schema, $schema: undefined, $async: undefined };
  const draft7 = typeof schema.$schema === 'string' ? schema.$schema.includes('draft-0') : text.includes('"items":[');
  try {
    const ajv = validatorFor(draft7);
    if (ajv.validateSchema(rules) !== true)
      return `This is not a valid JSON Schema: ${describe(ajv.errors?.[0], 'it')}.`;
    warnings = [];
    // Earlier schemas are forgotten, so that two with the same $id do not clash.
    const validate = ajv.removeSchema().compile(rules);
    return misspelling(ajv) ?? validate;
  } catch (error) {
    return `This is not a valid JSON Schema: ${messageOf(error)}.`;
  }
}

const compiled = new Map<string, ValidateFunction | string>();

function compileOnce(schema: Json): ValidateFunction | string {
  const text = JSON.stringify(schema);
  let result = compiled.get(text);
  if (result === undefined) {
    if (compiled.size >= MAX_CACHED_SCHEMAS) {
      compiled.clear();
      validators.clear();
    }
    compiled.set(text, (result = compile(schema, text)));
  }
  return result;
}

function describe(error: ErrorObject | undefined, whole: string): string {
  const params = (error?.params ?? {}) as { additionalProperty?: string; allowedValues?: Json[] };
  const detail = params.additionalProperty ?? params.allowedValues?.map((value) => JSON.stringify(value)).join(', ');
  const where = error?.instancePath.slice(1).replaceAll('/', '.') || whole;
  return `${where} ${error?.message?.replace('NOT', 'not') ?? 'is invalid'}${detail ? ` (${detail})` : ''}`;
}

/** Why a user's schema cannot be used. It is only compiled, and no reference is fetched. */
export function schemaProblem(schema: Json): string | undefined {
  const result = compileOnce(schema);
  return typeof result === 'string' ? result : undefined;
}

/**
 * A function that says how a value breaks `schema`, calling the value itself `whole`.
 * It runs the schema's own patterns, so call it under a time limit.
 */
export function schemaValidator(schema: Json, whole: string): (value: Json) => string | undefined {
  const validate = compileOnce(schema);
  if (typeof validate === 'string') throw new Error(validate);
  // Where alternatives were tried, the last error is the one about the value as a whole.
  return (value) => (validate(value) ? undefined : describe(validate.errors?.at(-1), whole));
}

/** Whether the schema looks inside strings, so that a redacted one could change its verdict. */
export function readsStrings(schema: Json): boolean {
  return /"(?:pattern|patternProperties|const|enum|format|minLength|maxLength|uniqueItems)":/.test(
    JSON.stringify(schema),
  );
}
