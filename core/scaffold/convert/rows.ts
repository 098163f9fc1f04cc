import { CsvError, parse } from 'csv-parse/sync';
import { readText } from '../../system/files';
import { UserError } from '../../util/errors';
import { oneLine } from '../../util/format';
import { isObject, tryParseJson, type Json, type JsonObject } from '../../util/json';

export interface Row {
  /** Its place in the file, for messages. */
  where: string;
  fields: JsonObject;
}

const DELIMITERS = [',', ';', '\t', '|'];
/** A title or a few notes may stand above the header. */
const HEADER_SEARCH_ROWS = 10;

interface Line {
  record: string[];
  number: number;
}

function parseLines(text: string, delimiter: string, to?: number): Line[] {
  const lines: Line[] = [];
  parse(text, {
    delimiter,
    to,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
    skip_records_with_empty_values: true,
    on_record: (record, { lines: number }) => void lines.push({ record, number }),
  });
  return lines;
}

/** The delimiter under which a known column appears soonest, and the header's index. Else a plain CSV. */
function findHeader(text: string, isKnown: (column: string) => boolean): { delimiter: string; index: number } {
  const candidates = DELIMITERS.flatMap((delimiter) => {
    try {
      const lines = parseLines(text, delimiter, HEADER_SEARCH_ROWS);
      const index = lines.findIndex(({ record }) => record.some((cell) => isKnown(cell.trim())));
      // A title is narrower than the header. Where it is not, the known name was only a cell's text.
      const widths = lines.slice(0, index + 1).map(({ record }) => record.filter(Boolean).length);
      const width = widths.pop() ?? 0;
      return index >= 0 && widths.every((above) => above < width) ? [{ delimiter, index }] : [];
    } catch {
      return [];
    }
  });
  return candidates.sort((a, b) => a.index - b.index)[0] ?? { delimiter: ',', index: 0 };
}

export function readCsv(file: string, isKnown: (column: string) => boolean): Row[] {
  const text = readText(file);
  const { delimiter, index } = findHeader(text, isKnown);
  let lines: Line[];
  try {
    lines = parseLines(text, delimiter).slice(index);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new UserError(
      `${file} is not valid CSV: ${error.message}. Close each quote, and double those inside a cell.`,
    );
  }
  const columns = lines.shift()?.record.map((cell) => cell.trim()) ?? [];
  const twice = columns.find((column, at) => column && columns.indexOf(column) !== at);
  if (twice) throw new UserError(`${file} has two columns named "${twice}". Rename one.`);

  return lines.map(({ record, number }) => {
    const where = `${file}:${number}`;
    const stray = record.find((cell, at) => !columns[at] && cell.trim());
    if (stray) {
      throw new UserError(
        `${where}: "${oneLine(stray, 40)}" is under no column name. ` +
          `Name its column, or put quotes around a cell that holds "${delimiter}".`,
      );
    }
    const cells = columns.map((column, at) => [column, (record[at] ?? '').replace(/\r\n?/g, '\n')] as const);
    return { where, fields: Object.fromEntries(cells.filter(([column]) => column)) };
  });
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|[-\d][-+.\de]*/gi;

/** A whole number with more digits than a double holds, such as a long id, becomes text. */
export function parseKeepingDigits(text: string): Json | undefined {
  const value = tryParseJson(text);
  if (value === undefined || !/\d{16}/.test(text)) return value;
  const isTooLong = (token: string) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
  return tryParseJson(text.replace(STRING_OR_NUMBER, (token) => (isTooLong(token) ? `"${token}"` : token)));
}

export function readJsonLines(file: string): Row[] {
  return readText(file)
    .split('\n')
    .flatMap((line, index) => {
      if (!line.trim()) return [];
      const where = `${file}:${index + 1}`;
      const fields = parseKeepingDigits(line);
      if (!isObject(fields)) throw new UserError(`${where} is not a JSON object. Put one whole object on each line.`);
      return { where, fields };
    });
}
