import * as z from 'zod';
import { tryParseJson, type JsonObject } from '../../../util/json';
import { traceSchema } from '../../trace';
import { verdictSchema } from '../../verdict';
import { checkDepth } from '../limits';
import { OWN } from '../own-attributes';
import type { Span } from '../span/span';
import { decoded, numberOf, objectOf, type Maybe } from '../values';
import type { Imported } from './format';

const verdictsSchema = z.array(verdictSchema);

function valueIn(attributes: JsonObject, side: 'input' | 'output'): Maybe {
  const value = attributes[`${side}.value`];
  if (typeof value !== 'string' || attributes[`${side}.mime_type`] !== 'application/json') return value;
  const parsed = tryParseJson(value);
  checkDepth(parsed);
  return parsed === undefined ? value : parsed;
}

/** An attempt that Casetrace exported, exactly as it was. Undefined for other spans, and where a collector cut ours. */
export function readOwnExport(spans: readonly Span[]): Imported | undefined {
  const own = spans.find((span) => span.attributes[OWN.trace] !== undefined)?.attributes;
  if (!own) return undefined;
  const stepSpans = spans.filter((span) => span.attributes[OWN.step] !== undefined);
  const steps = [...new Map(stepSpans.map((span) => [span.id, span.attributes])).values()].map((attributes) => ({
    ...objectOf(decoded(attributes[OWN.step])),
    input: valueIn(attributes, 'input'),
    output: valueIn(attributes, 'output'),
  }));
  const trace = traceSchema.safeParse({ ...objectOf(decoded(own[OWN.trace])), steps }).data;
  const verdicts = verdictsSchema.safeParse(decoded(own[OWN.verdicts])).data;
  if (!trace || !verdicts) return undefined;
  trace.steps.sort((a, b) => a.id - b.id);
  const inPlace = trace.steps.every(({ id, parent = 0 }, index) => id === index + 1 && parent < id);
  if (!inPlace || steps.length !== (numberOf(own[OWN.stepCount]) ?? steps.length)) return undefined;
  return { format: 'casetrace', trace, verdicts, own };
}

/** Whether these are spans of our export, for one that could not be read back whole. */
export function isOwnExport(spans: readonly Span[]): boolean {
  return spans.some((span) => span.attributes[OWN.trace] !== undefined);
}
