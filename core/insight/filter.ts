import * as z from 'zod';
import type { Result, Run } from '../store/records';
import { byUrgency } from '../trace/urgency';
import { statusSchema, type Status } from '../trace/verdict';
import { FIGURE_KEYS, FIGURES, measurer, type FigureKey } from './figures';
import { attemptsDue, passesOf } from './results';
import { DIMENSION_KEYS, DIMENSIONS, statusBy } from './slices';

/** Null picks the results that have none. */
const name = z.string().nullable().optional();

/** Names the results behind a figure. A result has to meet every field that is set. */
export const filterSchema = z.object({
  /** With `evaluator`, that evaluator's status. */
  status: statusSchema.optional(),
  config: name,
  trait: name,
  distractor: name,
  evaluator: z.string().optional(),
  source: name,
  tag: name,
  suite: z.string().optional(),
  figure: z.enum(FIGURE_KEYS).optional(),
  flaky: z.literal(true).optional(),
  /** Those with an attempt that did not pass, which are what lowers pass^k. */
  unreliable: z.literal(true).optional(),
  /** Words that must all occur in the id, the question, an answer or a reason. */
  search: z.string().optional(),
});
export type Filter = z.infer<typeof filterSchema>;

export interface Match {
  result: Result;
  /** The result's status, or that of the filter's evaluator. */
  status: Status;
  /** The result's own value of the filter's figure. */
  value?: number;
}

export function statusUnder({ evaluator }: Filter, result: Result): Status {
  return evaluator === undefined ? result.status : statusBy(evaluator, result);
}

/** Worst first: by the figure where there is one, otherwise by status. Ties keep the run's order. */
export function resultsBehind(run: Run, filter: Filter): Match[] {
  const matches = run.results
    .filter(predicateOf(filter))
    .map((result) => ({ result, status: statusUnder(filter, result) }))
    .filter(({ status }) => filter.status === undefined || status === filter.status);
  if (filter.figure) return rankBy(filter.figure, run, matches);
  return matches.sort(byUrgency);
}

function rankBy(key: FigureKey, { header }: Run, matches: Match[]): Match[] {
  const measure = measurer(key, header);
  const { ideal } = FIGURES[key];
  return matches
    .flatMap((match) => {
      const { value } = measure(match.result.attempts);
      return value === null || value === ideal ? [] : { ...match, value };
    })
    .sort((a, b) => (ideal === 1 ? a.value - b.value : b.value - a.value));
}

function predicateOf(filter: Filter): (result: Result) => boolean {
  const tests: ((result: Result) => boolean)[] = [];
  for (const dimension of DIMENSION_KEYS) {
    const wanted = filter[dimension];
    const namesOf = DIMENSIONS[dimension];
    if (wanted === null) tests.push((result) => namesOf(result).length === 0);
    else if (wanted !== undefined) tests.push((result) => namesOf(result).includes(wanted));
  }
  if (filter.config !== undefined) tests.push(({ config }) => config === filter.config);
  if (filter.flaky) tests.push(({ flaky }) => flaky);
  if (filter.unreliable) {
    tests.push((result) => passesOf(result) < attemptsDue(result));
  }
  if (filter.search) tests.push(searchFor(filter.search, searchedTextsOf));
  return (result) => tests.every((test) => test(result));
}

/** Whether all the words occur, in any letter case, among an item's texts. */
export function searchFor<Item>(search: string, textsOf: (item: Item) => (string | null)[]): (item: Item) => boolean {
  const words = search.toLowerCase().match(/\S+/g) ?? [];
  return (item) => {
    const text = textsOf(item).join('\n').toLowerCase();
    return words.every((word) => text.includes(word));
  };
}

function searchedTextsOf({ case: id, config, question, traits, distractors, tags, attempts }: Result) {
  const said = attempts.flatMap(({ preview, verdicts }) => [preview, ...verdicts.map(({ reason }) => reason)]);
  return [id, config, question, ...traits, ...distractors, ...tags, ...said];
}
