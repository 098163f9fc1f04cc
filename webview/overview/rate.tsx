import type { Filter } from '../../core/insight/filter';
import { formatCounts, formatPasses, formatRate } from '../../core/insight/wording';
import type { Summary } from '../../core/trace/status';
import { STATUSES } from '../../core/trace/verdict';
import { Drill } from './drill';

export function StatusBar({ summary }: { summary: Summary }) {
  return (
    <span class="ov-bar" aria-hidden="true">
      {STATUSES.filter((status) => summary[status] > 0).map((status) => (
        <span class={`ov-fill-${status}`} style={{ flexGrow: summary[status] }} />
      ))}
    </span>
  );
}

export function Rate({ summary }: { summary: Summary }) {
  return (
    <span class="ov-rate">
      <strong>{formatRate(summary)}</strong>
      <span class="muted">{formatPasses(summary)}</span>
      <StatusBar summary={summary} />
    </span>
  );
}

export function RateLink({ name, summary, to }: { name: string; summary: Summary; to: Filter }) {
  return (
    <Drill to={to} class="ov-cell" label={`${name}: ${formatRate(summary)} (${formatCounts(summary)})`}>
      <Rate summary={summary} />
    </Drill>
  );
}
