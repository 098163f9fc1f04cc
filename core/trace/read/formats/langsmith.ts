import { groupBy, sum } from '../../../util/collections';
import { isObject, type JsonObject } from '../../../util/json';
import { MAX_DEPTH, tooDeep } from '../limits';
import { LANGSMITH_KINDS } from '../span/conventions';
import { kindIn } from '../span/stated';
import type { Span } from '../span/span';
import { traceOfSpans } from '../spans';
import { countOf, readUsage } from '../usage';
import {
  decoded,
  firstOf,
  idOf,
  isEmpty,
  known,
  listOf,
  objectOf,
  objectsOf,
  textOf,
  timeOf,
  type Maybe,
} from '../values';
import { markPartial, recordsOf, type Assemble, type Format, type Sink } from './format';
import { markUnfinished } from './open-ends';
import { readScores, type Score } from './scores';

/** LangSmith's inputs and outputs are always objects, so any other value is put under a key of this name. */
function unwrapped(value: Maybe, key: string): Maybe {
  return isObject(value) && Object.keys(value).length === 1 && Object.hasOwn(value, key) ? value[key] : value;
}

/** `dotted_order` is the path from the root, as TIME + "Z" + ID for each run. */
function pathOf(run: JsonObject): string[] {
  return (
    textOf(run.dotted_order)
      ?.split('.')
      .map((segment) => segment.slice(segment.indexOf('Z') + 1)) ?? []
  );
}

function spanOf(run: JsonObject): Span {
  const kind = kindIn(LANGSMITH_KINDS, run.run_type);
  const extra = objectOf(decoded(run.extra));
  const metadata = objectOf(extra.metadata);
  const [inputs, outputs] = [decoded(run.inputs), decoded(run.outputs)];
  return {
    traceId: '',
    id: idOf(run.id) ?? '',
    parentId: idOf(run.parent_run_id),
    name: textOf(run.name) ?? '',
    start: timeOf(run.start_time),
    end: timeOf(run.end_time),
    error: textOf(run.error) ?? (run.status === 'error' ? '' : undefined),
    attributes: {},
    events: [],
    facts: {
      kind,
      input: kind === 'llm' ? (objectOf(inputs).prompts ?? inputs) : unwrapped(inputs, 'input'),
      output: isEmpty(outputs) ? undefined : unwrapped(outputs, 'output'),
      callId: textOf(extra.tool_call_id),
      model: kind === 'llm' ? textOf(metadata.ls_model_name ?? objectOf(extra.invocation_params).model) : undefined,
      usage:
        readUsage(objectOf(outputs).usage_metadata ?? metadata.usage_metadata) ??
        readUsage({ ...run, prompt_tokens_details: run.prompt_token_details ?? null }),
      cost: countOf(run.total_cost) || undefined,
    },
  };
}

function scoresOf(root: JsonObject, feedback: readonly JsonObject[]): Score[] {
  const given = [...feedback, ...objectsOf(root.feedback)].map((each) => ({
    name: textOf(each.key) ?? 'feedback',
    value: each.score ?? each.value,
    comment: textOf(each.comment),
    automatic: objectOf(each.feedback_source).type === 'model',
  }));
  const summed = Object.entries(objectOf(decoded(root.feedback_stats))).map(([name, value]) => {
    const { avg, values, comments } = objectOf(value);
    return { name, value: avg ?? Object.keys(objectOf(values))[0], comment: textOf(listOf(comments).findLast(textOf)) };
  });
  return [...summed.filter(({ name }) => !given.some((score) => score.name === name)), ...given];
}

const isFeedback = (record: JsonObject) => typeof record.key === 'string' && record.run_id != null;

const assemble: Assemble = (pieces, id) => {
  const records = recordsOf(pieces);
  // A run is posted when it starts and patched when it ends, and a log may hold the two in either order.
  const versions = groupBy(
    records.filter((record) => !isFeedback(record)),
    (record) => record.id,
  );
  const runs = [...versions.values()].map((each) =>
    each
      .sort((a, b) => Number(a.end_time != null) - Number(b.end_time != null))
      .reduce((run, later) => ({ ...run, ...known(later) })),
  );
  const trace = markUnfinished(traceOfSpans(runs.map(spanOf)));
  const children = runs.flatMap((run) => [...listOf(run.child_run_ids), ...listOf(run.direct_child_run_ids)]);
  if (children.some((id) => !versions.has(id)))
    markPartial(trace, 'The export leaves out child runs that its runs name.');
  if (runs.some((run) => run.run_type == null && run.start_time == null)) {
    markPartial(trace, 'The log has the end of a run and not its start, which says what ran.');
  }
  const root = runs.find((run) => run.parent_run_id == null) ?? {};
  // LangSmith adds the tokens of all the runs below into the root's.
  const below = sum(runs.map((run) => (run !== root && run.run_type === 'llm' ? (countOf(run.total_tokens) ?? 0) : 0)));
  if (root.run_type !== 'llm' && below > 0 && below < (countOf(root.total_tokens) ?? 0)) {
    markPartial(trace, 'The root run counts more tokens than its model calls, so some of those are missing.');
  }
  const { feedback, verdicts } = readScores(scoresOf(root, records.filter(isFeedback)));
  // The SDK copies its own settings into each run's metadata.
  const own = Object.entries(objectOf(objectOf(decoded(root.extra)).metadata)).filter(
    ([key]) => !/^(?:LANG(?:SMITH|CHAIN)_|ls_)/.test(key),
  );
  const metadata = Object.fromEntries(own);
  return {
    format: 'langsmith',
    id,
    trace: { ...trace, feedback },
    case: idOf(root.reference_example_id),
    verdicts,
    metadata: known({
      name: root.name,
      tags: root.tags,
      ...metadata,
      session_id: firstOf(metadata, ['session_id', 'thread_id', 'conversation_id']),
    }),
  };
};

function addRun(run: JsonObject, sink: Sink, parent: { traceId?: string; id?: string; depth: number }): void {
  if (parent.depth >= MAX_DEPTH) throw tooDeep('The runs are');
  const path = pathOf(run);
  const id = idOf(run.id) ?? path.at(-1);
  const parentId = idOf(run.parent_run_id) ?? path.at(-2) ?? parent.id;
  const traceId = idOf(run.trace_id) ?? path[0] ?? parent.traceId;
  sink.piece({ traceId, id, parentId, record: { ...run, id: id ?? null, parent_run_id: parentId ?? null } }, assemble);
  for (const child of objectsOf(run.child_runs)) addRun(child, sink, { traceId, id, depth: parent.depth + 1 });
}

export const readLangSmithRun: Format = (record, sink) => {
  if (isFeedback(record)) {
    sink.piece({ traceId: idOf(record.trace_id), id: idOf(record.run_id), record }, assemble);
    return true;
  }
  const isPatch =
    record.id != null &&
    record.end_time != null &&
    record.messages === undefined &&
    (record.operation === 'patch' || (record.outputs !== undefined && record.inputs === undefined));
  if (record.run_type == null && record.dotted_order == null && record.parent_run_id == null && !isPatch) return false;
  addRun(record, sink, { depth: 0 });
  return true;
};
