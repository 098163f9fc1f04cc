import { UserError } from '../../util/errors';
import { oneLine } from '../../util/format';
import { asText, isObject, type Json, type JsonObject } from '../../util/json';
import { didYouMean } from '../../util/suggest';
import { attempt, NotConvertible, type IncomingCase, type Omission, type Outputs, type Reading } from './incoming';
import type { Row } from './rows';

const QUERY_COLUMNS = ['query', 'question', 'input', 'prompt', 'user_input'];
const EXPECTED_COLUMNS = [
  ...['expected', 'expected_output', 'expected_answer', 'expected_response', 'answer'],
  ...['reference', 'reference_answer', 'ground_truth', 'ideal', 'target'],
];

/** Unquoted, the OR of "Portland, OR 97201" would make either half enough. */
const literally = (text: string) => (/\bOR\s/.test(text) ? `“${text}”` : text);

/** How an expected answer is compared. Only a judge suits free text: "4" is contained in "42" too. */
export const MATCHES = {
  judge: (text: string): Outputs => ({
    assertions: [`Gives an answer that agrees with this reference: ${literally(text)}`],
  }),
  equals: (text: string): Outputs => ({ checks: [{ equals: text }] }),
  contains: (text: string): Outputs => ({ checks: [{ contains: text }] }),
};

export interface DatasetOptions {
  queryColumn?: string;
  expectedColumn?: string;
  /** Further columns for the agent. None goes unasked, as one may give the answer away. */
  inputColumns?: string[];
  match?: keyof typeof MATCHES;
}

/** "Expected Answer", "expectedAnswer" and "expected_answer" are one name. */
function isOneOf(column: string, names: readonly string[]): boolean {
  const bare = (name: string) => name.toLowerCase().replace(/[\s_-]/g, '');
  return names.some((name) => bare(name) === bare(column));
}

export function isQueryColumn(column: string, { queryColumn }: DatasetOptions = {}): boolean {
  return isOneOf(column, queryColumn === undefined ? QUERY_COLUMNS : [queryColumn]);
}

function chooseColumns(file: string, rows: readonly Row[], options: DatasetOptions) {
  const all = [...new Set(rows.flatMap(({ fields }) => Object.keys(fields)))];
  const listed = `Its columns are: ${all.join(', ')}.`;
  const named = (name: string) => {
    const column = all.includes(name) ? name : all.find((each) => isOneOf(each, [name]));
    if (column === undefined) throw new UserError(`${file} has no column "${name}".${didYouMean(name, all)} ${listed}`);
    return column;
  };
  const choose = (given: string | undefined, usual: string[], flag: string) => {
    if (given !== undefined) return named(given);
    const found = all.filter((column) => isOneOf(column, usual));
    if (found.length > 1) throw new UserError(`${file} has both ${found.join(' and ')}. Choose one with ${flag}.`);
    return found[0];
  };
  const query = choose(options.queryColumn, QUERY_COLUMNS, '--query-column');
  if (query === undefined) throw new UserError(`Name the question's column in ${file} with --query-column. ${listed}`);
  const expected = choose(options.expectedColumn, EXPECTED_COLUMNS, '--expected-column');
  const [id, goal, tags] = ['id', 'goal', 'tags'].map((name) => all.find((column) => isOneOf(column, [name])));
  const inputs = options.inputColumns?.map(named) ?? [];
  const unused = all.filter((column) => ![query, expected, id, goal, tags, ...inputs].includes(column));
  return { query, expected, id, goal, tags, inputs, unused };
}

function inputsOf(question: Json | undefined): JsonObject {
  if (question === undefined || asText(question) === '{}') throw new NotConvertible('it has no question');
  if (isObject(question)) return question;
  if (!Array.isArray(question)) return { query: asText(question) };
  const turns = question.map((turn) => (isObject(turn) && turn.role === 'user' ? turn.content : turn));
  if (!turns.every((turn) => typeof turn === 'string')) {
    throw new NotConvertible("its messages are not all the user's, and a case scripts the user alone");
  }
  return turns.length > 1 ? { turns } : inputsOf(turns[0]);
}

export function readDataset(file: string, rows: readonly Row[], options: DatasetOptions): Reading {
  const { match = 'judge' } = options;
  const columns = chooseColumns(file, rows, options);
  const omissions: Omission[] = [];

  function caseOf({ fields }: Row): IncomingCase {
    const cell = (column: string | undefined) => {
      const value = column !== undefined && Object.hasOwn(fields, column) ? fields[column] : undefined;
      return value === null || value === '' ? undefined : value;
    };
    const [expected, tags] = [cell(columns.expected), cell(columns.tags)];
    const further = columns.inputs.filter((column) => Object.hasOwn(fields, column));
    // A list may be the alternatives, the parts of the answer, or the answer itself.
    const isList = Array.isArray(expected) && expected.length !== 1;
    const answer = asText(Array.isArray(expected) ? expected[0] : expected);
    return {
      id: oneLine(asText(cell(columns.id)), 200) || undefined,
      goal: asText(cell(columns.goal)) || undefined,
      inputs: {
        ...inputsOf(cell(columns.query)),
        ...Object.fromEntries(further.map((column) => [column, fields[column] ?? null])),
      },
      outputs: answer.trim() && !isList ? [MATCHES[match](answer)] : [],
      tags: (Array.isArray(tags) ? tags.map(asText) : asText(tags).split(/[,;]/)).flatMap((tag) => tag.trim() || []),
      lost: isList ? [`the expected list ${asText(expected)}: it may mean any or all of its items`] : [],
    };
  }

  const cases = rows.flatMap((row) =>
    attempt(
      () => [caseOf(row)],
      (reason) => omissions.push({ where: row.where, what: `the row: ${reason}` }),
    ),
  );
  for (const column of columns.unused) {
    omissions.push({ where: file, what: `the column "${column}": --input-column would pass it to the agent` });
  }
  const notes = [`The question is "${columns.query}".`];
  if (columns.expected === undefined)
    notes.push('No column holds the expected answer. Name one with --expected-column.');
  else if (match !== 'judge') notes.push(`Each answer is checked with "${match}" against "${columns.expected}".`);
  else
    notes.push(
      `A judge compares each answer with "${columns.expected}". For no judge, use --match equals or contains.`,
    );
  return { cases, omissions, notes };
}
