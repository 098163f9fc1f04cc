import { oneLine } from '../../util/format';
import type { Json, JsonObject } from '../../util/json';
import { nearest } from '../../util/suggest';
import { problem, replacement, type Problem } from '../problems';
import { FREE, isFree, type Role, type Shape } from '../schema/shape';
import { wrongIndent } from '../yaml/syntax-errors';
import { entryOf, isEmpty, type MapNode, type Node, type ScalarNode } from '../yaml/tree';
import { cutShort } from './cut-short';

/** A node whose schema gives it a role. */
export interface Sighting {
  role: Role;
  node: Node;
  value: Json;
}

/** Reads a tree as the value that its schema wants, leaving out and reporting the keys that it does not know. */
export class ValueReader {
  readonly problems: Problem[] = [];
  readonly sightings: Sighting[] = [];
  /** Text with no quotes around it. */
  readonly plainTexts: ScalarNode[] = [];
  /** Maps with an unknown key, where a missing key is likely the same mistake. */
  readonly misspelt = new Set<Node>();
  private isInCheck = false;

  constructor(
    private readonly text: string,
    private readonly root: Shape,
  ) {}

  read(node: Node, shape: Shape, mindsCut = true): Json {
    const wasInCheck = this.isInCheck;
    this.isInCheck ||= shape.role === 'check';
    const value = this.convert(node, shape);
    this.isInCheck = wasInCheck;
    const fault = node.cut && mindsCut ? cutShort(node, node.cut, shape, value) : undefined;
    if (fault) this.problems.push(fault);
    if (shape.role) this.sightings.push({ role: shape.role, node, value });
    return value;
  }

  private convert(node: Node, shape: Shape): Json {
    if (node.kind === 'list') return node.items.map((item) => this.read(item, shape.item ?? FREE));
    if (node.kind === 'scalar') {
      // With the line break that ends a block, a text to look for would seldom be found.
      if (node.style === 'block' && this.isInCheck && !isFree(shape)) return node.text.replace(/\n$/, '');
      const value = scalarValue(node, shape);
      if (typeof value === 'string' && node.style === 'plain') this.plainTexts.push(node);
      return value;
    }
    if (shape.fields) return this.map(node, shape);
    return shape.text && node.sentence !== undefined ? node.sentence : this.map(node, FREE);
  }

  private map(node: MapNode, shape: Shape): JsonObject {
    const entries: [string, Json][] = [];
    let isAfterCut = false;
    for (const { key, value } of node.entries) {
      const field = shape.fields?.get(key.text) ?? shape.rest;
      if (!field) {
        if (isAfterCut && isEmpty(value)) continue;
        if (shape === this.root && key.text.startsWith('x-')) continue;
        this.problems.push(this.unknownKey(key, shape));
        this.misspelt.add(node);
      } else if (shape.role === 'evaluator' && isEmpty(value)) {
        entries.push([key.text, {}]);
      } else if (!isEmpty(value) || !isEmptySection(field, shape)) {
        const mindsCut = !isMeantAsKey(value.cut?.key, node, shape, field);
        isAfterCut = mindsCut && value.cut?.by === 'comma';
        entries.push([key.text, this.read(value, field, mindsCut)]);
      }
    }
    // This keeps `__proto__` an ordinary key, which assignment would not.
    return Object.fromEntries(entries);
  }

  private unknownKey(key: ScalarNode, shape: Shape): Problem {
    const indent = key.text.startsWith('\u00A0') ? wrongIndent(this.text, key.start) : undefined;
    if (indent) return indent;
    const known = [...(shape.fields?.keys() ?? [])];
    const joined = missingSpace(key, known);
    if (joined) return joined;
    const noun = shape.role === 'check' || shape.role === 'evaluator' ? shape.role : 'key';
    const unknown = `Unknown ${noun} "${oneLine(key.text)}".`;
    const say = (advice: string) => problem('unknown-key', key, `${unknown} ${advice}`);
    if (key.text === 'cases' && shape === this.root) return say('Cases belong in a *.cases.yaml file.');
    const home = [...(shape.fields ?? [])].find(([, field]) => (field.item ?? field).fields?.has(key.text));
    if (home && noun === 'key') return say(`It belongs under "${home[0]}".`);
    if (noun === 'evaluator' && key.text === 'name')
      return say('Its name is the key, as in clarity: { threshold: 0.5 }.');
    const meant = nearest(key.text, known);
    if (meant === undefined) return say(`The ${noun}s here are ${known.join(', ')}.`);
    return { ...say(`Did you mean "${meant}"?`), fix: replacement(key, meant, `Change to "${meant}"`) };
  }
}

/** YAML reads `key:value` as one word. */
export function missingSpace(word: ScalarNode, keys: string[]): Problem | undefined {
  const key = word.style === 'plain' ? keys.find((each) => word.text.startsWith(`${each}:`)) : undefined;
  if (key === undefined) return undefined;
  const fix = replacement(word, `${key}: ${word.text.slice(key.length + 1).trim()}`, 'Add the space');
  return problem('yaml-syntax', word, `Put a space after "${key}:".`, fix);
}

/** The words after a comma may be a key of this map that is misspelt or has no value yet, which is an error of its own. */
function isMeantAsKey(key: string | undefined, node: MapNode, { rest, fields }: Shape, before: Shape): boolean {
  if (key === undefined || !fields || !entryOf(node, key)) return false;
  return rest ? fields.has(key) : !before.text || nearest(key, fields.keys()) !== undefined;
}

/** A heading such as `checks:` with nothing under it yet is the same as none. */
function isEmptySection(field: Shape, parent: Shape): boolean {
  const isSection = !field.text && (field.item ?? field.fields) !== undefined;
  return field.optional && isSection && parent.role !== 'check';
}

function scalarValue(node: ScalarNode, shape: Shape): Json {
  const { value, text } = node;
  if (typeof value === 'string' || isEmpty(node)) return value;
  if (typeof value === 'number' && shape.number) return shape.text && losesDigits(value, text) ? text : value;
  return shape.text && !isFree(shape) && !shape.values.includes(value) ? text : value;
}

/** A postcode's leading zero, a phone number's plus and an id too long for a double are not in the number that YAML makes of it. */
function losesDigits(value: number, text: string): boolean {
  return (
    !Number.isFinite(value) || /^(?:0\d|\+\d{7,}$)/.test(text) || (/^-?\d+$/.test(text) && !Number.isSafeInteger(value))
  );
}
