import type { Json, JsonObject } from '../../../util/json';

/** OpenInference names the type of each entry in its key, as in `llm.input_messages.0.message.role`. */
const ENTRY_TYPE = /(?<=(?:^|\.)\d+)\.(?:message|tool_call|message_content|document)(?=\.)/g;
const MAX_SEGMENTS = 12;

/** The list that attributes such as `PREFIX.0.role` spell, for the first prefix that has any. */
export function unflatten(attributes: JsonObject, prefixes: readonly string[]): Json[] | undefined {
  const keys = Object.keys(attributes);
  for (const prefix of prefixes) {
    let tree: Branch | undefined;
    for (const key of keys) {
      if (key[prefix.length] !== '.' || !key.startsWith(prefix)) continue;
      const path = key
        .slice(prefix.length + 1)
        .replace(ENTRY_TYPE, '')
        .split('.', MAX_SEGMENTS);
      if (isIndex(path[0])) put((tree ??= new Map() as Branch), path, attributes[key] ?? null);
    }
    if (tree) return itemsOf(tree);
  }
  return undefined;
}

type Branch = Map<string, Branch | Json>;

const isIndex = (segment = '') => /^\d+$/.test(segment);

function put(tree: Branch, path: string[], value: Json): void {
  const last = path.pop() ?? '';
  let branch = tree;
  for (const segment of path) {
    let next = branch.get(segment);
    if (!(next instanceof Map)) branch.set(segment, (next = new Map() as Branch));
    branch = next;
  }
  branch.set(last, value);
}

function itemsOf(branch: Branch): Json[] {
  return [...branch].sort(([a], [b]) => Number(a) - Number(b)).map(([, item]) => jsonOf(item));
}

function jsonOf(value: Branch | Json): Json {
  if (!(value instanceof Map)) return value;
  if (isIndex(value.keys().next().value)) return itemsOf(value);
  return Object.fromEntries([...value].map(([key, item]) => [key, jsonOf(item)]));
}
