import { useMemo } from 'preact/hooks';
import type { Usage } from '../../core/trace/trace';
import { sumKnown } from '../../core/util/collections';
import { formatCost, formatCount, formatDuration, formatPercent } from '../../core/util/format';
import { Pairs } from '../ui/pairs';
import { Table, type Column } from '../ui/table';
import { sharesOf, type Share } from './data/shares';
import { useInspection } from './inspection';
import { KindIcon, KINDS } from './steps/kinds';
import { spanOf } from './steps/waterfall';

const MAX_SHARES = 100;

export function describeUsage(usage: Usage = {}): string | undefined {
  const side = (count: number | undefined, word: string, inside: number | undefined, insideWord: string) =>
    count === undefined
      ? []
      : `${formatCount(count)} ${word}${inside ? ` (${formatCount(inside)} ${insideWord})` : ''}`;
  const sides = [
    side(usage.input_tokens, 'tokens in', usage.cached_tokens, 'cached'),
    side(
      usage.output_tokens,
      usage.input_tokens === undefined ? 'tokens out' : 'out',
      usage.reasoning_tokens,
      'reasoning',
    ),
  ];
  return sides.flat().join(', ') || undefined;
}

/** Says where the rest went, if the steps span much less than the whole. */
function describeTime(ms: number, spanned = ms): string {
  const rest = `. The steps span ${formatDuration(spanned)}, and the rest is in no recorded step`;
  return formatDuration(ms) + (spanned < 0.8 * ms ? rest : '');
}

const known = (value: number | undefined, format: (value: number) => string) =>
  value === undefined ? undefined : format(value);

/** A figure with a bar for its part of the whole. There is no column where no step has the figure. */
function shareColumn(
  shares: Share[],
  title: string,
  field: 'ms' | 'tokens' | 'cost',
  format: (value: number) => string,
): Column<Share>[] {
  const total = sumKnown(shares.map((share) => share[field]));
  if (total === undefined) return [];
  const cell = ({ step, [field]: value }: Share) => {
    if (value === undefined) return <span class="muted">–</span>;
    const part = total > 0 ? value / total : 0;
    return (
      <div class="share" title={`${formatPercent(part)} of the total`}>
        {format(value)}
        <span style={{ width: `${100 * part}%`, background: KINDS[step.kind].color }} />
      </div>
    );
  };
  return [{ title, numeric: true, cell }];
}

/** Where the time, the tokens and the money went. */
export function Spending() {
  const { heading, digest, rows, reveal } = useInspection();
  const { stats, judge_usage, judge_cost_usd } = heading.attempt ?? {};
  const shares = useMemo(() => sharesOf(rows), [rows]);
  const name = ({ step }: Share) => (
    <button
      type="button"
      class="step-link"
      title="Go to the slowest of these"
      onClick={() => reveal({ step: step.id })}
    >
      <KindIcon kind={step.kind} />
      <span class="clip">{step.kind === 'other' ? KINDS.other.label : step.name}</span>
    </button>
  );
  const columns: Column<Share>[] = [
    { title: 'Step', cell: name },
    { title: 'Calls', numeric: true, cell: ({ calls }) => formatCount(calls) },
    ...shareColumn(shares, 'Own time', 'ms', formatDuration),
    ...shareColumn(shares, 'Tokens', 'tokens', formatCount),
    ...shareColumn(shares, 'Cost', 'cost', formatCost),
  ];
  const unknown = <span class="muted">Unknown</span>;
  const judging = [describeUsage(judge_usage), known(judge_cost_usd, formatCost)].filter(Boolean).join(', ');
  return (
    <div class="spending padded">
      <Pairs
        pairs={{
          Time:
            known(stats?.latency_ms, (ms) =>
              describeTime(ms, rows.length === digest.stepCount ? spanOf(rows)?.length : ms),
            ) ?? unknown,
          Tokens: describeUsage(stats?.usage) ?? unknown,
          Cost: known(stats?.cost_usd, formatCost) ?? unknown,
          Judging: judging && `${judging}, not counted above`,
        }}
      />
      {shares.length > 0 && (
        <Table label="Time and cost by step" columns={columns} rows={shares.slice(0, MAX_SHARES)} />
      )}
      {shares.length > MAX_SHARES && (
        <p class="facts">
          These are the slowest {MAX_SHARES} of {formatCount(shares.length)} names.
        </p>
      )}
      {shares.some(({ ms }) => ms !== undefined) && (
        <p class="facts">A step's own time leaves out the steps inside it. Parallel calls each count in full.</p>
      )}
    </div>
  );
}
