import type { Trace } from '../../trace/trace';
import type { Evidence } from '../../trace/verdict';
import { asText } from '../../util/json';
import { lookupsOf } from '../missing-facts';

const MOST_QUOTES = 5;
const LONGEST_QUOTE = 1000;

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\d]+/gu, '');
}

/** Matches a passage whatever a judge did to its case, spacing, quotation marks, dashes and emphasis. */
function loosely(passage: string): RegExp {
  const source = passage
    .replace(/[*`]/g, '')
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/./gsu, (character) => {
      if (character === ' ') return '[\\s*`]{1,20}';
      if (/['‘’]/.test(character)) return "['‘’]";
      if (/["“”]/.test(character)) return '["“”]';
      if (/[-‑–—]/.test(character)) return '[-‑–—]';
      return /[\p{L}\d]/u.test(character) ? character : `[*\`]{0,3}${character.replace(/[$^\\.+?()[\]{}|/]/, '\\$&')}`;
    });
  return new RegExp(source, 'iu');
}

/** A function that finds a judge's quotes in the trace, and marks as unverified those that are not there. */
export function quoteFinder(trace: Trace): (quotes: string[]) => Evidence[] {
  let places: { step?: number; text: string; letters?: string }[] | undefined;

  function find(passage: string): Evidence | undefined {
    places ??= [
      { text: trace.output ?? '' },
      ...lookupsOf(trace).flatMap(({ id, name, input, output, error }) =>
        [output, input, error, name].map((part) => ({ step: id, text: asText(part) })),
      ),
      ...trace.conversation.map(({ content }) => ({ text: content })),
    ];
    const exact = places.find(({ text }) => text.includes(passage));
    if (exact) return { step: exact.step, quote: passage };
    const letters = lettersOf(passage);
    if (letters === '' || passage.length > LONGEST_QUOTE) return undefined;
    for (const place of places) {
      // The plain search rules out most places at a fraction of the pattern's cost.
      place.letters ??= lettersOf(place.text);
      const quote = place.letters.includes(letters) && loosely(passage).exec(place.text)?.[0];
      if (quote) return { step: place.step, quote };
    }
    return undefined;
  }

  function locate(quote: string): Evidence[] {
    const whole = find(quote);
    if (whole) return [whole];
    // A judge leaves words out with an ellipsis.
    const parts = quote.split(/\.{3}|…/);
    const found = parts
      .map((part) => part.replace(/^[\s"“]+|[\s"”]+$/g, ''))
      .filter(Boolean)
      .map(find);
    return found.every((each) => each !== undefined) ? found : [{ quote, unverified: true }];
  }

  return (quotes) =>
    quotes
      .map((quote) => quote.trim())
      .filter(Boolean)
      .slice(0, MOST_QUOTES)
      .flatMap(locate);
}
