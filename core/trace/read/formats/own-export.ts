import * as z from 'zod';
import { traceSchema } from '../../trace';
import { verdictSchema } from '../../verdict';
import { checkDepth } from '../limits';
import { OWN } from '../own-attributes';
import type { Span } from '../span/span';
import { traceOfSpans } from '../spans';
import { decoded, idOf, numberOf, objectOf, textOf } from '../values';
import { markPartial, type Imported } from './format';
import { importedVerdict } from './scores';

const verdictsSchema = z.array(verdictSchema);

function exactTrace(spans: readonly Span[], root: Span) {
  const stepSpans = spans.filter((span) => span.attributes[OWN.step] !== undefined);
  const steps = [...new Map(stepSpans.map((span) => [span.id, decoded(span.attributes[OWN.step]) ?? null])).values()];
  const fields = objectOf(decoded(root.attributes[OWN.trace]));
  for (const value of [fields, ...steps]) checkDepth(value);
  const trace = traceSchema.safeParse({ ...fields, steps }).data;
  const inPlace = trace?.steps
    .sort((a, b) => a.id - b.id)
    .every(({ id, parent = 0 }, index) => id === index + 1 && parent < id);
  return inPlace && steps.length === fields.steps ? trace : undefined;
}

/** An attempt that Casetrace exported, or undefined for other spans. A collector may have cut it on the way. */
export function readOwnExport(spans: readonly Span[]): Imported | undefined {
  const root = spans.find((span) => span.attributes[OWN.trace] !== undefined);
  if (!root) return undefined;
  const own = root.attributes;
  let trace = exactTrace(spans, root);
  if (!trace) markPartial((trace = traceOfSpans(spans)), 'Spans or attributes of this export were lost on the way.');
  const lost = importedVerdict('casetrace', 'ungraded', undefined, 'The verdicts of this export were cut on the way.');
  return {
    format: 'casetrace',
    id: root.traceId,
    trace,
    suite: textOf(own[OWN.suite]),
    case: idOf(own[OWN.case]),
    config: textOf(own[OWN.config]),
    attempt: numberOf(own[OWN.attempt]),
    verdicts: verdictsSchema.safeParse(decoded(own[OWN.verdicts])).data ?? [lost],
    own,
  };
}
