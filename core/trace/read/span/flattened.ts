import { isObject, type Json, type JsonObject } from '../../../util/json';

/** OpenInference names the type of each entry in its key, as in `llm.input_messages.0.message.role`. */
const TYPE_NAMES = new Set(['message', 'tool_call', 'message_content', 'document']);
const INDEXED = /\.\d/;
const MAX_SEGMENTS = 12;

/** The list that attributes such as `PREFIX.0.role` spell, for the first prefix that has any. */
export function unflatten(attributes: JsonObject, prefixes: readonly string[]): Json[] | undefined {
  const keys = Object.keys(attributes).filter((key) => INDEXED.test(key));
  for (const prefix of keys.length > 0 ? prefixes : []) {
    let tree: JsonObject | undefined;
    for (const key of keys) {
      if (key[prefix.length] !== '.' || !key.startsWith(prefix)) continue;
      const segments = key.slice(prefix.length + 1).split('.', MAX_SEGMENTS);
      if (!isIndex(segments[0])) continue;
      const path = segments.filter((segment, index) => !(TYPE_NAMES.has(segment) && isIndex(segments[index - 1])));
      put((tree ??= branch()), path, attributes[key] ?? null);
    }
    if (tree) return Object.values(tree).map(withLists);
  }
  return undefined;
}

const branch = () => Object.create(null) as JsonObject;
const isBranch = (value: Json | undefined): value is JsonObject => isObject(value) && !Object.getPrototypeOf(value);
const isIndex = (segment = '') => /^\d+$/.test(segment);

function put(tree: JsonObject, path: string[], value: Json): void {
  let node = tree;
  for (const segment of path.slice(0, -1)) {
    const next = node[segment];
    node = isBranch(next) ? next : (node[segment] = branch());
  }
  node[path.at(-1) ?? ''] = value;
}

/** Keys that are whole numbers already come in ascending order. */
function withLists(value: Json): Json {
  if (!isBranch(value)) return value;
  const entries = Object.entries(value).map(([key, item]): [string, Json] => [key, withLists(item)]);
  return isIndex(entries[0]?.[0]) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}
