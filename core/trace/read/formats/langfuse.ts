import { sumKnown } from '../../../util/collections';
import { isObject, type JsonObject } from '../../../util/json';
import type { Usage } from '../../trace';
import { LANGFUSE_KINDS } from '../span/conventions';
import { kindIn } from '../span/stated';
import type { Span } from '../span/span';
import { traceOfSpans } from '../spans';
import { countOf, inclusiveUsage, readUsage } from '../usage';
import { decoded, idOf, isoTime, known, listOf, objectOf, objectsOf, textOf, timeOf, type Maybe } from '../values';
import { markPartial, recordsOf, type Assemble, type Format } from './format';
import { markUnfinished } from './open-ends';
import { readScores, type Score } from './scores';

/** The API writes camelCase, and the Python SDK and the exports to storage write snake_case. */
function camelCased(record: JsonObject): JsonObject {
  const camel = (key: string) => key.replace(/(?<=[a-z])_([a-z])/g, (_match, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [camel(key), value]));
}

/** Langfuse counts each token in one bucket, such as `input`, `input_cached_tokens` or `output_reasoning`. */
function usageOf(details: Maybe): Usage | undefined {
  const buckets = objectOf(decoded(details));
  const sumOf = (pattern: RegExp) =>
    sumKnown(
      Object.keys(buckets)
        .filter((key) => pattern.test(key))
        .map((key) => countOf(buckets[key])),
    );
  const [input, output, total] = [sumOf(/input/), sumOf(/output/), countOf(buckets.total)];
  const cacheRead = sumOf(/cache_?read|cached/i);
  const reasoning = sumOf(/reasoning/);
  if (buckets.input == null && buckets.output == null) return readUsage(buckets);
  // Older integrations counted the details inside `input` and `output`, which the total gives away.
  const apart = total === undefined || total === (input ?? 0) + (output ?? 0);
  const counts = apart ? { input, output } : { input: countOf(buckets.input), output: countOf(buckets.output) };
  return inclusiveUsage({ ...counts, total, cacheRead, reasoning });
}

function spanOf(observation: JsonObject): Span {
  const metadata = objectOf(decoded(observation.metadata));
  // Any value may have been put into JSON text once more than it needs.
  const content = (value: Maybe) => (typeof value === 'string' && value.startsWith('"') ? decoded(value) : value);
  const start = timeOf(observation.startTime);
  const { unit = 'TOKENS' } = objectOf(observation.usage);
  return {
    traceId: '',
    id: idOf(observation.id) ?? '',
    // The web app hangs top-level observations under a stand-in for the trace.
    parentId: idOf(observation.parentObservationId)?.replace(/^t-.*/, '') || undefined,
    name: textOf(observation.name) ?? '',
    start,
    end: timeOf(observation.endTime) ?? (observation.type === 'EVENT' ? start : undefined),
    error: observation.level === 'ERROR' ? (textOf(observation.statusMessage) ?? '') : undefined,
    attributes: objectOf(decoded(metadata.attributes)),
    events: [],
    facts: {
      kind: kindIn(LANGFUSE_KINDS, observation.type),
      input: content(observation.input),
      output: content(observation.output),
      model: textOf(observation.model ?? observation.providedModelName),
      usage:
        usageOf(observation.usageDetails) ??
        (unit === 'TOKENS' || unit === null
          ? (readUsage(observation.usage) ?? readUsage({ ...observation, input: null, output: null }))
          : undefined),
      cost:
        countOf(
          objectOf(decoded(observation.costDetails)).total ?? observation.calculatedTotalCost ?? observation.totalCost,
        ) || undefined,
    },
  };
}

function scoreOf(score: JsonObject): Score {
  return {
    name: textOf(score.name) ?? 'score',
    value: score.dataType === 'CATEGORICAL' ? (score.stringValue ?? score.value) : (score.value ?? score.stringValue),
    comment: textOf(score.comment),
    automatic: score.source === 'EVAL',
  };
}

const isObservation = (record: JsonObject) => record.startTime != null && typeof record.type === 'string';
const isScore = (record: JsonObject) => record.dataType != null && record.name != null;

const assemble: Assemble = (pieces, id) => {
  const records = recordsOf(pieces);
  const about = records.find((record) => !isObservation(record) && !isScore(record)) ?? {};
  const spans = records.filter(isObservation).map(spanOf);
  const trace = markUnfinished(traceOfSpans(spans, { input: decoded(about.input), output: about.output }));
  const ids = new Set(spans.map((span) => span.id));
  if (listOf(about.observations).some((id) => typeof id === 'string' && !ids.has(id))) {
    markPartial(trace, 'The export leaves out observations that its trace names.');
  }
  const scores = new Map(records.filter(isScore).map((score) => [score.id ?? score, score]));
  const { feedback, verdicts } = readScores([...scores.values()].map(scoreOf));
  const { name, tags, release, version, environment, sessionId, userId } = {
    ...records.find(isObservation),
    ...known(about),
  };
  // What OpenTelemetry added to the metadata names hosts and paths.
  const own = { ...objectOf(decoded(about.metadata)), attributes: null, resourceAttributes: null, scope: null };
  return {
    format: 'langfuse',
    id,
    trace: { ...trace, feedback, started_at: trace.started_at ?? isoTime(timeOf(about.timestamp)) },
    verdicts,
    metadata: known({
      ...own,
      ...known({ name, tags, release, version, environment, session_id: sessionId, user_id: userId }),
    }),
  };
};

export const readLangfuse: Format = (whole, sink) => {
  const isTrace =
    (Array.isArray(whole.observations) && (isObject(whole.trace) || ('id' in whole && 'timestamp' in whole))) ||
    'htmlPath' in whole ||
    'html_path' in whole ||
    'bookmarked' in whole;
  const isTimed = 'startTime' in whole || 'start_time' in whole;
  const isPart =
    ('traceId' in whole || 'trace_id' in whole) &&
    ('dataType' in whole || 'data_type' in whole || (isTimed && /^[A-Z]+$/.test(textOf(whole.type) ?? '')));
  if (!isTrace && !isPart) return false;
  const record = camelCased(isObject(whole.trace) && isTrace ? whole.trace : whole);
  const traceId = idOf(isPart ? record.traceId : record.id);
  const parts = [whole, record].flatMap((each) => [...objectsOf(each.observations), ...objectsOf(each.scores)]);
  for (const each of [record, ...[...new Set(parts)].map(camelCased)]) {
    const id = isObservation(each) ? idOf(each.id) : undefined;
    sink.piece({ traceId, id, parentId: idOf(each.parentObservationId), record: each }, assemble);
  }
  return true;
};
