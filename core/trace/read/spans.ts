import { groupBy, sumKnown } from '../../util/collections';
import { asText, isObject, type Json, type JsonObject } from '../../util/json';
import { addUsage } from '../queries';
import { TRACE_VERSION, type Step, type Trace } from '../trace';
import { markOverlaps } from './batches';
import { checkDepth } from './limits';
import { openCalls, outcomeOf, shownReply, type Utterance } from './message/utterance';
import { joinCalls } from './span/calls';
import { countOnce } from './span/count-once';
import { coverageOf } from './span/coverage';
import { dialogueOf } from './span/dialogue';
import { hasEnded, type Span } from './span/span';
import { buildTree, byStart, type Node } from './span/tree';
import { decoded, elapsed, firstOf, idOf, isoTime, known, objectOf, textOf, type Maybe } from './values';

export type { Span };

export interface SpanOptions {
  /** A parent that is not expected among the spans, such as the one that we sent in `traceparent`. */
  outsideParent?: string;
  /** The run's own input and output, where they are recorded apart from its spans. */
  input?: Maybe;
  output?: Maybe;
}

/** The spans of one run, which may have several trace ids, as a trace. Missing parents make it partial. */
export function traceOfSpans(spans: readonly Span[], options: SpanOptions = {}): Trace {
  const tree = buildTree(spans);
  countOnce(tree.nodes);
  const nodes = [...tree.nodes, ...joinCalls(tree.nodes)].sort(byStart);
  const began = nodes.reduce<number | undefined>((least, { span }) => earlier(least, span.start), undefined);
  const steps = stepsOf(nodes, began);
  const { conversation, output, frames } = dialogueOf(nodes, options);
  const broken = [...frames, nodes.findLast((node) => node.kind === 'llm')].find(
    (node) => node && errorOf(node.span) !== undefined,
  );
  const ended = steps.reduce((latest, step) => Math.max(latest, step.end_ms ?? -1), -1);
  const missingParents = tree.missingParents.filter((id) => id !== options.outsideParent);
  const { coverage, coverage_note, blind_to } = coverageOf(nodes, missingParents.length);
  return {
    version: TRACE_VERSION,
    conversation,
    output,
    steps,
    coverage,
    coverage_note,
    blind_to,
    usage: addUsage(steps.map((step) => step.usage)),
    cost_usd: sumKnown(steps.map((step) => step.cost_usd)),
    latency_ms: ended < 0 ? undefined : ended,
    model: steps.findLast((step) => step.kind === 'llm')?.model,
    started_at: isoTime(began),
    error: output === null && broken ? errorOf(broken.span) || `${broken.span.name} failed.` : undefined,
  };
}

/** One request to a model API and its response, such as a proxy sees, as a span. */
export function spanOfModelCall(call: {
  id: string;
  request: Json;
  response?: Json;
  start: number;
  end: number;
  error?: string;
}): Span {
  const { id, request, response, start, end, error } = call;
  const model = textOf(objectOf(response).model) ?? textOf(objectOf(request).model);
  const facts = { kind: 'llm', input: request, output: response, model } as const;
  return { traceId: '', id, name: 'model', start, end, error, attributes: {}, events: [], facts };
}

function earlier(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined || (b !== undefined && b < a) ? b : a;
}

function errorOf({ error, events, attributes }: Span, trustEvents = false): string | undefined {
  const thrown = events.findLast((event) => event.name === 'exception')?.attributes;
  const flagged = attributes['gen_ai.tool.status'] === 'error' || attributes['error.type'] != null;
  if (error === undefined && !flagged && !(thrown && trustEvents)) return undefined;
  const status = idOf(attributes['http.response.status_code'] ?? attributes['http.status_code']);
  return (
    textOf(error) ??
    textOf(thrown?.['exception.message']) ??
    textOf(thrown?.['exception.type'] ?? attributes['error.type']) ??
    (status === undefined ? '' : `HTTP ${status}`)
  );
}

