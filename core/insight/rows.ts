import * as z from 'zod';
import type { Result, Run } from '../store/records';
import { keyOnly, type ResultKey } from '../trace/result-key';
import type { Status } from '../trace/verdict';
import { groupBy } from '../util/collections';
import { oneLine } from '../util/format';
import { filterSchema, resultsBehind, statusUnder, type Filter, type Match } from './filter';
import { caseKeyOf, passesOf } from './results';
import { formatVerdict, reasonOf } from './wording';

export const ROWS_PER_PAGE = 100;
/** Of a question, an answer or a reason in a row. */
export const TEXT_LENGTH = 240;

export const rowQuerySchema = z.object({
  filter: filterSchema,
  /** One row per case, with all its matrix entries, in place of one per result. */
  byCase: z.boolean(),
  /** From 0. */
  page: z.int().min(0),
});
export type RowQuery = z.infer<typeof rowQuerySchema>;

/** What a list shows. */
export type View = Omit<RowQuery, 'page'>;
export const WHOLE_RUN: View = { filter: {}, byCase: false };

export interface Cell {
  key: ResultKey;
  status: Status;
  answer: string | null;
  /** Why it did not pass. */
  reason: string;
  /** The question is the first turn's, and the answer the last's. */
  turns: number;
  passes: number;
  attempts: number;
  flaky: boolean;
  /** Its own value of the filter's figure. */
  value?: number;
}

export interface Row {
  question: string;
  cells: Cell[];
}

export interface RowPage {
  page: number;
  /** The run's matrix entries. */
  configs: (string | null)[];
  /** The rows on all pages. */
  total: number;
  rows: Row[];
}

export function pageOf<Item>(items: readonly Item[], page: number): Item[] {
  return items.slice(page * ROWS_PER_PAGE, (page + 1) * ROWS_PER_PAGE);
}

/** One page of the list of results. */
export function rowsOf(run: Run, { filter, byCase, page }: RowQuery): RowPage {
  const matches = resultsBehind(run, filter);
  const groups = byCase ? sideBySide(run, filter, matches) : matches.map((match) => [match]);
  const rows = pageOf(groups, page).map((group) => ({
    question: oneLine(group[0]?.result.question ?? '', TEXT_LENGTH),
    cells: group.map((match) => cellOf(match, filter)),
  }));
  return { page, configs: [...new Set(run.results.map(({ config }) => config))], total: groups.length, rows };
}

function sideBySide({ results }: Run, filter: Filter, matches: Match[]): Match[][] {
  const byCase = groupBy(results, caseKeyOf);
  const matchOf = new Map(matches.map((match) => [match.result, match]));
  return [...new Set(matches.map(({ result }) => caseKeyOf(result)))].map((key) =>
    (byCase.get(key) ?? []).map((result) => matchOf.get(result) ?? { result, status: statusUnder(filter, result) }),
  );
}

export function cellOf(match: Match, { evaluator }: Filter): Cell {
  const { result, status, value } = match;
  const preview = result.shown?.preview ?? null;
  return {
    key: keyOnly(result),
    status,
    answer: preview && oneLine(preview, TEXT_LENGTH),
    reason: oneLine(evaluator === undefined ? reasonOf(result) : reasonBy(evaluator, result, status), TEXT_LENGTH),
    turns: result.shown?.stats.turns ?? 0,
    passes: passesOf(result),
    attempts: result.attempts.length,
    flaky: result.flaky,
    value,
  };
}

function reasonBy(evaluator: string, result: Result, status: Status): string {
  if (status === 'pass') return '';
  const verdict = result.attempts
    .flatMap(({ verdicts }) => verdicts)
    .find((each) => each.evaluator === evaluator && each.status === status);
  return verdict ? formatVerdict(verdict) : reasonOf(result);
}
