import picocolors from 'picocolors';
import { MARKS } from '../core/insight/marks';
import type { Status } from '../core/trace/verdict';

export const colors = picocolors.createColors(
  !process.env.NO_COLOR && (Boolean(process.env.FORCE_COLOR) || process.stdout.isTTY === true),
);

/** Makes a user's or an agent's text safe to print: it can neither drive the terminal nor command a CI runner. */
export function plain(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '\uFFFD')
    .replace(/^([^\S\n]*):(?=:)/gm, '$1:\u200B')
    .replace(/##(?=\[|vso\[|teamcity\[)/g, '##\u200B');
}

/** Writes a line to stdout. Outside text goes through `plain` first. */
export function print(line = ''): void {
  process.stdout.write(`${line}\n`);
}

/** Writes a line to stderr, where it cannot spoil `--json`. */
export function printNote(text: string): void {
  process.stderr.write(`${plain(text)}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined));
}

const STATUS_COLORS = { pass: colors.green, fail: colors.red, error: colors.yellow, ungraded: colors.dim };

export function statusMark(status: Status): string {
  return inStatusColor(status, MARKS[status]);
}

export function inStatusColor(status: Status, text: string): string {
  return STATUS_COLORS[status](text);
}
