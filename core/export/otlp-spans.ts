import { createHash } from 'node:crypto';
import { SpanKind, SpanStatusCode, TraceFlags, type Attributes, type HrTime } from '@opentelemetry/api';
import { resourceFromAttributes } from '@opentelemetry/resources';
import type { ReadableSpan } from '@opentelemetry/sdk-trace-base';
import { version } from '../../package.json';
import type { Attempt, Body, Result, RunHeader } from '../store/records';
import { attemptAttributes, stepAttributes } from '../trace/read/own-attributes';
import { keyOf, labelOf } from '../trace/result-key';
import type { Step, StepKind } from '../trace/trace';
import { userTurns } from '../trace/user-signals';
import type { Verdict } from '../trace/verdict';
import { asText, type Json } from '../util/json';

/** Set by hand, because the SDK's detectors would add the host's and the user's names. */
const resource = resourceFromAttributes({ 'service.name': 'casetrace' });
const instrumentationScope = { name: 'casetrace', version };

/** A step's kind in OpenInference's words, and as a GenAI operation. */
const CONVENTIONS: Record<StepKind, [kind: string, operation?: string]> = {
  llm: ['LLM', 'chat'],
  tool: ['TOOL', 'execute_tool'],
  retrieval: ['RETRIEVER', 'retrieval'],
  agent: ['AGENT', 'invoke_agent'],
  verifier: ['GUARDRAIL'],
  thought: ['CHAIN'],
  other: ['CHAIN'],
};

const STATUS_CODES = { ok: SpanStatusCode.OK, error: SpanStatusCode.ERROR, unknown: SpanStatusCode.UNSET };

/** Leaves of a result what was planned: the importer folds its attempts again. */
const FOLDED_FIELDS = { status: undefined, attempts: undefined, shown: undefined, flaky: undefined };

interface SpanFields extends Pick<ReadableSpan, 'name' | 'status' | 'attributes'> {
  /** A step's id, or 0 for the root. */
  id: number;
  parent?: number;
  startMs: number;
  endMs: number;
  verdicts?: Verdict[];
}

/**
 * One attempt as one trace. The `casetrace.*` attributes are for our own importer, and the others for other tools.
 * Ids follow from the run's, so exporting it again gives the same spans.
 */
export function spansOf(header: RunHeader, result: Result, attempt: Attempt, body: Body): ReadableSpan[] {
  const { steps, started_at } = body.trace;
  const traceId = hashOf(header.id + keyOf(result) + attempt.attempt, 32);
  const contextOf = (id: number) => ({ traceId, spanId: hashOf(traceId + id, 16), traceFlags: TraceFlags.SAMPLED });
  const origin = Date.parse(started_at ?? '') || Date.parse(header.created_at) || 0;
  return [rootOf(header, result, attempt, body), ...steps.map(stepOf)].map(
    ({ id, parent, startMs, endMs, verdicts = [], attributes, ...fields }) => ({
      ...fields,
      kind: SpanKind.INTERNAL,
      spanContext: () => contextOf(id),
      parentSpanContext: parent === undefined ? undefined : contextOf(parent),
      startTime: hrTime(origin, startMs),
      endTime: hrTime(origin, endMs),
      duration: hrTime(0, endMs - startMs),
      attributes: known(attributes),
      events: verdicts.map((verdict) => ({ ...eventOf(verdict), time: hrTime(origin, endMs) })),
      links: [],
      ended: true,
      resource,
      instrumentationScope,
      droppedAttributesCount: 0,
      droppedEventsCount: 0,
      droppedLinksCount: 0,
    }),
  );
}

function rootOf(header: RunHeader, result: Result, attempt: Attempt, { trace, verdicts }: Body): SpanFields {
  const { steps } = trace;
  return {
    id: 0,
    name: labelOf(result),
    startMs: 0,
    endMs: trace.latency_ms ?? steps.reduce((latest, step) => Math.max(latest, step.end_ms ?? 0), 0),
    status: { code: STATUS_CODES[trace.error === undefined ? 'ok' : 'error'], message: trace.error },
    verdicts,
    attributes: {
      ...kindAttributes('agent'),
      ...valueAttributes('input', userTurns(trace).at(-1) ?? ''),
      ...valueAttributes('output', trace.output ?? undefined),
      // Tools add usage up over spans, so the root has it only where no step does.
      ...(steps.some(({ usage }) => usage) ? {} : usageAttributes(trace)),
      ...attemptAttributes(attempt, trace, verdicts),
      'casetrace.run': header.id,
      'casetrace.status': attempt.status,
      'casetrace.planned': JSON.stringify({ ...result, ...FOLDED_FIELDS }),
      'casetrace.stats': JSON.stringify(attempt.stats),
      'casetrace.suite_record': JSON.stringify(header.suites.find(({ file }) => file === result.suite)),
    },
  };
}

function stepOf(step: Step): SpanFields {
  const startMs = step.start_ms ?? 0;
  const tool = step.kind === 'tool' ? step.name : undefined;
  return {
    id: step.id,
    parent: step.parent ?? 0,
    name: step.name,
    startMs,
    endMs: Math.max(startMs, step.end_ms ?? 0),
    status: { code: STATUS_CODES[step.status], message: step.error },
    attributes: {
      ...kindAttributes(step.kind),
      ...valueAttributes('input', step.input),
      ...valueAttributes('output', step.output),
      ...usageAttributes(step),
      'tool.name': tool,
      'gen_ai.tool.name': tool,
      ...stepAttributes(step),
    },
  };
}

function kindAttributes(kind: StepKind): Attributes {
  return { 'openinference.span.kind': CONVENTIONS[kind][0], 'gen_ai.operation.name': CONVENTIONS[kind][1] };
}

function valueAttributes(side: 'input' | 'output', value: Json | undefined): Attributes {
  if (value === undefined) return {};
  const type = typeof value === 'string' ? 'text/plain' : 'application/json';
  return { [`${side}.value`]: asText(value), [`${side}.mime_type`]: type };
}

function usageAttributes({ model, usage }: Pick<Step, 'model' | 'usage'>): Attributes {
  return {
    'gen_ai.request.model': model,
    'gen_ai.usage.input_tokens': usage?.input_tokens,
    'gen_ai.usage.output_tokens': usage?.output_tokens,
    'llm.model_name': model,
    'llm.token_count.prompt': usage?.input_tokens,
    'llm.token_count.completion': usage?.output_tokens,
  };
}

function eventOf({ evaluator, status, score, reason }: Verdict) {
  const attributes = known({
    'gen_ai.evaluation.name': evaluator,
    'gen_ai.evaluation.score.label': status,
    'gen_ai.evaluation.score.value': score ?? undefined,
    'gen_ai.evaluation.explanation': reason,
  });
  return { name: 'gen_ai.evaluation.result', attributes };
}

function known(attributes: Attributes): Attributes {
  return Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined));
}

function hashOf(text: string, length: number): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length);
}

/** Whole seconds are set aside first, since a double cannot hold the time since 1970 to the nanosecond. */
function hrTime(originMs: number, offsetMs: number): HrTime {
  const nanos = Math.round(((originMs % 1000) + Math.max(0, offsetMs)) * 1e6);
  return [Math.floor(originMs / 1000) + Math.floor(nanos / 1e9), nanos % 1e9];
}
