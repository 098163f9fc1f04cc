import type { ComparedSide, Comparison, TraitChange } from '../../core/insight/compare';
import { formatChange, formatCompared, type FigureChange } from '../../core/insight/figure-change';
import { FIGURES } from '../../core/insight/figures';
import { formatCounts, formatPasses, formatRate } from '../../core/insight/wording';
import { formatPercent } from '../../core/util/format';
import type { RouteOf } from '../protocol/routes';
import { go, useRemembered } from '../shell/navigation';
import { useQuery } from '../shell/use-query';
import { Button, Link } from '../ui/controls';
import { Icon } from '../ui/icon';
import { Page, Section } from '../ui/page';
import { Loaded, Notice } from '../ui/states';
import { Table, type Column } from '../ui/table';
import { ChangeList } from './change-list';
import { Drill, DrillScope } from './drill';
import { Name } from './name';
import { NextStep } from './next-step';
import { Caveats } from './notes';
import { Rate, StatusBar } from './rate';
import { formatRun } from './run-name';
import { Chip } from './search-bar';

const TONES = { better: 'pass', worse: 'fail', unclear: 'info' } as const;

/** One result has no direction across cases, but its own repeats may settle which way it went. */
function toneOf({ direction, settled, next }: Comparison) {
  if (next.summary.total === 1 && settled.length > 0) return next.summary.pass > 0 ? 'pass' : 'fail';
  return TONES[direction];
}

export function ComparisonPage({ base, next }: RouteOf<'comparison'>) {
  const query = useQuery('comparison', { base, next });
  const swap = () => go({ page: 'comparison', base: next, next: base }, { replace: true });
  return (
    <Page
      title={query.value?.next.title ? `Comparison: ${query.value.next.title}` : 'Comparison'}
      actions={<Button icon="arrow-swap" label="Swap the sides" onClick={swap} />}
    >
      <Loaded query={query}>{(comparison) => <Findings comparison={comparison} />}</Loaded>
    </Page>
  );
}

function Findings({ comparison }: { comparison: Comparison }) {
  const { base, next, conclusion, caveats, traits, changes } = comparison;
  const [trait, setTrait] = useRemembered<string | undefined>('trait', undefined);
  const isPartial = changes.some(({ kind }) => kind === 'edited' || kind === 'added' || kind === 'removed');
  return (
    <DrillScope run={next.id}>
      <div class="ov-sides">
        <Side name="Base" side={base} />
        <Icon name="arrow-right" />
        <Side name="New" side={next} />
      </div>
      <Notice tone={toneOf(comparison)}>
        <strong>{conclusion}</strong>
        <NextStep comparison={comparison} />
        {isPartial && <p class="muted">The figures cover only the unedited cases that both sides have.</p>}
      </Notice>
      <Caveats caveats={caveats} />
      <div class="ov-columns">
        <div>
          <Section
            title="Changes"
            actions={trait !== undefined && <Chip text={`Trait: ${trait}`} onRemove={() => setTrait(undefined)} />}
          >
            <ChangeList comparison={comparison} trait={trait} />
          </Section>
        </div>
        <div>
          {traits.length > 0 && <TraitChanges traits={traits} onChoose={setTrait} />}
          <FigureChanges comparison={comparison} />
        </div>
      </div>
    </DrillScope>
  );
}

function Side({ name, side }: { name: string; side: ComparedSide }) {
  const { id, config, summary, attempts } = side;
  const [figure, detail] = attempts
    ? [formatPasses(attempts), 'attempts passed']
    : [formatRate(summary), formatPasses(summary)];
  return (
    <Drill
      to={config === undefined ? { page: 'overview', run: id } : { page: 'results', run: id, filter: { config } }}
      class="ov-tile"
      label={`${name}, ${config ?? formatRun(side)}: ${figure} (${formatCounts(attempts ?? summary)})`}
    >
      <span class="clip">
        {name} {config !== undefined && <b>{config}</b>}
      </span>
      <span>
        <span class="ov-big">{figure}</span> <span class="muted">{detail}</span>
      </span>
      <StatusBar summary={attempts ?? summary} />
      <small class="muted clip">{formatRun(side)}</small>
    </Drill>
  );
}

function TraitChanges({ traits, onChoose }: { traits: TraitChange[]; onChoose: (trait: string) => void }) {
  const gainCell = ({ before, after }: TraitChange) => {
    const gain = (after.pass - before.pass) / after.total;
    if (gain === 0) return <span class="muted">0</span>;
    return (
      <strong class={gain > 0 ? 'tone-pass' : 'tone-fail'}>
        {(gain > 0 ? '+' : '−') + formatPercent(Math.abs(gain)).replace('%', '')}
      </strong>
    );
  };
  const columns: Column<TraitChange>[] = [
    {
      title: 'Largest fall first',
      cell: ({ trait }) => (
        <Link to={() => onChoose(trait)}>
          <Name text={trait} />
        </Link>
      ),
    },
    { title: 'Base', cell: ({ before }) => <Rate summary={before} /> },
    { title: 'New', cell: ({ after }) => <Rate summary={after} /> },
    { title: 'Points', numeric: true, cell: gainCell },
  ];
  return (
    <Section title="By trait">
      <Table label="Changes by trait" columns={columns} rows={traits} />
    </Section>
  );
}

function FigureChanges({ comparison: { base, next, figures } }: { comparison: Comparison }) {
  const sideColumn = (title: string, { id, config }: ComparedSide, field: 'before' | 'after') => ({
    title,
    numeric: true,
    cell: ({ key, [field]: value }: FigureChange) =>
      value === null ? (
        <span class="muted">unknown</span>
      ) : (
        <Drill
          to={{ page: 'results', run: id, filter: { config, figure: key } }}
          class="ov-value"
          label={`${title} ${FIGURES[key].label.toLowerCase()}: ${formatCompared(key, value)}`}
        >
          {formatCompared(key, value)}
        </Drill>
      ),
  });
  const columns: Column<FigureChange>[] = [
    { title: 'Figure', cell: ({ key }) => FIGURES[key].label },
    sideColumn('Base', base, 'before'),
    sideColumn('New', next, 'after'),
    { title: 'Change', numeric: true, cell: (figure) => <span class="muted">{formatChange(figure)}</span> },
  ];
  return (
    <Section title="Cost and latency">
      <Table label="Changes in cost and latency" columns={columns} rows={figures} />
    </Section>
  );
}
