import * as z from 'zod';
import type { Trace } from '../../trace/trace';
import { listed } from '../../util/format';
import { isObject, parsedJson, tryParseJson, type Json } from '../../util/json';
import { readsStrings, schemaValidator } from '../json-schema';
import { hidesSecret, HINGES_ON_SECRET, visibleParts } from '../missing-facts';
import { fail, pass, ungraded, type Outcome } from '../outcome';
import { defineAnswerCheck } from './answers';
import { quoted } from './check';

/** The answer as JSON, bare or as the whole of one code fence. */
function parseAnswer(answer: string): Json | undefined {
  const text = answer.trim();
  return tryParseJson(/^```(?:json)?(.*)```$/is.exec(text)?.[1] ?? text);
}

function notJson(answer: string, trace: Trace): Outcome {
  // A secret made of digits leaves its marker where a number was.
  if (parseAnswer(visibleParts(trace, answer).join('1')) !== undefined) return ungraded(HINGES_ON_SECRET);
  const hint = /\S\s*```json/i.test(answer) ? ' Nothing may stand around the code fence.' : '';
  return fail(`Expected JSON, and the answer is ${quoted(answer)}.${hint}`);
}

export const jsonSchema = defineAnswerCheck({
  key: 'json_schema',
  description: 'The answer is JSON, bare or in one code fence with nothing around it, that fits this JSON Schema.',
  example: 'json_schema: { type: object, required: [sku] }',
  snippet: 'json_schema: { type: ${1:object}, required: [${2:field}] }',
  schema: z.record(z.string(), parsedJson).meta({ role: 'json-schema', description: 'A JSON Schema.' }),
  grade(schema, answer, { trace, limit }) {
    const validate = schemaValidator(schema, 'it');
    const value = parseAnswer(answer);
    if (value === undefined) return notJson(answer, trace);
    if (hidesSecret(trace, answer) && readsStrings(schema)) return ungraded(HINGES_ON_SECRET);
    const breach = limit(JSON.stringify(schema), () => validate(value));
    return breach ? fail(`The answer does not fit the schema: ${breach}.`) : pass('The answer fits the schema.');
  },
});

function child(value: Json | undefined, key: string): Json | undefined {
  if (Array.isArray(value)) return /^\d+$/.test(key) ? value[Number(key)] : undefined;
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

function fieldAt(value: Json, path: string): Json | undefined {
  const keys = path.split(/[.[\]]/).filter(Boolean);
  return child(value, path) ?? keys.reduce<Json | undefined>(child, value);
}

export const requiredFields = defineAnswerCheck({
  key: 'required_fields',
  description: 'The answer is JSON in which each of these fields is present and not null.',
  example: 'required_fields: [sku, price.amount]',
  snippet: 'required_fields: [${1:field}]',
  schema: z
    .array(z.string().min(1).describe('A field, or a path such as price.amount or items.0.sku.'))
    .min(1)
    .describe('The fields that the answer must have.'),
  grade(fields, answer, { trace }) {
    const value = parseAnswer(answer);
    if (value === undefined) return notJson(answer, trace);
    const missing = fields.filter((path) => fieldAt(value, path) == null);
    if (missing.length === 0) return pass(`The answer has ${listed(fields)}.`);
    const actual = fields.filter((path) => !missing.includes(path)).join('\n');
    return fail(`The answer has no value for ${listed(missing)}.`, { expected: fields.join('\n'), actual });
  },
});
