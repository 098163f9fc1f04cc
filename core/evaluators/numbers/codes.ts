import { blanks } from './digits';

/** Digits that identify and do not measure: ids, hashes, phone numbers and the like. */

/** Base64, a UUID, or a long word. */
const LONG_TOKEN =
  /(?<![a-z\d])(?:[a-z\d+/]{200}[a-z\d+/]*|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[a-z\d]{12,})(?![a-z\d])/gi;

function isOpaque(token: string): boolean {
  if (/^[\da-f-]+$/i.test(token)) return /\d/.test(token) && /\D/.test(token);
  // An x joins the sides of "100x200x300mm".
  return (token.match(/\d[a-wyz]/gi)?.length ?? 0) >= 3;
}

/** Takes out UUIDs, hashes, keys and encoded images, which hold most small numbers by chance and so count only whole. */
export function splitOpaqueIds(text: string): { ids: string[]; rest: string } {
  const ids: string[] = [];
  const rest = text.replace(LONG_TOKEN, (token) => {
    if (!isOpaque(token)) return token;
    ids.push(token);
    return blanks(token);
  });
  return { ids, rest };
}

/** Phone, card and tracking numbers, which each writer groups in their own way. */
export const GROUPED_DIGITS = /\d{3}\.\d{3}\.\d{4}|\d(?:[ ()-]{0,2}\d){6,40}/g;

export const ungrouped = (digits: string) => digits.replace(/\D/g, '');

/** How "ending in 4242" is looked up. */
export const endingOf = (digits: string) => `…${digits.slice(-4)}`;

/** The word that some digits are part of, such as "A-1009" or "27C". */
export function tokenAround(before: string, digits: string, after: string): string {
  return `${/(?:[a-z]+[-_])?[a-z\d]*$/i.exec(before)?.[0]}${digits}${/^[a-z\d]*/i.exec(after)?.[0]}`;
}

/** What "M3" and "M4" have in common. Only a word with a single digit has one. */
export function familyOf(token: string): string | undefined {
  return /^\D*\d\D*$/.test(token) && token.length > 1 ? token.toLowerCase().replace(/\d/, '#') : undefined;
}
