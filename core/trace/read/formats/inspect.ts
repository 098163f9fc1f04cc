import { asText, isObject, type Json, type JsonObject } from '../../../util/json';
import { addUsage } from '../../queries';
import type { Verdict } from '../../verdict';
import { checkDepth } from '../limits';
import { MessageReader, readUtterances } from '../message/shapes';
import { traceOfUtterances } from '../messages';
import { traceOfSpans } from '../spans';
import { countOf, readUsage } from '../usage';
import { idOf, known, numberOf, objectOf, objectsOf, textOf, type Maybe } from '../values';
import type { Format } from './format';
import { spansOfEvents } from './inspect-events';
import { brokenVerdict, scoreVerdict } from './scores';

const ATTACHMENT = 'attachment://';

/** Long texts are stored once, and referred to by their hash. */
function resolved(value: Json, attachments: JsonObject): Json {
  if (typeof value === 'string') {
    return value.startsWith(ATTACHMENT) ? (textOf(attachments[value.slice(ATTACHMENT.length)]) ?? value) : value;
  }
  if (Array.isArray(value)) return value.map((item) => resolved(item, attachments));
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, resolved(item, attachments)]))
    : value;
}

const GRADES = new Map(Object.entries({ C: 1, P: 0.5, I: 0, N: 0, yes: 1, no: 0, true: 1, false: 0 }));

function scoreOf(value: Maybe): number | undefined {
  const word = asText(value);
  return GRADES.get(word) ?? GRADES.get(word.toLowerCase()) ?? numberOf(value);
}

/** The first score is the task's headline figure, and alone decides. The others may be any measure at all. */
function verdictsOf(sample: JsonObject, answer: string | null): Verdict[] {
  const verdicts = Object.entries(objectOf(sample.scores)).flatMap(([scorer, score]) => {
    const { value, explanation, reason } = objectOf(score);
    const parts: [string, Maybe][] = isObject(value)
      ? Object.entries(value).map(([key, part]) => [`${scorer}.${key}`, part])
      : [[scorer, value]];
    return parts.map(([name, part]) => {
      const verdict = scoreVerdict(
        name,
        scoreOf(part),
        [`Scored ${asText(part ?? 'nothing')}.`, explanation === answer ? '' : textOf(explanation)].join(' ').trim(),
      );
      return reason === 'grader_failed' || reason === 'scoring_failed'
        ? { ...verdict, status: 'error' as const }
        : verdict;
    });
  });
  return verdicts.map((verdict, index) => (index === 0 ? verdict : { ...verdict, gate: false }));
}

/** One sample and epoch of an Inspect log, which has them in `samples` or as the entries of a ZIP. */
export const readInspectSample: Format = (record, sink) => {
  if (record.epoch == null || record.target === undefined || !Array.isArray(record.messages)) return false;
  checkDepth(record);
  const { attachments, ...rest } = record;
  const sample = objectOf(resolved(rest, objectOf(attachments)));
  const { utterances: said, unread } = new MessageReader().read(sample.messages);
  const told = traceOfUtterances(said.length > 0 ? said : readUtterances(sample.input, 'user'), unread);
  const spans = spansOfEvents(sample);
  const trace = spans.some((span) => span.facts?.kind === 'llm')
    ? { ...traceOfSpans(spans), conversation: told.conversation }
    : told;
  const output = objectOf(sample.output);
  trace.output = textOf(output.completion) ?? textOf(readUtterances(output).at(-1)?.text) ?? told.output;
  trace.usage ??= addUsage(Object.values(objectOf(sample.model_usage)).map(readUsage));
  trace.latency_ms ??= (countOf(sample.total_time) ?? 0) * 1000 || undefined;
  trace.error = textOf(objectOf(sample.error).message);
  const verdicts = verdictsOf(sample, trace.output);
  sink.trace({
    format: 'inspect',
    id: idOf(sample.uuid),
    trace,
    case: idOf(sample.id),
    attempt: countOf(sample.epoch),
    verdicts: trace.error !== undefined && verdicts.length === 0 ? [brokenVerdict(trace.error)] : verdicts,
    metadata: known({
      ...objectOf(sample.metadata),
      target: sample.target,
      limit: sample.limit,
      retries: objectsOf(sample.error_retries).length || null,
    }),
  });
  return true;
};
