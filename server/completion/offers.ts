import { CompletionItemKind } from 'vscode-languageserver';
import { classifyAssertion } from '../../core/evaluators/assertion-patterns';
import { flowText, styleOf } from '../../core/suite/edits/style';
import { describeShape, isFree, type Shape } from '../../core/suite/schema/shape';
import { childOf, entriesOf, itemsOf, textOf, type Node } from '../../core/suite/yaml/tree';
import { oneLine, plural } from '../../core/util/format';
import { isObject } from '../../core/util/json';
import { definitionOf, siblingOf, type Place } from '../cursor';
import { asPlain, markdown, yamlBlock } from '../markdown';
import type { SourceFile } from '../source-file';
import { newCaseOffers } from './new-case';
import { escapeSnippet, type Offer } from './offer';
import { knownValues, ownInputs } from './own-inputs';

const PATTERNS = [
  ['Bonus: X', 'Bonus: ${1:what is good to have}'],
  ['X OR Y', '${1:One good answer} OR ${2:another}'],
  ['If C, X', 'If ${1:a condition}, ${2:what the answer does then}'],
  ['Asks about X before Y', 'Asks about ${1:what is unclear} before ${2:answering}'],
] as const;

function nameOffer(name: string, kind: CompletionItemKind, detail?: string, meaning?: string): Offer {
  const documentation = meaning ? markdown(asPlain(meaning)) : undefined;
  return { label: name, kind, name, snippet: escapeSnippet(flowText(name)), detail, documentation };
}

/** The keys that the map at `place` may still take. */
export function keyOffers(file: SourceFile, place: Place, shape: Shape, inFlow: boolean): Offer[] {
  const taken = new Set(entriesOf(place.node).map(({ key }) => key.text));
  if (!place.parent) {
    for (const { reading } of file.document.settingsPieces)
      for (const key of reading.settings?.keys.keys() ?? []) taken.add(key);
  }
  // A check is a map of one key, so a second has no place in it.
  if ((shape.role === 'check' || shape.role === 'evaluator') && taken.size > 1) return [];
  const offers = [...(shape.fields ?? [])].map(([key, field]): Offer => {
    const definition = definitionOf(shape, key);
    const value = field.item && !isFree(field) && field.item.role?.match(/^(trait|distractor|tag)$/);
    return {
      label: key,
      name: key,
      kind: definition ? CompletionItemKind.Function : CompletionItemKind.Property,
      snippet: definition?.snippet ?? (value ? `${key}: [$0]` : `${key}:${opening(file, field, inFlow)}`),
      detail: definition ? undefined : describeShape(field),
      documentation: markdown(field.description, definition && yamlBlock(`- ${definition.example}`)),
    };
  });
  return [...offers, ...ownKeyOffers(file, place, shape)].filter(({ label }) => !taken.has(label));
}

/** What follows a key's colon, up to where the user types. */
function opening(file: SourceFile, field: Shape, inFlow: boolean): string {
  if (field.text || field.number || field.values.length > 0) return ' $0';
  if (inFlow) return field.item ? ' [$0]' : ' { $0 }';
  const { indent, indentsLists } = styleOf(file.document);
  return field.item ? `\n${' '.repeat(indentsLists ? indent : 0)}- $0` : `\n${' '.repeat(indent)}$0`;
}

