import type { Body } from '../store/records';
import { REDACTED } from '../trace/trace';
import { escapeRegExp } from '../util/format';

/** A run of this many characters from a secret counts as a leak in text that was cut or quoted from a longer one. */
const FRAGMENT_LENGTH = 10;

/** Fields that hold our own vocabulary. A password such as "assistant" must not make a record unreadable. */
const STRUCTURE = new Set('kind status role coverage blind_to by pattern evaluator rating at format'.split(' '));
/** Fields that hold any JSON of the user's or the agent's, where keys and numbers can be secrets too. */
const FREE_FORM = new Set(['input', 'output', 'inputs', 'config', 'metadata', 'request']);

type Replace = (text: string) => string;

const inJsonString = (text: string) => JSON.stringify(text).slice(1, -1);

function spellings(secret: string): string[] {
  const wellFormed = Buffer.from(secret).toString();
  return [secret, inJsonString(secret), inJsonString(inJsonString(secret)), encodeURIComponent(wellFormed)];
}

function anyOf(texts: readonly string[]): string {
  const longestFirst = [...new Set(texts)].sort((a, b) => b.length - a.length);
  return longestFirst.map(escapeRegExp).join('|');
}

/** Gives back the very same value where nothing changes, which is nearly always. */
function mapText<Value>(value: Value, replace: Replace, freeForm: boolean): Value {
  if (typeof value === 'string') return replace(value) as Value;
  if (typeof value === 'number' && freeForm) {
    return replace(String(value)) === REDACTED ? (REDACTED as Value) : value;
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    const items = value.map((item: unknown) => mapText(item, replace, freeForm));
    return items.some((item, index) => item !== value[index]) ? (items as Value) : value;
  }
  const fields = value as Record<string, unknown>;
  let changes: Map<string, [string, unknown]> | undefined;
  for (const key in fields) {
    const item = fields[key];
    if (!freeForm && (item === undefined || STRUCTURE.has(key))) continue;
    const name = freeForm ? replace(key) : key;
    const clean = mapText(item, replace, freeForm || FREE_FORM.has(key));
    if (name !== key || !Object.is(clean, item)) (changes ??= new Map()).set(key, [name, clean]);
  }
  if (!changes) return value;
  return Object.fromEntries(Object.entries(fields).map((entry) => changes.get(entry[0]) ?? entry)) as Value;
}

/** Replaces secrets by value. */
export class Redactor {
  private readonly pattern?: RegExp;
  /** Most names and numbers in a trace are too short to be worth a search. */
  private readonly shortest: number;
  private fragmentPattern?: RegExp;

  constructor(private readonly secrets: readonly string[]) {
    this.shortest = Math.min(...secrets.map((secret) => secret.length));
    if (secrets.length > 0) this.pattern = new RegExp(anyOf(secrets.flatMap(spellings)), 'g');
  }

  readonly text: Replace = (text) =>
    this.pattern && text.length >= this.shortest ? text.replace(this.pattern, REDACTED) : text;

  json<Value>(value: Value): Value {
    return this.pattern ? mapText(value, this.text, true) : value;
  }

  body(body: Body): Body {
    if (!this.pattern) return body;
    const { trace, log, ...rest } = body;
    const clean = mapText(trace, this.text, false);
    const leaked = clean !== trace;
    // Verdicts quote the trace in part, and errors and logs keep only the end of what was printed.
    return {
      ...mapText(rest, leaked || trace.error ? this.fragments : this.text, false),
      trace: { ...clean, error: clean.error && this.fragments(clean.error), redacted: leaked || trace.redacted },
      log: log && this.fragments(log),
    };
  }

  /** Also replaces parts of a secret, for text that quotes or cuts another. */
  readonly fragments: Replace = (text) => {
    this.fragmentPattern ??= this.compileFragments();
    const rest = this.text(text);
    let result = '';
    let end = 0;
    for (const { index } of rest.matchAll(this.fragmentPattern)) {
      if (index > end || result === '') result += rest.slice(end, index) + REDACTED;
      end = index + FRAGMENT_LENGTH;
    }
    return result + rest.slice(end);
  };

  private compileFragments(): RegExp {
    const fragments = this.secrets.flatMap((secret) =>
      Array.from({ length: secret.length - FRAGMENT_LENGTH + 1 }, (_, at) => secret.slice(at, at + FRAGMENT_LENGTH)),
    );
    // The lookahead makes overlapping fragments all match.
    return new RegExp(fragments.length > 0 ? `(?=${anyOf(fragments)})` : '(?!)', 'g');
  }
}