function stepsOf(nodes: readonly Node[], began: number | undefined): Step[] {
  const steps: Step[] = [];
  const stepOfNode = new Map<Node | undefined, Step>();
  for (const node of nodes) {
    const { span, kind = 'other', model, usage, cost } = node;
    // A tool that threw can have the status OK, and only an event to show for it.
    const error = errorOf(span, kind === 'tool');
    const told = outcomeOf(node.told);
    const content = contentOf(node);
    const start_ms = span.start === undefined ? undefined : elapsed(began, span.start);
    const step: Step = {
      id: steps.length + 1,
      parent: stepOfNode.get(node.parent)?.id,
      kind,
      name: (kind === 'llm' ? model : node.name) ?? (span.name || kind),
      input: content.input,
      output: content.output ?? told.output,
      status:
        error !== undefined
          ? 'error'
          : node.unrecorded || told.status === 'error' || !hasEnded(span)
            ? told.status
            : 'ok',
      error: error || told.error,
      start_ms,
      end_ms: span.end === undefined ? undefined : elapsed(began, Math.max(span.end, span.start ?? 0)),
      model: kind === 'llm' || usage ? model : undefined,
      offered_tools: kind === 'llm' ? toolsOfferedIn(node.input) : undefined,
      usage,
      cost_usd: cost,
    };
    checkDepth(step.input);
    checkDepth(step.output);
    steps.push(step);
    stepOfNode.set(node, step);
    for (const output of kind === 'llm' ? (node.reply ?? []).flatMap((said) => said.thoughts) : []) {
      steps.push({ id: steps.length + 1, parent: step.id, kind: 'thought', name: 'thinking', output, status: 'ok' });
    }
  }

  let batch = 0;
  const requested = nodes.filter((node) => node.request);
  for (const [by, tools] of groupBy(requested, (node) => node.request?.by)) {
    const open = new Set(by?.reply?.flatMap(openCalls));
    const parallel = tools.filter(({ request }) => request && open.has(request.call));
    if (parallel.length < 2) continue;
    batch++;
    for (const tool of parallel) Object.assign(stepOfNode.get(tool) ?? {}, { batch });
  }
  markOverlaps(steps);
  return steps;
}

/** A hosted tool, such as a web search, has a type in place of a name. */
function toolsOfferedIn(request: Maybe): string[] | undefined {
  const { tools } = objectOf(request);
  if (!Array.isArray(tools)) return undefined;
  return tools.map(objectOf).flatMap((tool) => textOf(objectOf(tool.function).name ?? tool.name ?? tool.type) ?? []);
}

function contentOf({ kind, input, output, prompt, reply }: Node): Pick<Step, 'input' | 'output'> {
  if (kind === 'tool') return { input, output };
  if (kind === 'retrieval') return { input: decoded(input), output: documentsIn(decoded(output)) };
  // Plumbing is folded away, so its text is left as it came and is not parsed.
  const raw = kind !== 'llm';
  const answer = reply?.findLast((said) => said.role === 'assistant');
  return {
    input: (raw ? input : undefined) ?? (prompt?.length ? prompt.flatMap(shownMessages) : input),
    output: (raw ? output : undefined) ?? (answer ? shownReply(answer) : output),
  };
}

function shownMessages({ role, text, calls, results }: Utterance): JsonObject[] {
  const shown: JsonObject[] = results.map(({ output }) => ({ role: 'tool', content: asText(output) }));
  if (calls.length > 0) {
    const tool_calls = calls.map(({ name, input }) => ({ name, arguments: input ?? null }));
    shown.unshift({ role, content: text, tool_calls });
  } else if (text !== '') shown.push({ role, content: text });
  return shown;
}

/** Retrieved documents as `{ content, id, score, metadata }`. */
function documentsIn(output: Maybe): Maybe {
  const documents = isObject(output) ? (output.documents ?? output.output) : output;
  if (!Array.isArray(documents)) return output;
  return documents.map((entry) => {
    const document = objectOf(objectOf(entry).kwargs ?? entry);
    const content = firstOf(document, ['content', 'page_content', 'pageContent', 'text']);
    const { id, score, metadata } = document;
    return typeof content === 'string' ? (known({ content, id, score, metadata: decoded(metadata) }) ?? entry) : entry;
  });
}
