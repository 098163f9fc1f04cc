import { stripVTControlCharacters } from 'node:util';
import { oneLine } from '../core/util/format';

const ZERO_WIDTH_SPACE = '\u200b';

/** Without the escape sequences that the test output's terminal would obey. */
export function withoutControls(text: string): string {
  return stripVTControlCharacters(text).replace(/(?![\n\t])\p{Cc}/gu, '');
}

/** Even in plain strings, the editor draws `$(name)` as an icon and makes `[text](command:...)` a link. */
export function inert(text: string): string {
  return withoutControls(text).replace(/([$\]])\(/g, `$1${ZERO_WIDTH_SPACE}(`);
}

export function inertLine(text: string, length?: number): string {
  return inert(oneLine(text, length));
}
