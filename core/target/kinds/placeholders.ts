import { UserError } from '../../util/errors';
import { asText, isObject, type Json, type JsonObject } from '../../util/json';
import { didYouMean } from '../../util/suggest';

const PLACEHOLDER = /\{\{\s*([^{}\s]+)\s*\}\}/g;
const ONLY_A_PLACEHOLDER = new RegExp(`^${PLACEHOLDER.source}$`);

const keysOf = (path: string): string[] => path.replace(/^\$(?=[.[]|$)/, '').match(/[^.[\]]+/g) ?? [];

/** The keys of `inputs` that a body has a placeholder for. */
export function inputsNamedIn(template: Json): string[] {
  if (typeof template === 'object') return Object.values(template ?? {}).flatMap(inputsNamedIn);
  return [...String(template).matchAll(PLACEHOLDER)].flatMap(([, path = '']) => {
    const [root, key] = keysOf(path);
    return root === 'inputs' && key !== undefined ? key : [];
  });
}

/** What lies at a path such as `choices[0].message.content`. An index below zero counts from the end. */
export function valueAt(root: Json | undefined, path: string): Json | undefined {
  let value = root;
  for (const key of keysOf(path)) {
    if (Array.isArray(value)) value = /^-?\d+$/.test(key) ? value.at(Number(key)) : undefined;
    else value = isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return value;
}

/**
 * Puts values into the strings of a parsed body, in one pass, so that what is put in stays data. A string that is just
 * one placeholder becomes the value itself, so a list stays a list.
 */
export function fill(template: Json, values: JsonObject): Json {
  if (Array.isArray(template)) return template.map((item) => fill(item, values));
  if (isObject(template)) {
    return Object.fromEntries(Object.entries(template).map(([key, item]) => [key, fill(item, values)]));
  }
  if (typeof template !== 'string') return template;
  const lookUp = (path: string) => {
    const value = valueAt(values, path);
    if (value !== undefined) return value;
    // The first turn has no state to look into.
    if (values.state === null && /^state[.[]/.test(path)) return null;
    const known = Object.entries(values).flatMap(([name, item]) =>
      isObject(item) ? Object.keys(item).map((key) => `${name}.${key}`) : name,
    );
    const hint = didYouMean(path, known) || ` It has ${known.join(', ')}.`;
    throw new UserError(`http.body uses {{${path}}}, which this case does not have.${hint}`);
  };
  const [, whole] = ONLY_A_PLACEHOLDER.exec(template) ?? [];
  return whole ? lookUp(whole) : template.replace(PLACEHOLDER, (_match, path: string) => asText(lookUp(path)));
}
