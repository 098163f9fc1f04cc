import * as z from 'zod';
import type { Body } from '../../core/store/records';
import { hasFailed } from '../../core/trace/queries';
import type { Step } from '../../core/trace/trace';
import { truncate } from '../../core/util/format';
import type { Json } from '../../core/util/json';
import { excerptOf } from '../content/excerpt';
import { holds, patternOf, soughtSchema } from '../content/sought';
import { defineQuery } from '../protocol/query';
import { traceRefSchema, type TraceRef } from '../protocol/routes';
import { findBody } from '../protocol/source';
import { digestOf } from './data/digest';
import { flagsOf } from './data/flags';
import { headingOf } from './data/heading';
import { rowOf } from './data/outline';
import { placeSchema, stepOf, valueAt } from './data/places';

const about = z.object({ ref: traceRefSchema });
const excerptIfSeen = (value: Json | undefined) => (value === undefined ? undefined : excerptOf(value));

function detailOf(step: Step) {
  const error = step.error && truncate(step.error, 20_000);
  return {
    ...step,
    error,
    failed: hasFailed(step),
    input: excerptIfSeen(step.input),
    output: excerptIfSeen(step.output),
  };
}

/** What the result page asks of a trace for its first paint. */
export function openingAnswers(ref: TraceRef, body: Body) {
  const digest = digestOf(body);
  const opened = body.trace.steps.filter(({ id }) => id === digest.openingStep);
  return [
    { name: 'digest' as const, params: ref, value: digest },
    ...opened.map((step) => ({ name: 'step' as const, params: { ref, id: step.id }, value: detailOf(step) })),
  ];
}

export const resultQueries = {
  heading: defineQuery(traceRefSchema, headingOf),
  digest: defineQuery(traceRefSchema, (source, ref) => digestOf(findBody(source, ref))),
  outline: defineQuery(traceRefSchema, (source, ref) => findBody(source, ref).trace.steps.map(rowOf)),
  flags: defineQuery(traceRefSchema, (source, ref) => flagsOf(findBody(source, ref))),

  conversation: defineQuery(traceRefSchema, (source, ref) =>
    findBody(source, ref).trace.conversation.map(({ role, content }) => ({ role, content: excerptOf(content) })),
  ),

  step: defineQuery(about.extend({ id: z.number() }), (source, { ref, id }) =>
    detailOf(stepOf(findBody(source, ref), id)),
  ),

  content: defineQuery(
    about.extend({ place: placeSchema, offset: z.number().optional(), sought: soughtSchema.optional() }),
    (source, { ref, place, offset, sought }) =>
      excerptOf(valueAt(findBody(source, ref), place) ?? '', { offset, find: sought && patternOf(sought) }),
  ),

  /** Where the text occurs: the ids of steps, and the places of messages in the conversation. */
  search: defineQuery(about.extend({ text: z.string().min(1) }), (source, { ref, text }) => {
    const pattern = patternOf({ text, exact: false });
    const has = (part: Json | undefined) => holds(part, pattern);
    const { trace, log } = findBody(source, ref);
    return {
      steps: trace.steps
        .filter((step) => [step.name, step.error, step.input, step.output].some(has))
        .map(({ id }) => id),
      messages: trace.conversation.flatMap(({ content }, index) => (has(content) ? index : [])),
      answer: has(trace.output ?? undefined),
      log: has(log),
    };
  }),
};
