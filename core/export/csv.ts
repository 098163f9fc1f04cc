import { stringify } from 'csv-stringify/sync';
import { measurer } from '../insight/figures';
import { passesOf } from '../insight/results';
import { DIMENSIONS, groupByEach, statusBy } from '../insight/slices';
import { reasonOf } from '../insight/wording';
import type { Result, Run } from '../store/records';
import { userTurns } from '../trace/user-signals';
import { truncate } from '../util/format';
import type { BodyReader } from './formats';

/** Excel spills what is past 32,767 characters into a new row, where it could start a formula. */
const CELL_LENGTH = 32_000;

const FIGURE_COLUMNS = [
  'latency_median_ms',
  'tokens_per_task',
  'cost_per_task_usd',
  'steps_per_task',
  'tool_calls_per_task',
] as const;

const COLUMNS = ['suite', 'case', 'config', 'status', 'passes', 'attempts', 'question', 'answer', 'reason'];
const LABEL_COLUMNS = ['traits', 'distractors', 'tags'] as const;

const FIGURE_LIKE = /^\d[\d.,:/ -]*(?:e\d+|%)?$/i;
const READS_AS_WRITTEN = /^(?:0|[1-9]\d{0,10})$/;

/** Quotes do not stop a spreadsheet from making 7 of 007, 1.1 of 1.10, or a date of 3-4. */
function textCell(text: string): string {
  const cut = truncate(text, CELL_LENGTH);
  return FIGURE_LIKE.test(cut) && !READS_AS_WRITTEN.test(cut) ? `'${cut}` : cut;
}

/** A row per result. An empty cell is unknown. */
export function toCsv(run: Run, bodies: BodyReader): string {
  const evaluators = [...groupByEach(run.results, DIMENSIONS.evaluator).keys()];
  const measures = FIGURE_COLUMNS.map((key) => measurer(key, run.header));
  const rowOf = (result: Result) => {
    const { suite, case: id, config, status, attempts, shown } = result;
    const trace = shown && bodies.body(run, shown).trace;
    const own = new Set(DIMENSIONS.evaluator(result));
    return [
      ...[suite, id, config, status, passesOf(result), attempts.length],
      ...[(trace && userTurns(trace).join('\n')) || result.question, trace?.output, reasonOf(result)],
      ...LABEL_COLUMNS.map((column) => result[column].join(', ')),
      result.source,
      ...measures.map((measure) => measure(attempts).value),
      ...evaluators.map((evaluator) => (own.has(evaluator) ? statusBy(evaluator, result) : null)),
    ];
  };
  const head = [
    ...COLUMNS,
    ...LABEL_COLUMNS,
    'source',
    ...FIGURE_COLUMNS,
    ...evaluators.map((name) => `verdict:${name}`),
  ];
  return stringify([head, ...run.results.map(rowOf)], {
    bom: true,
    record_delimiter: 'windows',
    quoted_string: true,
    escape_formulas: true,
    cast: { string: textCell, number: (value) => String(Number(value.toPrecision(10))) },
  });
}
