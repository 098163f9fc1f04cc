import { hasFailed } from '../../trace/queries';
import { layersOf } from '../../trace/read/tool-result';
import type { Step, Trace } from '../../trace/trace';
import { escapeRegExp, oneLine } from '../../util/format';
import { asText, isObject, type Json, type JsonObject } from '../../util/json';
import {
  couldHaveBeen,
  hidesSecret,
  HINGES_ON_SECRET,
  nameStep,
  unseenArguments,
  unseenResult,
  visibleParts,
} from '../missing-facts';
import { findText } from './text';

export interface WantedCall {
  tool: string;
  args?: JsonObject;
  result?: string | JsonObject;
  succeeded?: boolean;
}

/** Whether it is so, or else the reason why the trace cannot tell. */
export type Fit = boolean | string;

const all = (fits: Fit[]): Fit => (fits.includes(false) ? false : (fits.find((fit) => fit !== true) ?? true));
const any = (fits: Fit[]): Fit => (fits.includes(true) ? true : (fits.find((fit) => fit !== false) ?? false));

/** Maps may have further keys, at any depth. Lists must have the same length and order. */
function includes(trace: Trace, actual: Json | undefined, wanted: Json): Fit {
  if (Array.isArray(wanted)) {
    if (!Array.isArray(actual) || actual.length !== wanted.length) return false;
    return all(wanted.map((item, index) => includes(trace, actual[index], item)));
  }
  if (isObject(wanted)) {
    if (!isObject(actual)) return false;
    return all(
      Object.entries(wanted).map(([key, item]) => Object.hasOwn(actual, key) && includes(trace, actual[key], item)),
    );
  }
  if (typeof actual !== 'string' || !hidesSecret(trace, actual)) return actual === wanted;
  return couldHaveBeen(visibleParts(trace, actual), asText(wanted)) && HINGES_ON_SECRET;
}

function hasArguments(trace: Trace, call: Step, args: JsonObject): Fit {
  if (Object.keys(args).length === 0) return true;
  return call.input === undefined ? (unseenArguments(trace, call) ?? false) : includes(trace, call.input, args);
}

/** What a call gave back, out of its wrapping. An error stands in for an output that is absent or null. */
export function resultOf({ output, error }: Step): Json | undefined {
  const [outer, inner = outer] = layersOf(output ?? error ?? output);
  return inner;
}

const ESCAPE = /\\{1,8}(?:u([\da-f]{4})|x([\da-f]{2})|(["'/])|n)/gi;

/** JSON and Python have their own spelling of accents, quotes and line breaks, and their own spacing. */
function plainly(text: string): string {
  return text
    .replace(ESCAPE, (_all, unit?: string, byte?: string, mark = '\n') => {
      const code = unit ?? byte;
      return code ? String.fromCharCode(parseInt(code, 16)) : String(mark);
    })
    .replace(/(?<=["'][:,]) |(?<=,) (?=["'])/g, '');
}

function hasText(trace: Trace, call: Step, text: string): Fit {
  const stored = [asText(call.output), call.error ?? ''];
  const parts = [...stored, asText(resultOf(call))].flatMap((each) => visibleParts(trace, each));
  const found = findText(text, parts) ?? findText(plainly(text), parts.map(plainly));
  return found !== undefined || (hidesSecret(trace, stored) && HINGES_ON_SECRET);
}

function hasFields(trace: Trace, call: Step, fields: JsonObject): Fit {
  const fit = (result: Json) => {
    if (typeof result !== 'string') return includes(trace, result, fields);
    // An object that was printed, or cut short, has its fields where code cannot compare them.
    const names = (key: string) => new RegExp(`${escapeRegExp(key)}\\\\*["']?\\s*[:=]`).test(result);
    return (
      (/^[\s[]*\{\s*["']/.test(result) || Object.keys(fields).every(names)) &&
      `The result of ${nameStep(call)} is not JSON: ${oneLine(result)}. Give "result" as text to look for.`
    );
  };
  const layers = [...layersOf(call.output), ...layersOf(call.error)];
  return any(layers.flatMap((layer) => (Array.isArray(layer) ? layer.map(fit) : fit(layer))));
}

function hasResult(trace: Trace, call: Step, result: string | JsonObject): Fit {
  if (call.output === undefined && call.error === undefined) return unseenResult(call);
  return typeof result === 'string' ? hasText(trace, call, result) : hasFields(trace, call, result);
}

function hasOutcome(call: Step, succeeded: boolean): Fit {
  if (hasFailed(call)) return !succeeded;
  if (call.status === 'ok') return succeeded;
  if (call.output === undefined) return unseenResult(call);
  return (
    `The way this trace was recorded does not show whether ${nameStep(call)} succeeded. ` +
    `Check its "result" instead, which is ${oneLine(asText(resultOf(call)))}.`
  );
}

export function doubtIn(fits: Fit[]): string {
  return fits.find((fit) => typeof fit === 'string') ?? '';
}

export function fitOf(trace: Trace, { tool, args, result, succeeded }: WantedCall, call: Step): Fit {
  if (call.name !== tool) return false;
  return all([
    args === undefined || hasArguments(trace, call, args),
    result === undefined || hasResult(trace, call, result),
    succeeded === undefined || hasOutcome(call, succeeded),
  ]);
}
