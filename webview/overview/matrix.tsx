import { FIGURES, formatFigure, type FigureKey } from '../../core/insight/figures';
import type { Entry } from '../../core/insight/scorecard';
import { formatEntry, formatInterval, formatRate } from '../../core/insight/wording';
import { Icon } from '../ui/icon';
import { Section } from '../ui/page';
import { Table, type Column } from '../ui/table';
import { Drill } from './drill';
import { Name } from './name';
import { placeAt, Plot, Whisker } from './plot';
import { RateLink } from './rate';

const COLORS = ['blue', 'orange', 'teal', 'purple'];

/** A number as well as a colour, so that entries differ without colour and past the fourth. */
const markOf = (index: number) => ({ number: index + 1, color: `var(--${COLORS[index % COLORS.length]})` });

function EntryName({ matrix, entry }: { matrix: Entry[]; entry: Entry }) {
  const { number, color } = markOf(matrix.indexOf(entry));
  return (
    <span class="ov-entry">
      <span class="ov-mark" style={{ color }} aria-hidden="true">
        <b>{number}</b>
      </span>
      <Name text={formatEntry(entry.config)} />
    </span>
  );
}

export function Matrix({ run, matrix }: { run: string; matrix: Entry[] }) {
  const base = matrix.find(({ config }) => config !== null)?.config ?? undefined;
  const columns: Column<Entry>[] = [
    { title: 'Entry', cell: (entry) => <EntryName matrix={matrix} entry={entry} /> },
    {
      title: 'Pass rate',
      cell: ({ config, summary }) => <RateLink name={formatEntry(config)} summary={summary} to={{ config }} />,
    },
    {
      title: '95% interval',
      numeric: true,
      cell: ({ interval }) => <span class="muted">{formatInterval(interval)}</span>,
    },
    {
      title: '',
      numeric: true,
      cell: ({ config }) =>
        config !== null &&
        config !== base && (
          <Drill
            to={{ page: 'comparison', base: { run, config: base }, next: { run, config } }}
            class="button icon-only"
            label={`Compare ${config} with ${base}`}
          >
            <Icon name="git-compare" />
          </Drill>
        ),
    },
  ];
  const sideBySide = (
    <Drill to={{ page: 'results', run, filter: {}, byCase: true }} class="link" label="Answers side by side">
      Answers side by side
    </Drill>
  );
  return (
    <Section title="Matrix" actions={sideBySide}>
      <div class="ov-matrix">
        <Table label="Matrix entries" columns={columns} rows={matrix} />
      </div>
    </Section>
  );
}

/** Quality against what it costs and how long it takes. Tokens stand in for a cost that is unknown. */
export function TradeOffs({ matrix }: { matrix: Entry[] }) {
  const isKnown = (key: FigureKey) => matrix.some(({ figures, interval }) => interval && figures[key].value !== null);
  const spending = isKnown('cost_per_task_usd') ? 'cost_per_task_usd' : 'tokens_per_task';
  const keys = ([spending, 'latency_median_ms'] as const).filter(isKnown);
  if (keys.length === 0) return null;
  return (
    <Section title="Quality against cost and latency">
      <div class="ov-trade-offs">
        {keys.map((key) => (
          <Scatter matrix={matrix} figure={key} />
        ))}
      </div>
      <div class="ov-legend ov-note">
        {matrix.map((entry) => (
          <EntryName matrix={matrix} entry={entry} />
        ))}
        <span>Up and left is better. Lines are 95% intervals.</span>
      </div>
    </Section>
  );
}

/** A round number a little above `value`, for the end of an axis. */
function axisEnd(value: number): number {
  const step = 10 ** Math.floor(Math.log10(value)) / 2;
  return value > 0 ? Math.ceil((value * 1.1) / step) * step : 1;
}

function Scatter({ matrix, figure }: { matrix: Entry[]; figure: FigureKey }) {
  const { label, format } = FIGURES[figure];
  const end = axisEnd(Math.max(...matrix.map(({ figures }) => figures[figure].value ?? 0)));
  return (
    <Plot label={`Pass rate against ${label.toLowerCase()}`} ticks={['0', label, format(end)]}>
      {matrix.map(
        (
          {
            config,
            summary,
            interval,
            figures: {
              [figure]: { value },
            },
          },
          index,
        ) => {
          if (value === null || !interval) return null;
          const { number, color } = markOf(index);
          return (
            <>
              <Whisker x={value / end} interval={interval} color={color} />
              <Drill
                to={{ config, figure }}
                class="ov-mark"
                style={{ ...placeAt(value / end, summary.pass_rate ?? 0), color }}
                label={`${formatEntry(config)}: ${formatRate(summary)} at a ${label.toLowerCase()} of ${formatFigure(figure, value)}`}
              >
                <b>{number}</b>
              </Drill>
            </>
          );
        },
      )}
    </Plot>
  );
}
