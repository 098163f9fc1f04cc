import { messageOf } from '../util/errors';

export interface RegexFlags {
  ignore_case?: boolean;
  multiline?: boolean;
}

/** Unicode mode gives `\p{L}` its meaning, but refuses harmless escapes such as `\-`, so it is only the first choice. */
export function compileRegex(source: string, { ignore_case, multiline }: RegexFlags = {}): RegExp {
  const flags = `${ignore_case ? 'i' : ''}${multiline ? 'm' : ''}`;
  try {
    return new RegExp(source, `${flags}u`);
  } catch (error) {
    if (escapesIn(source).some((letter) => letter === 'p' || letter === 'P')) throw error;
    return new RegExp(source, flags);
  }
}

function escapesIn(source: string): string[] {
  return [...source.matchAll(/\\(.)/gs)].map(([, letter = '']) => letter);
}

/** JavaScript would read these as plain letters, and the check would quietly test something else. */
const FOREIGN_ESCAPES = new Map([
  ['A', '^'],
  ['Z', '$'],
  ['z', '$'],
  ['h', '[ \\t]'],
  ['R', '\\r?\\n'],
]);

/** Why a user's pattern cannot be used. It is only compiled, never run. */
export function regexProblem(source: string): string | undefined {
  const foreign = escapesIn(source).find((letter) => FOREIGN_ESCAPES.has(letter));
  if (foreign) return `JavaScript patterns have no \\${foreign}. Write ${FOREIGN_ESCAPES.get(foreign)} instead.`;
  if (/\[:(?:alpha|digit|alnum|space|upper|lower|punct):\]\]/.test(source)) {
    return 'JavaScript patterns have no POSIX classes. Write \\d, \\s, \\w or a range instead.';
  }
  if (/^\(\?[imsx]+\)/.test(source)) {
    return 'JavaScript patterns take no leading flags. Write { pattern: ..., ignore_case: true } instead.';
  }
  if (/^\/.+\/[gimsu]*$/s.test(source)) {
    return 'Write the pattern without slashes around it, and ignore_case: true for the flag i. A slash to be matched is \\/.';
  }
  if (source.includes('\b'))
    return 'In double quotes, YAML reads \\b as a backspace. Put the pattern in single quotes.';
  try {
    compileRegex(source);
    return undefined;
  } catch (error) {
    return `This is not a valid regular expression: ${messageOf(error).split(': ').at(-1)?.toLowerCase()}.`;
  }
}

/**
 * An upper bound on the backtracking that `source` can do over `length` characters. It errs upwards only:
 * anything that looks like a choice counts as one, and a repeated group has no bound at all.
 */
export function worstCaseSteps(source: string, length: number): number {
  if (/\)[*+{]|\\[1-9k]/.test(source)) return Infinity;
  const open = source.match(/[*+]|\{\d*,/g)?.length ?? 0;
  const choices = source.match(/[?|]/g)?.length ?? 0;
  const width = source.includes('{') ? Math.max(source.length, length) : source.length;
  return (length + 1) ** (open + 1) * 2 ** choices * width;
}