/** Keys that are names of the user's own: inputs, tools to declare, and the arguments of one. */
function ownKeyOffers(file: SourceFile, place: Place, { role }: Shape): Offer[] {
  const asKey = (offer: Offer) => ({ ...offer, snippet: `${offer.snippet}: $0` });
  if (isInputs(place)) {
    return ownInputs(file).map(({ key, cases, isRequired }) =>
      asKey(nameOffer(key, CompletionItemKind.Field, isRequired ? "in the target's body" : plural(cases, 'case'))),
    );
  }
  if (role === 'tools') return toolOffers(file).map(asKey);
  const tool = role === 'tool-args' ? textOf(siblingOf(place, 'tool')) : undefined;
  if (tool === undefined) return [];
  const { tools = {} } = file.context.settings;
  const properties = Object.hasOwn(tools, tool) ? tools[tool]?.parameters?.properties : undefined;
  const offers = new Map<string, Offer>();
  for (const [key, value] of file.seenTools.argumentsOf(tool)) {
    offers.set(key, nameOffer(key, CompletionItemKind.Field, `seen as ${oneLine(JSON.stringify(value), 40)}`));
  }
  for (const [key, schema] of Object.entries(isObject(properties) ? properties : {})) {
    const [type, meaning] = ['type', 'description'].map((field) =>
      isObject(schema) && typeof schema[field] === 'string' ? schema[field] : undefined,
    );
    offers.set(key, nameOffer(key, CompletionItemKind.Field, type, meaning));
  }
  return [...offers.values()].map(asKey);
}

function isInputs(place: Place | undefined): boolean {
  return place?.key?.text === 'inputs' && place.parent?.shape?.role === 'case';
}

/** What other cases have under this key of `inputs`. `typed` is the word at the cursor, which is counted too. */
export function inputValueOffers(file: SourceFile, { key, parent }: Place, typed: string): Offer[] {
  if (!key || !isInputs(parent)) return [];
  // With numbers in the list, Enter after a new 1 would take a known 10.
  return knownValues(file, key.text)
    .filter(([value, cases]) => typeof value !== 'number' && (cases > 1 || String(value) !== typed))
    .map(([value, cases]) => ({
      ...nameOffer(String(value), CompletionItemKind.Value, plural(cases, 'case')),
      snippet: escapeSnippet(flowText(value)),
    }));
}

function toolOffers(file: SourceFile): Offer[] {
  const { Method } = CompletionItemKind;
  const offers = new Map<string, Offer>();
  const written = file.context.layers.flatMap(({ piece }) => piece.reading.marks).filter(({ kind }) => kind === 'tool');
  for (const { name } of written) offers.set(name, nameOffer(name, Method, "from the suite's checks"));
  const { seenTools, document } = file;
  for (const name of seenTools.current((id) => document.tally.id.has(id))) {
    const detail = seenTools.wasCalled(name) ? 'called in a stored trace' : 'offered to the model';
    offers.set(name, nameOffer(name, Method, detail));
  }
  for (const [name, meaning] of file.context.names.tool) offers.set(name, nameOffer(name, Method, 'declared', meaning));
  return [...offers.values()];
}

/** What may be written as the value at a place of this shape. `list` is the list that it is an item of. */
export function valueOffers(file: SourceFile, shape: Shape, list: Node | undefined, inFlow: boolean): Offer[] {
  const taken = new Set(itemsOf(list).map((item) => textOf(childOf(item, 'tool') ?? item)));
  const unused = (offers: Offer[]) => offers.filter(({ label }) => !taken.has(label));
  switch (shape.role) {
    case 'trait':
    case 'distractor': {
      const counts = file.document.tally[shape.role];
      const offers = [...file.context.names[shape.role]].map(([name, meaning]) =>
        nameOffer(name, CompletionItemKind.EnumMember, plural(counts.get(name) ?? 0, 'case'), meaning),
      );
      return unused(offers);
    }
    case 'tag':
      return unused(
        [...file.document.tally.tag].map(([tag, count]) =>
          nameOffer(tag, CompletionItemKind.Value, plural(count, 'case')),
        ),
      );
    case 'tool-name':
      return shape.fields ? toolOffers(file) : unused(toolOffers(file));
    case 'assertion':
      return PATTERNS.map(([label, snippet]) => ({
        label,
        kind: CompletionItemKind.Snippet,
        snippet: inFlow ? `"${snippet}"` : snippet,
        documentation: markdown(classifyAssertion(label).reading),
      }));
    case 'case':
      return newCaseOffers(file, inFlow);
    case 'evaluator':
      return [];
    default:
      return shape.values.map((value) => ({
        label: String(value),
        name: String(value),
        kind: CompletionItemKind.Value,
        snippet: String(value),
      }));
  }
}
