import * as z from 'zod';

export function parseHttpUrl(text: string): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : undefined;
}

/** A variable may hold any part of a URL, so only what stands before the first one is known to be wrong. */
function mayBecomeHttpUrl(text: string): boolean {
  const start = /^\s*(.*?)\$\{env:[^}]*\}/s.exec(text)?.[1]?.toLowerCase();
  if (start === undefined) return parseHttpUrl(text) !== undefined;
  return ['http:', 'https:'].some((scheme) => start.startsWith(scheme) || scheme.startsWith(start));
}

/** A URL as a suite writes it. The message does not repeat it, since it may hold a password. */
export const urlSetting = z
  .string()
  .refine(mayBecomeHttpUrl, 'Write a whole URL that starts with http:// or https://, or take it from ${env:NAME}.');
