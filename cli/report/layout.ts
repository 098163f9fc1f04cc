import { stripVTControlCharacters } from 'node:util';
import type { Summary } from '../../core/trace/status';
import { STATUSES } from '../../core/trace/verdict';
import { formatCount, oneLine } from '../../core/util/format';
import { colors, inStatusColor, plain, print } from '../output';

/** Unlike in shape as well as colour, so that a bar still reads in a log file. */
const FILLS = { pass: '█', fail: '░', error: '▒', ungraded: '·' };

/** Outside text, fit for one cell. */
export function cell(text: string, length = 40): string {
  return plain(oneLine(text, length));
}

export function bar(summary: Summary, width: number): string {
  const parts = STATUSES.filter((status) => summary[status] > 0);
  // Each status that occurs gets a place first, so that one failure in a thousand is not rounded away.
  const spare = width - parts.length;
  let counted = 0;
  const edge = () => Math.round((counted / summary.total) * spare);
  const pieces = parts.map((status) => {
    const start = edge();
    counted += summary[status];
    return inStatusColor(status, FILLS[status].repeat(1 + edge() - start));
  });
  return pieces.join('');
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
