import { closeSync, existsSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { cannotRead, readText } from '../system/files';
import { keyOf } from '../trace/result-key';
import { tally } from '../trace/status';
import { UserError } from '../util/errors';
import { isObject, tryParseJson } from '../util/json';
import { FILES } from './layout';
import { isBeingWritten } from './lock';
import { attemptSchema, bodySchema, endSchema, headerSchema, plannedSchema, STORE_VERSION } from './records';
import type { Attempt, Body, Run, RunEnd, RunHeader, RunInfo } from './records';
import { foldResults } from './results';

const compiled = new Map<z.ZodType, z.ZodType>();

/** A run has thousands of lines and a trace thousands of steps, which a compiled schema checks several times faster. */
export function parseRecord<Value>(schema: z.ZodType<Value>, text: string): Value | undefined {
  if (!compiled.has(schema)) compiled.set(schema, z.compile(schema));
  return (compiled.get(schema) as z.ZodType<Value>).safeParse(tryParseJson(text)).data;
}

/** The whole lines of a log. A last line with no newline was cut off by a kill or a full disk, and never reported. */
export function readLines(file: string): string[] {
  try {
    return readFileSync(file, 'utf8').split('\n').slice(0, -1);
  } catch (error) {
    throw cannotRead(file, error);
  }
}

export function readHeader(folder: string): RunHeader {
  const file = join(folder, FILES.header);
  const value = tryParseJson(readText(file));
  if (isObject(value) && typeof value.version === 'number' && value.version > STORE_VERSION) {
    throw new UserError(`${folder} was stored by a newer Casetrace (format ${value.version}). Upgrade to open it.`);
  }
  const header = headerSchema.safeParse(value).data;
  if (!header) throw new UserError(`${file} is damaged, so this run cannot be opened.`);
  return header;
}

function readEnd(folder: string): RunEnd | undefined {
  const file = join(folder, FILES.end);
  return existsSync(file) ? parseRecord(endSchema, readFileSync(file, 'utf8')) : undefined;
}

/** The readable records of a log, each identity once. What is left out is added to `damage`. */
function readLog<Value>(
  folder: string,
  name: string,
  schema: z.ZodType<Value>,
  identity: (record: Value) => string,
  damage: string[],
): Value[] {
  const records = new Map<string, Value>();
  readLines(join(folder, name)).forEach((line, index) => {
    const record = parseRecord(schema, line);
    const key = record && identity(record);
    if (record && key && !records.has(key)) records.set(key, record);
    else damage.push(`Line ${index + 1} of ${name} is ${record ? 'a duplicate' : 'damaged'}, and was left out.`);
  });
  return [...records.values()];
}

export function readRun(folder: string): Run {
  const header = readHeader(folder);
  // The end is read first, so that a run which finishes meanwhile is never shown as finished with results missing.
  const end = readEnd(folder);
  const damage: string[] = [];
  const attempts = readLog(folder, FILES.attempts, attemptSchema, (each) => keyOf(each) + each.attempt, damage);
  const plan = readLog(folder, FILES.plan, plannedSchema, keyOf, damage);
  if (end && end.summary.total !== plan.length) {
    damage.push(`The run had ${end.summary.total} results, but ${FILES.plan} lists ${plan.length}.`);
  }
  const results = foldResults(plan, attempts);
  const state = end?.outcome ?? (isBeingWritten(folder) ? 'running' : 'interrupted');
  return { header, folder, state, summary: tally(results), results, damage };
}

/** Opens no log where the run has ended. */
export function readRunInfo(folder: string): RunInfo {
  const end = readEnd(folder);
  if (end) return { header: readHeader(folder), folder, state: end.outcome, summary: end.summary };
  const { header, state, summary } = readRun(folder);
  return { header, folder, state, summary };
}

export function readBody(folder: string, attempt: Attempt): Body {
  const file = join(folder, FILES.bodies);
  const body = parseRecord(bodySchema, readRange(file, ...attempt.body));
  if (!body) throw new UserError(`The trace of ${attempt.case} is damaged in ${file}.`);
  return body;
}

function readRange(file: string, offset: number, length: number): string {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    if (offset + length > fstatSync(descriptor).size) return '';
    const bytes = Buffer.allocUnsafe(length);
    return bytes.toString('utf8', 0, readSync(descriptor, bytes, 0, length, offset));
  } catch (error) {
    throw cannotRead(file, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** How the log lines of a suite, or of one of its cases, start. They can be found by it without being parsed. */
export function lineStartOf(suite: string, caseId?: string): string {
  return JSON.stringify({ suite, case: caseId }).slice(0, -1);
}
