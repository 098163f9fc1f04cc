import { plural } from '../../../util/format';
import type { Trace } from '../../trace';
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
  if (nodes.some(({ span, parent, unrecorded }) => !parent && !unrecorded && !hasEnded(span))) {
    return 'The trace was recorded before the run had ended.';
  }
  if (tools.some((tool) => !tool.unrecorded)) return undefined;
  const unseen = ({ reply, finish, span }: Node) =>
    finish === undefined
      ? !reply?.length && span.error === undefined
      : ASKED_FOR_TOOLS.test(finish) && !reply?.some((said) => said.calls.length > 0);
  if (models.some(unseen)) {
    return "The trace records neither tool runs nor the model's replies, so it cannot show which tools were called.";
  }
  return undefined;
}
