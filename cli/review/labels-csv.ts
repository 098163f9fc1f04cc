import type { Label } from '../../core/insight/review/calibration';
import { readCsv, type Row } from '../../core/scaffold/convert/rows';
import type { Side } from '../../core/store/review-records';
import { UserError } from '../../core/util/errors';
import { oneLine, plural } from '../../core/util/format';
import { asText } from '../../core/util/json';

const REQUIRED = ['human', 'judge'];
const WORDS: Record<Side, RegExp> = {
  pass: /^(?:true|pass|yes|1(?:[.,]0+)?)$/i,
  fail: /^(?:false|fail|no|0(?:[.,]0+)?)$/i,
};

function cellsOf({ fields }: Row, file: string): Map<string, string> {
  const cells = new Map<string, string>();
  for (const [column, value] of Object.entries(fields)) {
    const name = column.toLowerCase();
    if (cells.has(name) && REQUIRED.includes(name))
      throw new UserError(`${file} has two columns named "${name}". Rename one.`);
    cells.set(name, asText(value).trim());
  }
  const missing = REQUIRED.find((name) => !cells.has(name));
  if (missing === undefined) return cells;
  const found = oneLine(Object.keys(fields).join(', '), 200);
  throw new UserError(
    `${file} has no "${missing}" column. Its header must name "human" and "judge", and names: ${found}.`,
  );
}

function sideIn(cells: Map<string, string>, column: string, where: string): Side | null {
  const text = cells.get(column) ?? '';
  if (text === '') return null;
  if (WORDS.pass.test(text)) return 'pass';
  if (WORDS.fail.test(text)) return 'fail';
  throw new UserError(
    `${where}: ${column} is "${oneLine(text, 40)}". Write true or false, pass or fail, yes or no, or 1 or 0.`,
  );
}

/** An empty cell is no verdict, and is never read as a fail. */
export function readLabels(file: string): { labels: Label[]; notes: string[] } {
  const rows = readCsv(file, (column) => REQUIRED.includes(column.toLowerCase()));
  const unlabelled: string[] = [];
  const labels = rows.flatMap((row): Label[] => {
    const cells = cellsOf(row, file);
    const human = sideIn(cells, 'human', row.where);
    const judge = sideIn(cells, 'judge', row.where);
    if (human === null) {
      unlabelled.push(row.where);
      return [];
    }
    const cell = (name: string) => cells.get(name) || undefined;
    const assertion = cell('assertion') ?? cell('criteria');
    const more = { evaluator: cell('evaluator'), pattern: cell('pattern'), length: cells.get('answer')?.length };
    return [{ name: row.where, human, judge, assertion, ...more }];
  });
  if (labels.length === 0) throw new UserError(`${file} has no row with a verdict under "human" and "judge".`);
  const note = `Left out ${plural(unlabelled.length, 'row')} with no human verdict, such as ${unlabelled[0]}.`;
  return { labels, notes: unlabelled.length > 0 ? [note] : [] };
}
