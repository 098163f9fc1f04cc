import type { StepKind } from '../../../core/trace/trace';
import { Icon } from '../../ui/icon';

export const KINDS: Record<StepKind, { label: string; icon: string; color: string }> = {
  llm: { label: 'Model call', icon: 'sparkle', color: 'var(--purple)' },
  tool: { label: 'Tool call', icon: 'tools', color: 'var(--blue)' },
  retrieval: { label: 'Retrieval', icon: 'book', color: 'var(--teal)' },
  thought: { label: 'Thought', icon: 'lightbulb', color: 'var(--muted)' },
  agent: { label: 'Agent', icon: 'hubot', color: 'var(--orange)' },
  verifier: { label: 'Verifier', icon: 'shield', color: 'var(--teal)' },
  other: { label: 'Plumbing', icon: 'circle-small', color: 'var(--muted)' },
};

export function KindIcon({ kind }: { kind: StepKind }) {
  const { label, icon, color } = KINDS[kind];
  return (
    <span class="kind" style={{ color }}>
      <Icon name={icon} label={label} />
    </span>
  );
}
