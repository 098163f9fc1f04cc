import { sumKnown } from '../../util/collections';
import { plural } from '../../util/format';
import type { Json } from '../../util/json';
import { addUsage } from '../queries';
import { TRACE_VERSION, type Step, type StepKind, type Trace } from '../trace';
import { checkDepth } from './limits';
import { Unanswered } from './message/unanswered';
import {
  answerOf,
  conversationOf,
  isSpoken,
  openCalls,
  outcomeOf,
  shownReply,
  type CallResult,
  type Utterance,
} from './message/utterance';
import { elapsed, isoTime } from './values';

export function traceOfUtterances(utterances: readonly Utterance[], unread = 0): Trace {
  const began = utterances.find((said) => said.time !== undefined)?.time;
  const last = utterances.findLastIndex((said) => said.role === 'assistant' && said.within === undefined);
  const reply = utterances[last];
  const output = reply && answerOf(reply);
  const answerAt = output === undefined ? utterances.length : last;
  const list = new StepList();
  utterances.forEach((said, index) => list.read(said, elapsed(began, said.time), index > answerAt));
  const { steps, strays } = list;
  const gap = gapOf(steps, strays, unread);
  return {
    version: TRACE_VERSION,
    conversation: conversationOf(utterances.slice(0, answerAt)),
    output: output ?? null,
    steps,
    coverage: steps.length === 0 ? 'unknown' : gap === undefined ? 'complete' : 'partial',
    coverage_note: gap,
    // An agent that calls no tool may have looked things up in its own code, which messages do not show.
    blind_to: steps.some((step) => step.kind === 'tool') ? undefined : ['retrievals'],
    usage: addUsage(steps.map((step) => step.usage)),
    cost_usd: sumKnown(steps.map((step) => step.cost_usd)),
    latency_ms: elapsed(began, reply?.time) || undefined,
    model: reply?.model,
    started_at: isoTime(began),
  };
}

function gapOf(steps: Step[], strays: number, unread: number): string | undefined {
  if (unread > 0) return `${plural(unread, 'entry', 'entries')} among the messages could not be read as a message.`;
  if (strays > 0) return `The messages hold ${plural(strays, 'tool result')} whose call is missing.`;
  return steps.length === 0 ? 'The messages hold nothing that the agent said or did.' : undefined;
}

/** Turns messages into steps, one message at a time. */
class StepList {
  readonly steps: Step[] = [];
  /** Results whose call is not among the messages. */
  strays = 0;
  private readonly unanswered = new Unanswered<Step>();
  private readonly callers = new Map<string | undefined, number>();
  private turn = 0;
  private parent?: number;
  private previous?: number;

  read(said: Utterance, now: number | undefined, isAfterAnswer: boolean): void {
    this.parent = said.within === undefined ? undefined : this.callers.get(said.within);
    if (said.role === 'assistant') this.addReply(said, now);
    for (const result of said.results) this.addResult(result, now);
    if (said.role !== 'assistant' && isSpoken(said)) {
      // The conversation ends at the final answer, so a closing word such as "Thanks" is kept as a step.
      if (isAfterAnswer) this.add('other', `${said.role} message`, 'ok', said.text);
      else if (said.role === 'user') this.turn++;
    }
    this.previous = now ?? this.previous;
  }

  private addReply(said: Utterance, now: number | undefined): void {
    const step = said.scripted ? this.add('other', 'dispatch', 'ok') : this.add('llm', said.model ?? 'model', 'ok');
    step.output = shownReply(said);
    if (said.model !== undefined) step.model = said.model;
    if (said.usage) step.usage = said.usage;
    if (said.cost !== undefined) step.cost_usd = said.cost;
    if (now !== undefined) [step.start_ms, step.end_ms] = [Math.min(this.previous ?? now, now), now];
    for (const thought of said.thoughts) this.add('thought', 'thinking', 'ok').output = thought;
    if (said.calls.length > 0) this.addCalls(said, now);
  }

  private addCalls(said: Utterance, now: number | undefined): void {
    const open = openCalls(said);
    const parallel = open.length > 1 ? new Set(open) : undefined;
    const batch = this.steps.length + 1;
    const waiting = said.calls.map((call) => {
      const item = this.add('tool', call.name, 'unknown', call.input);
      if (now !== undefined) item.start_ms = now;
      if (parallel?.has(call)) item.batch = batch;
      this.callers.set(call.id, item.id);
      return { call, item };
    });
    this.unanswered.add(waiting);
  }

  private addResult(result: CallResult, now: number | undefined): void {
    checkDepth(result.output);
    let step = this.unanswered.answeredBy(result);
    if (!step) {
      this.strays++;
      step = this.add(result.name ? 'tool' : 'other', result.name ?? 'tool result', 'unknown');
    }
    Object.assign(step, outcomeOf(result));
    if (step.start_ms !== undefined && now !== undefined) step.end_ms = Math.max(step.start_ms, now);
  }

  private add(kind: StepKind, name: string, status: Step['status'], input?: Json): Step {
    checkDepth(input);
    const { steps, parent, turn } = this;
    const step = {
      id: steps.length + 1,
      parent,
      turn: Math.max(turn, 1),
      kind,
      name,
      input,
      output: undefined,
      status,
    };
    steps.push(step);
    return step;
  }
}
