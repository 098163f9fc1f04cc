import { isObject, type Json, type JsonObject } from '../../../util/json';
import { NotConvertible } from '../incoming';

const VARIABLE = /\{\{\s*([A-Za-z_]\w*)\s*\}\}/g;
const TEMPLATE_SYNTAX = /\{[{%#]/;

/** Fills in `{{name}}`. Filters, loops and the rest of Nunjucks are code, which is not run. */
export function fill(template: string, vars: JsonObject): string {
  if (TEMPLATE_SYNTAX.test(template.replace(VARIABLE, ''))) throw new NotConvertible('it has template code');
  return template.replace(VARIABLE, (_reference, name: string) => {
    const value = Object.hasOwn(vars, name) ? vars[name] : undefined;
    if (value === undefined || typeof value === 'object') throw new NotConvertible(`{{${name}}} has no plain value`);
    return String(value);
  });
}

export function fillAll(value: Json, vars: JsonObject): Json {
  if (Array.isArray(value)) return value.map((item) => fillAll(item, vars));
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fillAll(item, vars)]));
  return typeof value === 'string' ? fill(value, vars) : value;
}
