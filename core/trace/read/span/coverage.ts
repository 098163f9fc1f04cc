import { groupBy } from '../../../util/collections';
import { plural } from '../../../util/format';
import type { Trace } from '../../trace';
import { isSpoken } from '../message/utterance';
import { hasEnded } from './span';
import type { Node } from './tree';

type Coverage = Pick<Trace, 'coverage' | 'coverage_note' | 'blind_to'>;

const ASKED_FOR_TOOLS = /tool|function/i;

/** Whether the absence of a call from these spans shows that it was not made. */
export function coverageOf(nodes: readonly Node[], missingParents: number): Coverage {
  const models = nodes.filter((node) => node.kind === 'llm');
  const tools = nodes.filter((node) => node.kind === 'tool');
  if (models.length === 0 && tools.length === 0 && !nodes.some((node) => node.kind === 'retrieval')) {
    return { coverage: 'unknown', coverage_note: 'No span records a model call, a tool call or a retrieval.' };
  }
  const blind_to: NonNullable<Trace['blind_to']> = [];
  if (models.length === 0) blind_to.push('model_calls');
  if (tools.some((tool) => tool.unrecorded && tool.told?.failed === undefined)) blind_to.push('tool_status');
  // Where only the model client is instrumented, nothing else that the agent did has a span.
  if (!nodes.some(({ kind, unrecorded }) => kind !== undefined && kind !== 'llm' && !unrecorded)) {
    blind_to.push('retrievals');
  }
  const coverage_note = gapOf(nodes, models, tools, missingParents);
  return {
    coverage: coverage_note ? 'partial' : 'complete',
    coverage_note,
    blind_to: blind_to.length > 0 ? blind_to : undefined,
  };
}

function gapOf(nodes: readonly Node[], models: Node[], tools: Node[], missingParents: number): string | undefined {
  if (missingParents > 0) {
    return `The trace lacks ${plural(missingParents, 'span')} that others name as their parent, so more may be missing.`;
  }
  // Plumbing that its author never closed hides nothing, once the run around it is over.
  const mayHideSteps = ({ kind, parent }: Node) => !parent || (kind !== undefined && kind !== 'other');
  if (nodes.some((node) => !node.unrecorded && !hasEnded(node.span) && mayHideSteps(node))) {
    return 'The trace was recorded before the run had ended.';
  }
  const cut = nodes.find((node) => node.cut && node.kind !== 'other');
  if (cut) return `The recorder cut the span "${cut.span.name}" to fit its limits on attributes or events.`;

  const unseen = models.filter(asksUnseen).length;
  if (tools.every((tool) => tool.unrecorded)) {
    const isSilent = ({ reply, finish, span }: Node) =>
      finish === undefined && !reply?.length && span.error === undefined;
    if (unseen > 0 || models.some(isSilent)) {
      return "The trace records neither tool runs nor the model's replies, so it cannot show which tools were called.";
    }
  }
  if (unseen > tools.filter((tool) => !tool.request).length) {
    return 'The model stopped to call a tool more often than the trace records one.';
  }
  const lost = callOnlyInHistory(models, tools);
  return lost && `A prompt holds a call to ${lost} that no span records, so more may be missing.`;
}

/** The model stopped for a tool, and its request is not recorded. */
function asksUnseen({ reply, finish = '' }: Node): boolean {
  return ASKED_FOR_TOOLS.test(finish) && !reply?.some((said) => said.calls.length > 0);
}

/** A prompt repeats the calls made since the user last spoke. Those before belong to another turn, or to an example. */
function callOnlyInHistory(models: readonly Node[], tools: readonly Node[]): string | undefined {
  const recorded = groupBy(tools, (tool) => tool.request?.call.name ?? tool.name);
  for (const { prompt = [] } of models) {
    const asked = prompt.findLastIndex((said) => said.role === 'user' && isSpoken(said) && said.results.length === 0);
    const calls = prompt.slice(asked + 1).flatMap((said) => said.calls);
    for (const [name, repeated] of groupBy(calls, (call) => call.name)) {
      if (repeated.length > (recorded.get(name)?.length ?? 0)) return name;
    }
  }
  return undefined;
}
