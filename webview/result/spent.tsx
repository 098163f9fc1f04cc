import type { Stats } from '../../core/store/records';
import { totalTokens } from '../../core/trace/queries';
import { formatCost, formatDuration, plural } from '../../core/util/format';

/** What an attempt took, as far as that is known, for a line of facts. */
export function Spent({ stats }: { stats: Stats | undefined }) {
  const { latency_ms, usage, cost_usd } = stats ?? {};
  const tokens = totalTokens(usage);
  return (
    <>
      {latency_ms !== undefined && <span>{formatDuration(latency_ms)}</span>}
      {tokens !== undefined && <span>{plural(tokens, 'token')}</span>}
      {cost_usd !== undefined && <span>{formatCost(cost_usd)}</span>}
    </>
  );
}
