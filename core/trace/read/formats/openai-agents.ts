import { asText, isObject, type JsonObject } from '../../../util/json';
import type { StepKind } from '../../trace';
import { kindIn } from '../span/stated';
import type { Facts, Span } from '../span/span';
import { traceOfSpans } from '../spans';
import { readUsage } from '../usage';
import { idOf, known, objectOf, textOf, timeOf } from '../values';
import { recordsOf, type Assemble, type Format } from './format';
import { markUnfinished } from './open-ends';

const KINDS: Record<string, StepKind> = {
  agent: 'agent',
  function: 'tool',
  generation: 'llm',
  response: 'llm',
  guardrail: 'verifier',
};

function factsOf(data: JsonObject, repliesRecorded: boolean): Facts {
  // A handoff is a tool call by the model. Where the model's replies are not recorded, this span is all there is of it.
  if (data.type === 'handoff' && !repliesRecorded) {
    const name = `transfer_to_${asText(data.to_agent)
      .replace(/[^a-z\d]/gi, '_')
      .toLowerCase()}`;
    return { kind: 'tool', name, input: {}, output: known({ assistant: data.to_agent }) };
  }
  return {
    kind: kindIn(KINDS, data.type) ?? 'other',
    input: data.input ?? data._input ?? known({ from: data.from_agent, to: data.to_agent }),
    output: data.output ?? data.response ?? data._response ?? known({ triggered: data.triggered }),
    model: textOf(data.model),
    responseId: textOf(data.response_id),
    usage: readUsage(data.usage ?? objectOf(data.data).usage),
  };
}

function spanOf(record: JsonObject, repliesRecorded: boolean): Span {
  const data = objectOf(record.span_data);
  const { message, data: details } = objectOf(record.error);
  const cause = textOf(objectOf(details).error);
  return {
    traceId: '',
    id: idOf(record.id) ?? '',
    parentId: idOf(record.parent_id),
    name: textOf(data.name) ?? textOf(data.type) ?? '',
    start: timeOf(record.started_at),
    end: timeOf(record.ended_at),
    error: record.error == null ? undefined : [textOf(message), cause].filter(Boolean).join(': '),
    attributes: {},
    events: [],
    facts: factsOf(data, repliesRecorded),
  };
}

const assemble: Assemble = (pieces, id) => {
  const records = recordsOf(pieces);
  const spans = records.filter((record) => isObject(record.span_data));
  const repliesRecorded = spans.some(({ span_data }) => {
    const { type, output, response, _response } = objectOf(span_data);
    return kindIn(KINDS, type) === 'llm' && (output ?? response ?? _response) != null;
  });
  const about = records.find((record) => record.object === 'trace') ?? {};
  const trace = traceOfSpans(spans.map((span) => spanOf(span, repliesRecorded)));
  return {
    format: 'openai-agents',
    id,
    trace: markUnfinished(trace),
    metadata: known({ ...objectOf(about.metadata), name: about.workflow_name, session_id: about.group_id }),
  };
};

/** A trace or a span as the OpenAI Agents SDK hands it to a processor. */
export const readAgentsSdk: Format = (record, sink) => {
  if (record.object === 'trace') sink.piece({ traceId: idOf(record.id), record }, assemble);
  else if (!isObject(record.span_data)) return false;
  else
    sink.piece(
      { traceId: idOf(record.trace_id), id: idOf(record.id), parentId: idOf(record.parent_id), record },
      assemble,
    );
  return true;
};
