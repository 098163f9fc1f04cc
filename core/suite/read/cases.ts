import { isObject, type Json, type JsonObject } from '../../util/json';
import type { Span } from '../problems';
import type { CaseMetadata, Inputs } from '../suite';
import { childOf, entryOf, itemsOf, placeOf, textOf, type Node, type Placed } from '../yaml/tree';
import type { Sighting } from './values';

/** A check or an evaluator where it is written. */
export interface Use extends Placed {
  key: string;
  options: Json;
}

export interface Uses {
  checks: Use[];
  /** Absent where the key is. */
  evaluators?: Use[];
}

export interface AssertionReading extends Placed {
  text: string;
  forbidden: boolean;
}

/** What could be read of a case. Parts that have errors are left out. */
export interface CaseReading extends Span, Uses {
  /** Empty where it has none yet. */
  id: string;
  idAt: Placed;
  /** It has no errors of its own. */
  sound: boolean;
  inputs?: Inputs;
  assertions: AssertionReading[];
  metadata: CaseMetadata;
}

type IsSound = (span: Span) => boolean;

function fieldsOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

function textsOf(value: Json | undefined): string[] {
  return Array.isArray(value) ? [...new Set(value.filter((item) => typeof item === 'string'))] : [];
}

/** The `checks` and `evaluators` of a map. */
export function readUses(node: Node | undefined, value: Json | undefined, isSound: IsSound): Uses {
  const usesAt = (name: string) => {
    const values = fieldsOf(value)[name];
    if (!Array.isArray(values)) return undefined;
    return itemsOf(childOf(node, name)).flatMap((item, index): Use[] => {
      const written = values[index];
      const [key, options] = typeof written === 'string' ? [written, {}] : (Object.entries(fieldsOf(written))[0] ?? []);
      return key !== undefined && options !== undefined && isSound(item) ? [{ key, options, ...placeOf(item) }] : [];
    });
  };
  return { checks: usesAt('checks') ?? [], evaluators: usesAt('evaluators') };
}

export function readCase({ node, value }: Sighting, isSound: IsSound): CaseReading {
  const { inputs, outputs, metadata } = fieldsOf(value);
  const id = childOf(node, 'id');
  const outputsNode = childOf(node, 'outputs');
  const inputsEntry = entryOf(node, 'inputs');
  const hasInputs = inputsEntry && isObject(inputs) && isSound({ ...inputsEntry.value, start: inputsEntry.key.start });
  const assertionsAt = (name: string) =>
    itemsOf(childOf(outputsNode, name)).flatMap((item) => {
      const text = textOf(item)?.trim();
      return text ? [{ text, forbidden: name === 'forbidden', ...placeOf(item) }] : [];
    });
  const { traits, distractors, tags, ...notes } = fieldsOf(metadata);
  return {
    start: node.start,
    end: node.end,
    id: textOf(id) ?? '',
    idAt: id ? placeOf(id) : { start: node.start, end: node.start },
    sound: isSound(node),
    inputs: hasInputs ? inputs : undefined,
    ...readUses(outputsNode, outputs, isSound),
    assertions: [...assertionsAt('assertions'), ...assertionsAt('forbidden')],
    metadata: { ...notes, traits: textsOf(traits), distractors: textsOf(distractors), tags: textsOf(tags) },
  };
}
