import * as z from 'zod';

/** Models that are not held to a schema write `MET` or `Not applicable`. */
export function word<const Words extends readonly [string, ...string[]]>(words: Words) {
  const tidy = (value: unknown) =>
    typeof value === 'string' ? value.trim().toLowerCase().replace(/[ -]/g, '_') : value;
  return z.preprocess(tidy, z.enum(words));
}

/** A mark from 1 to 5. It is an enum because some endpoints refuse numeric bounds. */
export const mark = z.preprocess(
  (value) => (typeof value === 'string' && /^[1-5]$/.test(value) ? Number(value) : value),
  z.literal([1, 2, 3, 4, 5]),
);

/** Quotes only illustrate a verdict, so a reply without them still counts. */
export const quotes = z.preprocess((value) => value ?? [], z.array(z.string()));

export const QUOTE_RULE =
  'In "quotes", copy up to three short passages that decided it, character for character, from the record. ' +
  'Leave the list empty where the point is that something is absent.';

/** Entries are matched by id, never by place, so each id must be there exactly once. */
export function onePerId<Entry extends { id: string }>(entry: z.ZodType<Entry>, ids: string[]) {
  return z.array(entry).superRefine((entries, context) => {
    for (const id of ids) {
      const count = entries.filter((each) => each.id === id).length;
      if (count !== 1) context.addIssue(`${count === 0 ? 'no verdict' : 'more than one verdict'} for ${id}`);
    }
  });
}
