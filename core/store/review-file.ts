import { existsSync } from 'node:fs';
import { readText, writeWhole } from '../system/files';
import { UserError } from '../util/errors';
import { isObject, tryParseJson } from '../util/json';
import { entrySchema, REVIEW_VERSION, type Entry } from './review-records';

export interface Line {
  number: number;
  text: string;
  /** Absent where the line is damaged. */
  entry?: Entry;
}

/** Both sides of a conflict are whole entries, so reading past its markers resolves it. */
const CONFLICT_MARKER = /^(?:<{7}|\|{7}|={7}|>{7})/;

/** Lines that are among `earlier` are not parsed again. */
export function readReviewLines(file: string, earlier: readonly Line[] = []): Line[] {
  if (!existsSync(file)) return [];
  const known = new Map(earlier.map(({ text, entry }) => [text, entry]));
  return readText(file)
    .split(/\r\n?|\n/)
    .flatMap((written, index) => {
      // Trimming also takes off a byte order mark that a merge has moved into the middle.
      const text = written.trim();
      if (!text || CONFLICT_MARKER.test(text)) return [];
      const entry = known.get(text);
      if (entry) return { number: index + 1, text, entry };
      const value = tryParseJson(text);
      if (isObject(value) && typeof value.v === 'number' && value.v > REVIEW_VERSION) {
        throw new UserError(
          `${file} was written by a newer Casetrace (format ${value.v}). Upgrade to use its reviews.`,
        );
      }
      return { number: index + 1, text, entry: entrySchema.safeParse(value).data };
    });
}

/** The latest entry of each id. A tie goes by the text, so that the order of a merge decides nothing. */
export function latestEntries(lines: readonly Line[]): Map<string, Entry> {
  const latest = new Map<string, { entry: Entry; text: string }>();
  for (const { entry, text } of lines) {
    if (!entry) continue;
    const held = latest.get(entry.id);
    const lead = held ? Date.parse(entry.at) - Date.parse(held.entry.at) : 1;
    if (lead > 0 || (lead === 0 && held && text > held.text)) latest.set(entry.id, { entry, text });
  }
  return new Map([...latest].map(([id, { entry }]) => [id, entry]));
}

/**
 * Puts entries in the place of those with their ids, and keeps every other line as it is, damaged ones too.
 * Lines are sorted, and begin with a digest, so that two branches seldom write at the same place.
 */
export function writeReviewLines(file: string, lines: readonly Line[], entries: readonly Entry[]): void {
  const replaced = new Set(entries.map(({ id }) => id));
  const kept = lines.filter(({ entry }) => !entry || !replaced.has(entry.id)).map(({ text }) => text);
  const added = entries.map(({ v, id, kind, ...rest }) => JSON.stringify({ v, id, kind, ...rest }));
  writeWhole(file, `${[...new Set([...kept, ...added])].sort().join('\n')}\n`);
}
