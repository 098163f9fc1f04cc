import { isObject, type Json } from '../../../util/json';
import { readAtif } from './atif';
import type { Format, Sink } from './format';
import { readInspectSample } from './inspect';
import { readLangfuse } from './langfuse';
import { readLangSmithRun } from './langsmith';
import { isLogEntry, readMessageLog } from './message-log';
import { readJaegerTrace, readOtlpRequest, readSdkSpan } from './open-telemetry';
import { readAgentsSdk } from './openai-agents';
import { readPromptfooResult } from './promptfoo';
import { readRecord } from './records';

export const FORMAT_LIST = [
  'OpenAI Chat Completions, OpenAI Responses and Anthropic messages, as a list or inside a record',
  'records with an "input" and an "output"',
  'OpenTelemetry spans: OTLP (JSON or protobuf), Jaeger, SDK dumps and console output',
  'LangSmith runs, Langfuse traces and OpenAI Agents SDK traces',
  'Inspect logs, ATIF trajectories and promptfoo results',
];

/** The most particular first: a plain record is almost anything with an input and an output. */
const FORMATS: Format[] = [
  readOtlpRequest,
  readJaegerTrace,
  readAgentsSdk,
  readLangfuse,
  readLangSmithRun,
  readSdkSpan,
  readAtif,
  readInspectSample,
  readPromptfooResult,
  readRecord,
];

/** The keys under which APIs and exports put their records. */
const ENVELOPES =
  'data result results traces trace spans runs post patch feedback samples simulations records rows items'.split(' ');
const MAX_ENVELOPES = 5;

export interface Finder extends Sink {
  /** Runs the reading of one record, so that a bad one costs no other. `path` leads to it, as in `data[3]`. */
  attempt(path: string, read: () => boolean): boolean;
  /** An entry that is in no format, in a list where others are. */
  unknown(path: string): void;
}

/** Finds the traces, and pieces of traces, in a JSON value. False where it holds none. */
export function recognise(value: Json | undefined, finder: Finder, path = '', depth = 0): boolean {
  if (depth > MAX_ENVELOPES) return false;
  if (Array.isArray(value)) return recogniseList(value, finder, path, depth);
  if (!isObject(value)) return false;
  if (finder.attempt(path, () => FORMATS.some((read) => read(value, finder)))) return true;
  const found = ENVELOPES.map((key) => recognise(value[key], finder, path ? `${path}.${key}` : key, depth + 1));
  return found.includes(true);
}

function recogniseList(list: Json[], finder: Finder, path: string, depth: number): boolean {
  if (list.some(isLogEntry)) {
    return finder.attempt(path, () => {
      finder.trace(readMessageLog(list));
      return true;
    });
  }
  const found = list.map((entry, index) => recognise(entry, finder, `${path}[${index}]`, depth + 1));
  if (!found.includes(true)) return false;
  found.forEach((known, index) => known || finder.unknown(`${path}[${index}]`));
  return true;
}
