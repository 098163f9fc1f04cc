import { InsertTextFormat, type CompletionItem } from 'vscode-languageserver';
import { textOf } from '../../core/suite/yaml/tree';
import type { Place } from '../cursor';
import type { SourceFile } from '../source-file';
import { newCaseOffers } from './new-case';
import { escapeSnippet, type Offer } from './offer';
import { inputValueOffers, keyOffers, valueOffers } from './offers';
import { overIndentedCaseAt, PLACEHOLDER, slotAt, type Slot } from './slot';

const SUGGEST_AGAIN = { title: 'Suggest', command: 'editor.action.triggerSuggest' };
/** With a word at the cursor, the editor would list only what is like that word. */
const EMPTY_FIRST_STOP = /(?<!\\)\$[01]/;

export interface CompletionOptions {
  /** The user typed a space, and did not ask for the list. */
  bySpace: boolean;
  snippets: boolean;
  /** The editor can be told to open the list again, for the value of a key. */
  resuggests: boolean;
}

export function complete(file: SourceFile, offset: number, options: CompletionOptions): CompletionItem[] {
  const slot = slotAt(file, offset);
  const isOpen = slot && !(options.bySpace && expectsEnter(slot));
  const here = isOpen ? itemsFor(file, slot, offersFor(file, slot), options) : [];
  const outer = overIndentedCaseAt(file, offset);
  if (!outer) return here;
  const cases = itemsFor(file, outer, withDash(newCaseOffers(file, false)), options);
  return [...here, ...cases.map((item) => ({ ...item, filterText: `- ${item.label}` }))];
}

function itemsFor(
  file: SourceFile,
  slot: Pick<Slot, 'word' | 'before'>,
  offers: Offer[],
  { snippets, resuggests }: CompletionOptions,
): CompletionItem[] {
  const range = file.rangeOf(slot.word);
  return offers.map(({ label, kind, snippet, detail, documentation }, index) => {
    // Editors indent a snippet's further lines like its first, which leaves out any dash on that line.
    const text = snippet.replaceAll('\n', `\n${' '.repeat(slot.before.trimStart().length)}`);
    return {
      label,
      kind,
      detail,
      documentation,
      labelDetails: detail === undefined ? undefined : { description: detail },
      sortText: String(index).padStart(4, '0'),
      insertTextFormat: snippets ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
      textEdit: { range, newText: snippets ? text : withoutStops(text, slot.before) },
      command: resuggests && EMPTY_FIRST_STOP.test(snippet) ? SUGGEST_AGAIN : undefined,
    };
  });
}

/** On a blank line, or after the key of a section, the next key may be Enter, which an open list would take. */
function expectsEnter({ before, kind, place: { key, shape } }: Slot): boolean {
  const opensSection =
    kind === 'value' && key !== undefined && !shape?.text && (shape?.item ?? shape?.fields) !== undefined;
  return before.trim() === '' || opensSection;
}

function withoutStops(snippet: string, before: string): string {
  return snippet
    .replace(
      /\\([$}\\])|\$\{\d+\|([^,|]*)[^}]*\}|\$\{\d+:((?:\\.|[^}])*)\}|\$\d/g,
      (_all, ...parts: (string | undefined)[]) => parts[0] ?? parts[1] ?? parts[2]?.replace(/\\(.)/g, '$1') ?? '',
    )
    .replaceAll('\n', `\n${/^\s*/.exec(before)?.[0]}`);
}

function offersFor(file: SourceFile, slot: Slot): Offer[] {
  const { place, after, before } = slot;
  const { node, shape } = place;
  if (!shape) return [];
  const onlyNames = (offers: Offer[]) =>
    offers.flatMap((offer) => (offer.name === undefined ? [] : [{ ...offer, snippet: escapeSnippet(offer.name) }]));

  if (slot.kind === 'key') {
    const isOnlyKey = node.kind === 'map' && node.entries.length === 1 && !node.flow;
    const keys = keyOffers(file, place, shape, isInFlow(place));
    if (/^["']?\s*:/.test(after)) return onlyNames(keys);
    if (shape.fields)
      return keys.map((offer) => (offer.snippet.includes(':') ? offer : { ...offer, snippet: `${offer.snippet}: ` }));
    return shape.item && isOnlyKey ? withDash(itemOffers(file, { node, shape: shape.item, parent: place })) : [];
  }

  if (textOf(node) !== PLACEHOLDER) return [];
  const known = inputValueOffers(file, place, slot.typed);
  if (node.kind === 'scalar' && node.style !== 'plain') {
    const offers = [...known, ...valueOffers(file, shape, place.parent?.node, false)];
    return shape.role === 'assertion' ? offers : onlyNames(offers);
  }
  if (place.parent?.node.kind === 'list') {
    const offers = itemOffers(file, place);
    return slot.needsDash ? withDash(offers) : offers;
  }
  if (!place.parent) return before === '' ? keyOffers(file, place, shape, false) : [];

  // After "key: ", a list or a map can only be opened in flow style.
  const values = [...known, ...valueOffers(file, shape, undefined, true)];
  if (values.length > 0 || shape.text || shape.number) return values;
  const wrapped = (offers: Offer[], open: string, close: string) =>
    offers.map((offer) => ({ ...offer, snippet: open + offer.snippet + close }));
  if (!shape.item) return wrapped(keyOffers(file, place, shape, true), '{ ', ' }');
  return wrapped(itemOffers(file, { node, shape: shape.item, parent: place }, true), '[', ']');
}

function isInFlow(place: Place | undefined): boolean {
  return place !== undefined && ((place.node.kind !== 'scalar' && place.node.flow) || isInFlow(place.parent));
}

/** A list item may be a value, or the first key of a map. */
function itemOffers(file: SourceFile, place: Place, inFlow = isInFlow(place)): Offer[] {
  const { shape } = place;
  if (!shape) return [];
  const keys = keyOffers(file, place, shape, inFlow).map((offer) =>
    inFlow && offer.snippet.includes(':') ? { ...offer, snippet: `{ ${offer.snippet} }` } : offer,
  );
  return [...valueOffers(file, shape, place.parent?.node, inFlow), ...keys];
}

function withDash(offers: Offer[]): Offer[] {
  return offers.map((offer) => ({ ...offer, snippet: `- ${offer.snippet.replaceAll('\n', '\n  ')}` }));
}
