import { startOf } from '../system/log';
import { checkDepth } from '../trace/read/limits';
import { messageOf } from '../util/errors';
import { asText, isObject, tryParseJson, type Json, type JsonObject } from '../util/json';
import { AGENT, type Outcome } from './agent';

export interface Reply {
  output: string | null;
  /** The reply object, where the agent said more than its answer. */
  report?: JsonObject;
}

export function isReplyObject(value: Json | undefined): value is JsonObject & { output: Json } {
  return isObject(value) && 'output' in value;
}

function reportsSteps(value: Json | undefined): boolean {
  return isReplyObject(value) && ('messages' in value || 'steps' in value);
}

/** For a reply that is already a value: what a function returned, or a JSON response. */
export function outcomeOfValue(value: Json | undefined): Outcome {
  if (value === undefined || value === null) {
    return { fault: `${AGENT} returned nothing. Return the answer, or an object with output.` };
  }
  if (typeof value === 'string') {
    // A function may return its reply object already serialised. With `output` alone, it could be a model's answer.
    const inner = value.startsWith('{') ? tryParseJson(value) : undefined;
    return reportsSteps(inner) ? outcomeOfValue(inner) : { reply: { output: value } };
  }
  const report = isReplyObject(value) ? value : undefined;
  const answer = report ? report.output : value;
  try {
    checkDepth(answer);
    if (report?.error && (answer ?? '') === '')
      return { fault: `${AGENT} reported an error: ${startOf(asText(report.error))}` };
  } catch (error) {
    return unreadable(error);
  }
  return { reply: { output: answer === null ? null : asText(answer), report } };
}

export function unreadable(error: unknown): { fault: string } {
  return { fault: `${AGENT}'s reply cannot be read: ${messageOf(error)}` };
}

/** Whether a reply object is among other lines: on one line, or spread over several as a pretty-printer leaves it. */
function hidesReplyObject(lines: string[]): boolean {
  let opening: number | undefined;
  return lines.some((line, index) => {
    if (/^(?:\S.*)?\{$/.test(line)) opening = index;
    if (opening !== undefined && line.startsWith('}')) {
      const spread = `{${lines.slice(opening + 1, index).join('\n')}}`;
      opening = undefined;
      if (isReplyObject(tryParseJson(spread))) return true;
    }
    // A log that ends with no newline shares the object's line. Prose has words on both sides, and names no steps.
    const atEdge = line.startsWith('{') || line.endsWith('}');
    const end = line.lastIndexOf('}') + 1;
    return [line.indexOf('{'), line.lastIndexOf('{"output"')].some((start) => {
      const value = start < 0 ? undefined : tryParseJson(line.slice(start, end));
      return atEdge ? isReplyObject(value) : reportsSteps(value);
    });
  });
}

/** A reply object that was cut short, or printed as JavaScript and Python print their own objects. */
const BROKEN_REPLY_OBJECT = /^\{\s*["']?(?:output|messages|steps|usage|cost_usd)["']?\s*:|^\{["'].*["']output["']:/m;
const FENCED_CODE = /^```[^]*?^```/gm;

/**
 * For text that may be a reply object, which must never be graded as the answer: a check could pass on what its tool
 * results say. Any other JSON is the answer as it was written, so `1.10` keeps its zero.
 */
export function outcomeOfText(text: string, advice = 'Send one JSON object and nothing else.'): Outcome {
  const value = tryParseJson(text);
  if (isReplyObject(value)) return outcomeOfValue(value);
  if (value !== undefined || !text.includes('output')) return { reply: { output: text } };

  const unfenced = text.replace(FENCED_CODE, '');
  const fault = (what: string) => ({ fault: `${AGENT} ${what}. ${advice} It sent: ${startOf(text)}` });
  if (hidesReplyObject(unfenced.split('\n').map((line) => line.trimEnd())))
    return fault('sent other text beside its reply object');
  return BROKEN_REPLY_OBJECT.test(unfenced)
    ? fault('sent a reply object that is not valid JSON')
    : { reply: { output: text } };
}

export function outcomeOfStdout(stdout: string): Outcome {
  return outcomeOfText(stdout.replace(/\r?\n$/, ''), 'Print JSON alone on stdout, and log to stderr.');
}
