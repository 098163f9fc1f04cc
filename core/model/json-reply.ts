import JSON5 from 'json5';
import type * as z from 'zod';
import { oneLine } from '../util/format';
import { tryParseJson } from '../util/json';
import { ModelError } from './errors';

/** Each unfinished object costs a scan to the end of the reply. */
const MOST_DRAFTS = 20;
const THINKING = 'think|thinking|reasoning';
const LANDMARK = new RegExp(`</?(?:${THINKING})>|\\{(?=\\s*(?:["']|\\w+\\s*:))`, 'g');
const END_OF_THINKING = new RegExp(`</(?:${THINKING})>`, 'g');

/** Just past the brace that closes the one at `start`. Braces inside strings do not count. */
function endOfObject(text: string, start: number): number | undefined {
  let depth = 0;
  let quote: string | undefined;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (quote) {
      if (character === '\\') at++;
      else if (character === quote) quote = undefined;
    } else if (character === '"' || character === "'") quote = character;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return at + 1;
  }
  return undefined;
}

/** The outermost objects that follow the model's thinking, as text. The last may be unfinished. */
function objectsIn(text: string): string[] {
  let objects: string[] = [];
  let from = 0;
  let drafts = 0;
  const next = (pattern: RegExp) => Object.assign(pattern, { lastIndex: from }).exec(text);
  for (let found; (found = next(LANDMARK));) {
    const end = found[0] === '{' ? endOfObject(text, found.index) : undefined;
    if (end !== undefined) {
      objects.push(text.slice(found.index, end));
      from = end;
      continue;
    }
    // Some servers drop the opening tag, so all that comes before a closing one is thinking.
    const closing = next(END_OF_THINKING);
    if (!closing) return found[0] === '{' ? [...objects, text.slice(found.index)] : [];
    if (++drafts > MOST_DRAFTS) return [];
    objects = [];
    from = closing.index + closing[0].length;
  }
  return objects;
}

function parseLoosely(text: string): unknown {
  try {
    return tryParseJson(text) ?? JSON5.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * The model's own, final answer: the last object that has one of `keys`, whatever prose, fence or thinking is around it.
 * If that one is faulty, no earlier draft takes its place. An object quoted from `shown` is not the model's own.
 */
export function readJsonReply<Value>(text: string, schema: z.ZodType<Value>, keys: string[], shown: string): Value {
  const objects = objectsIn(text).filter((each) => each === text.trim() || !shown.includes(each));
  const last = objects.findLast((each) => keys.some((key) => new RegExp(`\\b${key}["']?\\s*:`).test(each)));
  const faulty = (why: string) => new ModelError(`The model's reply ${why}`, { text });
  if (last === undefined) throw faulty(text.trim() ? `holds no verdict in JSON: ${oneLine(text)}` : 'is empty.');
  const value = parseLoosely(last);
  if (value === undefined) throw faulty('holds JSON that is malformed or cut off.');
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const issues = result.error.issues.slice(0, 3).map(({ path, message }) => `${path.join('.')}: ${message}`);
  throw faulty(`does not have the form that was asked for (${issues.join('; ')}).`);
}
