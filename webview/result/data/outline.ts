import { failureOf, hasFailed, totalTokens } from '../../../core/trace/queries';
import type { Step } from '../../../core/trace/trace';
import { oneLine, plural, truncate } from '../../../core/util/format';
import { asText, isObject, type Json } from '../../../core/util/json';
import { unpacked } from '../../content/unpacked';

/** A step without its input and output. */
export interface StepRow extends Pick<
  Step,
  'id' | 'parent' | 'kind' | 'name' | 'start_ms' | 'end_ms' | 'batch' | 'turn' | 'cost_usd'
> {
  /** One line that tells it from its neighbours. */
  preview: string;
  failed?: boolean;
  tokens?: number;
}

const PREVIEW_LENGTH = 140;
const RESULT_LENGTH = 50;
const LONGEST_PARSED = 5000;

/** Markdown on one line, without its bold marks. */
export const proseLine = (text: string) => oneLine(text, PREVIEW_LENGTH).replaceAll('**', '');

/** The start of a value as `key: value` pairs. It reads no more than fits, as a result can be megabytes long. */
function dataPreview(value: Json | undefined, room = PREVIEW_LENGTH, nested = false): string {
  if (typeof value !== 'object' || value === null) return oneLine(truncate(asText(value).trimStart(), room), room);
  const isList = Array.isArray(value);
  let text = '';
  for (const [key, item] of isList ? value.entries() : Object.entries(value)) {
    text += `${text && ', '}${isList ? '' : `${key}: `}`;
    const left = room - text.length - 1;
    if (left <= 0) return oneLine(`${text}…`, room);
    text += dataPreview(item, left, true);
  }
  return oneLine(isList ? `[${text}]` : nested ? `{${text}}` : text, room);
}

/** The words in a message or a list of messages, without the structure around them. */
function wordsOf(value: Json | undefined): string {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return wordsOf(value.at(-1));
  return isObject(value) ? wordsOf(value.content ?? value.text ?? value.parts) : '';
}

/** The tools that a model asked for, which are recorded by name or as whole calls. */
function callsIn(output: Json | undefined): string {
  const calls = isObject(output) && Array.isArray(output.tool_calls) ? output.tool_calls : [];
  const names = calls.map((call) => (isObject(call) ? (isObject(call.function) ? call.function : call).name : call));
  return names.length > 0 ? `→ ${names.map(asText).join(', ')}` : '';
}

/** A result that came as JSON text reads as any other, unless it is too long to parse for one line. */
const shortUnpacked = (value: Json | undefined) =>
  typeof value === 'string' && value.length <= LONGEST_PARSED ? unpacked(value) : value;

function previewOf(step: Step): string {
  const { kind, input, output } = step;
  if (kind === 'tool')
    return [dataPreview(input), dataPreview(step.error ?? shortUnpacked(output), RESULT_LENGTH)]
      .join(' → ')
      .replace(/ → $/, '')
      .trim();
  if (hasFailed(step)) return oneLine(failureOf(step), PREVIEW_LENGTH);
  if (kind !== 'retrieval')
    return proseLine(wordsOf(unpacked(output ?? ''))) || oneLine(callsIn(output), PREVIEW_LENGTH);
  const found = Array.isArray(output) ? `→ ${plural(output.length, 'document')}` : '';
  return `${dataPreview(input)} ${found}`.trim();
}

export function rowOf(step: Step): StepRow {
  const { id, parent, kind, start_ms, end_ms, batch, turn, cost_usd } = step;
  const said = { name: oneLine(step.name), preview: previewOf(step), failed: hasFailed(step) || undefined };
  return { id, parent, kind, start_ms, end_ms, batch, turn, cost_usd, tokens: totalTokens(step.usage), ...said };
}

export function durationOf({ start_ms, end_ms }: Pick<Step, 'start_ms' | 'end_ms'>): number | undefined {
  return start_ms === undefined || end_ms === undefined ? undefined : Math.max(0, end_ms - start_ms);
}
