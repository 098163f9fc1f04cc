import { stripVTControlCharacters } from 'node:util';
import type { Summary } from '../../core/trace/status';
import { STATUSES, type Status } from '../../core/trace/verdict';
import { sum } from '../../core/util/collections';
import { formatCount, oneLine } from '../../core/util/format';
import { colors, inStatusColor, plain, print } from '../output';

/** Unlike in shape as well as colour, so that a bar still reads in a log file. */
const FILLS = { pass: '█', fail: '░', error: '▒', ungraded: '·' };

/** Outside text, fit for one cell. */
export function cell(text: string, length = 40): string {
  return plain(oneLine(text, length));
}

export function bar(summary: Summary, width: number): string {
  // Each status that occurs gets a place, so that one failure in a thousand is not rounded away.
  const placesOf = (status: Status) =>
    summary[status] && Math.max(1, Math.round((summary[status] / summary.total) * width));
  const [commonest] = STATUSES.toSorted((a, b) => summary[b] - summary[a]);
  const spare = summary.total === 0 ? 0 : width - sum(STATUSES.map(placesOf));
  return STATUSES.map((status) =>
    inStatusColor(status, FILLS[status].repeat(placesOf(status) + (status === commonest ? spare : 0))),
  ).join('');
}

export function printHeading(title: string, note = ''): void {
  print(`\n${colors.bold(title)}${note && colors.dim(`  ${note}`)}`);
}

export function printCaveats(caveats: readonly string[]): void {
  for (const caveat of caveats) print(inStatusColor('error', `! ${cell(caveat, 400)}`));
}

export function printTable(rows: readonly string[][]): void {
  const widthOf = (text = '') => stripVTControlCharacters(text).length;
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => widthOf(row[column])))) ?? [];
  for (const row of rows) {
    const cells = row.map((text, column) => text + ' '.repeat((widths[column] ?? widthOf(text)) - widthOf(text)));
    print(`  ${cells.join('  ')}`.trimEnd());
  }
}

export function printRest(total: number, shown: number): void {
  if (total > shown) print(colors.dim(`  and ${formatCount(total - shown)} more`));
}
