import { statSync } from 'node:fs';
import { extname } from 'node:path';
import type { TargetSettings } from '../../suite/schema/target';
import { UserError } from '../../util/errors';
import { isObject, type Json } from '../../util/json';
import { isQueryColumn, readDataset, type DatasetOptions } from './dataset';
import { writeCases, type Omission, type Reading } from './incoming';
import { readPromptfoo } from './promptfoo/config';
import { isPromptfooColumn, readData, testOfCsvRow } from './promptfoo/files';
import { readCsv, readJsonLines, type Row } from './rows';

const MAX_SOURCE_BYTES = 20_000_000;

export interface Conversion {
  yaml: string;
  target?: TargetSettings;
  cases: number;
  omissions: Omission[];
  notes: string[];
}

function readRows(file: string, rows: Row[], options: DatasetOptions): Reading {
  if (rows.length === 0) throw new UserError(`${file} has no rows.`);
  const areTests = rows.some(({ fields }) => isObject(fields.vars) || Array.isArray(fields.assert));
  return areTests ? readPromptfoo(file, { tests: rows.map(({ fields }) => fields) }) : readDataset(file, rows, options);
}

function readStructured(file: string, data: Json, options: DatasetOptions): Reading {
  if (isObject(data) && ['tests', 'defaultTest', 'scenarios'].some((key) => key in data)) {
    return readPromptfoo(file, data);
  }
  if (!Array.isArray(data) || !data.every(isObject)) {
    throw new UserError(`${file} is neither a promptfoo config with "tests" nor a list of rows.`);
  }
  const rows = data.map((fields, index) => ({ where: `${file}, item ${index + 1}`, fields }));
  return readRows(file, rows, options);
}

function read(file: string, options: DatasetOptions): Reading {
  switch (extname(file).toLowerCase()) {
    case '.csv':
    case '.tsv': {
      const rows = readCsv(file, (column) => isQueryColumn(column, options) || isPromptfooColumn(column));
      const areTests = Object.keys(rows[0]?.fields ?? {}).some(isPromptfooColumn);
      return areTests ? readPromptfoo(file, { tests: rows.map(testOfCsvRow) }) : readRows(file, rows, options);
    }
    case '.jsonl':
    case '.ndjson':
      return readRows(file, readJsonLines(file), options);
    case '.json':
    case '.yaml':
    case '.yml':
      return readStructured(file, readData(file), options);
    default:
      throw new UserError(
        `Cannot convert ${file}. Save it as a promptfoo config in YAML or JSON, or as a CSV or JSON Lines dataset.`,
      );
  }
}

/** Turns another tool's tests into cases. It reads files, and runs nothing in them. */
export function convert(file: string, options: DatasetOptions = {}): Conversion {
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_SOURCE_BYTES) {
    throw new UserError(`${file} is over ${MAX_SOURCE_BYTES / 1e6} MB. Split it, and convert each part.`);
  }
  const { cases, target, omissions, notes } = read(file, options);
  if (cases.length === 0) {
    const reasons = omissions.slice(0, 10).map(({ where, what }) => `\n  ${where}: ${what}`);
    throw new UserError(`Nothing in ${file} could be made into a case.${reasons.join('')}`);
  }
  const written = writeCases(cases);
  return { yaml: written.yaml, target, cases: cases.length, omissions: [...omissions, ...written.omissions], notes };
}
