import type { JsonObject } from '../../../util/json';
import { readUtterances } from '../message/shapes';
import type { Facts, Span } from '../span/span';
import { countOf, readUsage } from '../usage';
import { idOf, listOf, numberOf, objectOf, objectsOf, textOf, timeOf } from '../values';

/** Setting up and scoring are not the agent's work, and a grader's tokens are not its tokens. */
const NOT_THE_AGENT = /^(?:init|scorers?)$/;

class EventReader {
  readonly spans = new Map<string, Span>();
  private readonly leftOut = new Set<string | undefined>();
  /** Inspect opens a span for a tool, and logs the call itself as an event in it or beside it. */
  private readonly toolSpans: Span[] = [];
  private scoring = false;

  constructor(private readonly pool: JsonObject[]) {}

  read(events: JsonObject[], outer?: string): void {
    for (const event of events) {
      const parentId = idOf(event.event === 'span_begin' ? event.parent_id : event.span_id) ?? outer;
      const leftOut = NOT_THE_AGENT.test(textOf(event.type) ?? '');
      // Logs from before spans mark their stages with steps.
      if (event.event === 'step' && leftOut) this.scoring = event.action === 'begin';
      else if (event.event === 'span_end')
        Object.assign(this.spans.get(idOf(event.id) ?? '') ?? {}, { end: timeOf(event.timestamp) });
      else if (this.scoring || this.leftOut.has(parentId) || (leftOut && event.event === 'span_begin')) {
        if (event.event === 'span_begin') this.leftOut.add(idOf(event.id) ?? '');
      } else this.readEvent(event, parentId);
    }
  }

  private readEvent(event: JsonObject, parentId: string | undefined): void {
    if (event.event === 'span_begin') {
      const span = this.add(
        event,
        parentId,
        textOf(event.name),
        { kind: event.type === 'agent' ? 'agent' : 'other' },
        idOf(event.id),
      );
      if (event.type === 'tool') this.toolSpans.push(span);
    } else if (event.event === 'model') this.add(event, parentId, textOf(event.model), this.modelFacts(event));
    else if (event.event === 'subtask') {
      const { id } = this.add(event, parentId, textOf(event.name), {
        kind: 'other',
        input: event.input,
        output: event.result,
      });
      this.read(objectsOf(event.events), id);
    } else if (event.event === 'tool') {
      const name = textOf(event.function);
      const at = this.toolSpans.findLastIndex(
        (span) => span.name === name && (span.id === parentId || span.parentId === parentId),
      );
      const [opened] = at === -1 ? [] : this.toolSpans.splice(at, 1);
      const facts: Facts = { kind: 'tool', name, callId: idOf(event.id), input: event.arguments, output: event.result };
      const { id } = this.add(event, opened ? opened.parentId : parentId, name, facts, opened?.id);
      this.read(objectsOf(event.events), id);
    }
  }

  private modelFacts({ input, input_refs, output, model }: JsonObject): Facts {
    const ranges = listOf(input_refs).map((range) => listOf(range).map(numberOf));
    const messages = ranges.length > 0 ? ranges.flatMap(([from, to]) => this.pool.slice(from, to)) : objectsOf(input);
    const { usage, model: exactModel } = objectOf(output);
    return {
      kind: 'llm',
      // Each request repeats the whole history. The messages since the model's last reply are what is new.
      prompt: readUtterances(messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)),
      reply: readUtterances(output),
      model: textOf(exactModel) ?? textOf(model),
      usage: readUsage(usage),
      cost: countOf(objectOf(usage).total_cost),
    };
  }

  private add(event: JsonObject, parentId: string | undefined, name = '', facts: Facts, id?: string): Span {
    const start = timeOf(event.timestamp);
    const span: Span = {
      traceId: '',
      id: id ?? `event ${String(this.spans.size).padStart(9, '0')}`,
      parentId,
      name,
      start,
      end: timeOf(event.completed),
      // Older logs do not say when a call ended.
      ended: event.event === 'span_begin' ? undefined : event.pending !== true,
      error: event.error == null ? undefined : (textOf(objectOf(event.error).message ?? event.error) ?? ''),
      attributes: {},
      events: [],
      facts,
    };
    this.spans.set(span.id, span);
    return span;
  }
}

/** What the agent did in a sample, from the sample's transcript. */
export function spansOfEvents(sample: JsonObject): Span[] {
  const reader = new EventReader(objectsOf(sample.message_pool ?? objectOf(sample.events_data).messages));
  reader.read(objectsOf(sample.events));
  return [...reader.spans.values()];
}
