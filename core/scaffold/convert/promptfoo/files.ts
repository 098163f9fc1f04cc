import { existsSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import { globbySync } from 'globby';
import { parse } from 'yaml';
import { readText } from '../../../system/files';
import { messageOf, UserError } from '../../../util/errors';
import { asText, type Json, type JsonObject } from '../../../util/json';
import { isQueryColumn } from '../dataset';
import { NotConvertible } from '../incoming';
import { parseKeepingDigits, readCsv, readJsonLines, type Row } from '../rows';
import { assertionOfCell } from './cells';

export function readData(file: string): Json {
  const text = readText(file);
  const json = parseKeepingDigits(text);
  if (json !== undefined) return json;
  try {
    const data: unknown = parse(text, { merge: true, maxAliasCount: 10_000, logLevel: 'error' });
    // The round trip refuses an alias that holds itself.
    return JSON.parse(JSON.stringify(data)) as Json;
  } catch (error) {
    throw new UserError(`${file} is not valid YAML or JSON: ${messageOf(error).split('\n')[0]?.replace(/:$/, '')}`);
  }
}

export function isFileReference(value: Json | undefined): value is `file://${string}` {
  return typeof value === 'string' && value.startsWith('file://');
}

/** The files that a reference names, with or without `file://` and wildcards. */
function filesOf(reference: string, folder: string, extensions: string[]): string[] {
  const path = reference.replace(/^file:\/\//, '');
  if (path.includes('://') || !extensions.includes(extname(path).toLowerCase())) {
    throw new NotConvertible(`only local ${extensions.join(', ')} files are read, and no code is run`);
  }
  const files = existsSync(resolve(folder, path)) ? [resolve(folder, path)] : globbySync(path, { cwd: folder });
  if (files.length === 0) throw new NotConvertible(`there is no file ${path}`);
  return files.sort().map((file) => resolve(folder, file));
}

export function readTexts(reference: string, folder: string): string[] {
  return filesOf(reference, folder, ['.txt', '.md']).map((file) => readText(file).replaceAll('\r\n', '\n').trim());
}

export function readDataFiles(reference: string, folder: string): Json[] {
  return filesOf(reference, folder, ['.yaml', '.yml', '.json', '.jsonl', '.csv']).flatMap((file) => {
    const extension = extname(file).toLowerCase();
    if (extension === '.jsonl') return readJsonLines(file).map(({ fields }) => fields);
    if (extension !== '.csv') return readData(file);
    return readCsv(file, (column) => isPromptfooColumn(column) || isQueryColumn(column)).map(testOfCsvRow);
  });
}

export function isPromptfooColumn(column: string): boolean {
  return /^__(expected\d*|description|prefix|suffix|threshold|metric|providerOutput|metadata:.*|config:.*)$/.test(
    column,
  );
}

export function testOfCsvRow({ fields }: Row): JsonObject {
  const cells = Object.entries(fields).map(([column, value]) => ({ column, text: asText(value) }));
  const filled = cells.filter(({ text }) => text.trim());
  const special = (name: string) => filled.find(({ column }) => column === `__${name}`)?.text ?? null;
  const entries = (chosen: typeof cells) => Object.fromEntries(chosen.map(({ column, text }) => [column, text]));
  const settings = (column: string) =>
    filled.flatMap((cell): [string, Json][] => {
      const [, subject, key] = /^__config:(__expected\d*):(.+)$/.exec(cell.column) ?? [];
      return key && (subject === column || subject === '__expected') ? [[key, Number(cell.text)]] : [];
    });
  return {
    description: special('description'),
    threshold: special('threshold') && Number(special('threshold')),
    providerOutput: special('providerOutput'),
    options: { prefix: special('prefix'), suffix: special('suffix') },
    vars: entries(cells.filter(({ column }) => !isPromptfooColumn(column))),
    metadata: Object.fromEntries(
      filled.flatMap(({ column, text }) => {
        const [, key, isList] = /^__metadata:(.+?)(\[\])?$/.exec(column) ?? [];
        return key ? [[key, isList ? text.split(/\s*(?<!\\),\s*/) : text]] : [];
      }),
    ),
    assert: filled
      .filter(({ column }) => column.startsWith('__expected'))
      .map(({ column, text }) => ({ ...assertionOfCell(text.trim()), ...Object.fromEntries(settings(column)) })),
  };
}
