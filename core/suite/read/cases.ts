import { isObject, type Json, type JsonObject } from '../../util/json';
import type { Span } from '../problems';
import type { CaseMetadata, Inputs } from '../suite';
import { childOf, entryOf, itemsOf, placeOf, textOf, type Node, type Placed } from '../yaml/tree';
import { kept } from './kept';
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
  return kept(Array.isArray(value) ? [...new Set(value.filter((item) => typeof item === 'string'))] : []);
}

/** The `checks` and `evaluators` of a map. */
export function readUses(node: Node | undefined, value: Json | undefined, isSound: IsSound): Uses {
  const usesAt = (name: string) => {
    const values = fieldsOf(value)[name];
    if (!Array.isArray(values)) return undefined;
    const uses = itemsOf(childOf(node, name)).flatMap((item, index): Use[] => {
      const { start, end, aliased } = item;
      const written = values[index];
      const [key, options] = typeof written === 'string' ? [written, {}] : (Object.entries(fieldsOf(written))[0] ?? []);
      return key !== undefined && options !== undefined && isSound(item) ? [{ key, options, start, end, aliased }] : [];
    });
    return kept(uses);
  };
  return { checks: usesAt('checks') ?? kept([]), evaluators: usesAt('evaluators') };
}

export function readCase({ node, value }: Sighting, isSound: IsSound): CaseReading {
  const { inputs, outputs, metadata } = fieldsOf(value);
  const id = childOf(node, 'id');
  const outputsNode = childOf(node, 'outputs');
  const inputsEntry = entryOf(node, 'inputs');
  const hasInputs = inputsEntry && isObject(inputs) && isSound({ ...inputsEntry.value, start: inputsEntry.key.start });
  const assertionsAt = (name: string) =>
    itemsOf(childOf(outputsNode, name)).flatMap((item) => {
      const { start, end, aliased } = item;
      const text = textOf(item)?.trim();
      return text ? [{ text, forbidden: name === 'forbidden', start, end, aliased }] : [];
    });
  const { checks, evaluators } = readUses(outputsNode, outputs, isSound);
  return {
    start: node.start,
    end: node.end,
    id: textOf(id) ?? '',
    idAt: id ? placeOf(id) : { start: node.start, end: node.start },
    sound: isSound(node),
    inputs: hasInputs ? inputs : undefined,
    checks,
    evaluators,
    assertions: kept([...assertionsAt('assertions'), ...assertionsAt('forbidden')]),
    metadata: readMetadata(fieldsOf(metadata)),
  };
}

function readMetadata({ traits, distractors, tags, goal, source, from_trace }: JsonObject): CaseMetadata {
  const asText = (value: Json | undefined) => (typeof value === 'string' ? value : undefined);
  return {
    traits: textsOf(traits),
    distractors: textsOf(distractors),
    tags: textsOf(tags),
    goal: asText(goal),
    source: asText(source),
    from_trace: asText(from_trace),
  };
}
