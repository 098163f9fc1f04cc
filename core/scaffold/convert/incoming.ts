import { Document, isMap, isSeq, visit } from 'yaml';
import type { TargetSettings } from '../../suite/schema/target';
import { truncate } from '../../util/format';
import type { JsonObject } from '../../util/json';

/** Marks a case that demands less than its source did. */
export const PARTIAL_TAG = 'partly-converted';

export interface Outputs {
  assertions?: string[];
  forbidden?: string[];
  checks?: JsonObject[];
}

/** A case on its way from another format. */
export interface IncomingCase {
  /** Its id in the source, which is kept. */
  id?: string;
  goal?: string;
  inputs: JsonObject;
  outputs: Outputs[];
  tags: string[];
  /** What its source demanded and it does not, each with the reason. */
  lost: string[];
}

export interface Omission {
  /** A case's id, or a place in the source. */
  where: string;
  what: string;
}

export interface Reading {
  cases: IncomingCase[];
  target?: TargetSettings;
  /** What was lost outside the cases. */
  omissions: Omission[];
  /** How the source was understood, as sentences. */
  notes: string[];
}

/** Thrown with the reason why one piece of the source has no counterpart. The rest goes on. */
export class NotConvertible extends Error {}

/** The value of `convert`, or nothing after `onLoss` was told why. */
export function attempt<Value>(convert: () => Value[], onLoss: (reason: string) => void): Value[] {
  try {
    return convert();
  } catch (error) {
    if (!(error instanceof NotConvertible)) throw error;
    onLoss(error.message);
    return [];
  }
}

export function slugOf(text: string): string {
  const words = text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return truncate(words.slice(0, 7).join('-'), 60).replace(/-?…$/, '');
}

function withIds(cases: readonly IncomingCase[]): (IncomingCase & { id: string })[] {
  const used = new Set<string>();
  const given = new Set(cases.map(({ id }) => id));
  const counts = new Map<string, number>();
  return cases.map((incoming) => {
    const title =
      incoming.goal ??
      Object.values(incoming.inputs)
        .flat()
        .find((value) => typeof value === 'string');
    const base = incoming.id ?? (slugOf(title ?? '') || 'case');
    let id = base;
    while (used.has(id) || (id !== incoming.id && given.has(id))) {
      const count = (counts.get(base) ?? 1) + 1;
      counts.set(base, count);
      id = `${base}-${count}`;
    }
    used.add(id);
    return { ...incoming, id };
  });
}

function withoutEmpty(fields: Record<string, unknown[] | string | undefined>) {
  const entries = Object.entries(fields).filter(([, value]) => value?.length);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function caseOf({ id, goal, inputs, outputs, tags, lost }: IncomingCase) {
  const all = (key: keyof Outputs) => outputs.flatMap<unknown>((each) => each[key] ?? []);
  return {
    id,
    inputs,
    outputs: withoutEmpty({ assertions: all('assertions'), forbidden: all('forbidden'), checks: all('checks') }),
    metadata: withoutEmpty({ goal, tags: [...new Set(lost.length > 0 ? [...tags, PARTIAL_TAG] : tags)] }),
  };
}

/** The YAML of `cases`, with a comment above each case for what it lost. */
export function writeCases(cases: readonly IncomingCase[]): { yaml: string; omissions: Omission[] } {
  const named = withIds(cases);
  const document = new Document({ cases: named.map(caseOf) }, { aliasDuplicateObjects: false });
  const list = document.get('cases');
  const nodes = isSeq(list) ? list.items.filter(isMap) : [];
  nodes.forEach((node, index) => {
    node.spaceBefore = index > 0;
    node.commentBefore = named[index]?.lost.map((what) => ` Not converted: ${what}`).join('\n');
  });
  visit(document, {
    Pair(_, { key, value }) {
      if (isSeq(value) && ['tags', 'tools'].includes(String(key))) value.flow = true;
    },
  });
  return {
    yaml: document.toString({ lineWidth: 0, flowCollectionPadding: false }),
    omissions: named.flatMap(({ id, lost }) => lost.map((what) => ({ where: id, what }))),
  };
}
