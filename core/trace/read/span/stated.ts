import type { Json, JsonObject } from '../../../util/json';
import type { StepKind } from '../../trace';
import { textOf, type Maybe } from '../values';
import { CONVENTIONS, type Convention } from './conventions';

export type Fact = Exclude<keyof Convention, 'kinds'>;

const KINDS = CONVENTIONS.flatMap(({ kinds = {} }) => Object.entries(kinds));
const KEYS = new Map<Fact, string[]>();
const FACTS = new Map<string, Fact[]>();
for (const convention of CONVENTIONS) {
  for (const fact of Object.keys(convention) as (keyof Convention)[]) {
    if (fact === 'kinds') continue;
    const keys = convention[fact] ?? [];
    KEYS.set(fact, [...keysOf(fact), ...keys]);
    for (const key of keys) FACTS.set(key, [...(FACTS.get(key) ?? []), fact]);
  }
}

/** The attributes that can state a fact, the preferred one first. */
export function keysOf(fact: Fact): string[] {
  return KEYS.get(fact) ?? [];
}

/** What the attributes state, in whichever conventions. A span has far fewer attributes than the tables have keys. */
export function statedIn(attributes: JsonObject): Map<Fact, Json> {
  const stated = new Map<Fact, Json>();
  for (const key in attributes) {
    const value = attributes[key];
    const facts = FACTS.get(key);
    if (!facts || value == null) continue;
    for (const fact of facts) {
      const isPreferred = !stated.has(fact) || keysOf(fact).find((each) => attributes[each] != null) === key;
      if (isPreferred) stated.set(fact, value);
    }
  }
  return stated;
}

export function kindIn(kinds: Record<string, StepKind>, value: Maybe): StepKind | undefined {
  const word = textOf(value)?.toLowerCase();
  return word !== undefined && Object.hasOwn(kinds, word) ? kinds[word] : undefined;
}

export function kindOf(attributes: JsonObject, stated: Map<Fact, Json>): StepKind | undefined {
  let plumbing: StepKind | undefined;
  for (const [key, kinds] of KINDS) {
    const kind = kindIn(kinds, attributes[key]);
    if (kind !== undefined && kind !== 'other') return kind;
    plumbing ??= kind;
  }
  if (plumbing) return plumbing;
  // Early instrumentations name no operation.
  if (attributes['gen_ai.tool.name'] != null || attributes['ai.toolCall.name'] != null) return 'tool';
  return stated.has('model') ? 'llm' : undefined;
}
