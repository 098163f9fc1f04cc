import { detailsOf } from '../../core/insight/listed-run';
import type { Overview } from '../../core/insight/overview';
import type { ReviewSummary } from '../../core/insight/review/summary';
import { oneLine, plural } from '../../core/util/format';
import { FailureSections } from '../review/failure-map';
import { ProductionLink } from '../production/actions';
import { host, intend } from '../shell/connection';
import { go } from '../shell/navigation';
import { useKeys } from '../shell/use-keys';
import { useQuery, type Asked } from '../shell/use-query';
import { Button, Select } from '../ui/controls';
import { Page, Section } from '../ui/page';
import { Loaded, Notice } from '../ui/states';
import { formatMoment } from '../ui/time';
import { Breakdowns } from './breakdowns';
import { CoverageSection } from './coverage';
import { DrillScope } from './drill';
import { FirstFailures } from './first-failures';
import { EarlyHeadline, Headline } from './headline';
import { Matrix, TradeOffs } from './matrix';
import { Caveats } from './notes';
import { ResultList } from './result-list';
import { formatRun } from './run-name';
import { ScorecardSection } from './scorecard';
import { Trend } from './trend';

export function OverviewPage({ run }: { run: string }) {
  const { value: glance, error } = useQuery('glance', { run }, { live: false });
  // Reading a large run keeps the host busy, so the quick answer has to be in first.
  const params = glance === undefined && error === undefined ? undefined : { run };
  const query = useQuery('overview', params);
  const reviews = useQuery('reviewSummary', params);
  // The figures appear together, so that none moves, and Back finds the one that was followed.
  const overview = (reviews.value ?? reviews.error) === undefined ? undefined : query.value;
  const showResults = () => go({ page: 'results', run, filter: {} });
  useKeys({ '/': showResults });
  const actions = (
    <>
      <Button icon="search" label="Search the results" shortcut="/" onClick={showResults} />
      {host.takesIntents && <Button icon="export" label="Export…" onClick={() => intend({ kind: 'export', run })} />}
    </>
  );
  return (
    <Page
      title={(overview ?? glance)?.title || 'Run'}
      actions={actions}
      facts={overview ? <Facts overview={overview} /> : glance && <span>{formatRun(glance.run)}</span>}
    >
      {glance && !overview && query.error === undefined && <EarlyHeadline summary={glance.run.summary} />}
      <Loaded query={{ value: overview, error: query.error }}>
        {(value) => <Figures overview={value} reviews={reviews} />}
      </Loaded>
    </Page>
  );
}

function Facts({ overview: { run, scorecard, related } }: { overview: Overview }) {
  const { summary, attempts } = scorecard;
  const options = related.map((other) => ({
    value: other,
    label: `${oneLine(other.name, 60)} · ${detailsOf(other, formatMoment)}`,
  }));
  return (
    <>
      <span title={`Run ${run.id}`}>{formatRun(run)}</span>
      <span>{plural(summary.total, 'result')}</span>
      {attempts > summary.total && <span>{plural(attempts, 'attempt')}</span>}
      {related.length > 0 && (
        <span class="ov-compare">
          <Select
            label="Compare with another run"
            options={[{ value: undefined, label: 'Compare with…' }, ...options]}
            value={undefined}
            onChange={(other) => {
              if (!other) return;
              const [base, next] = run.id > other.id ? [other, run] : [run, other];
              go({ page: 'comparison', base: { run: base.id }, next: { run: next.id } });
            }}
          />
        </span>
      )}
    </>
  );
}

function Figures({ overview, reviews }: { overview: Overview; reviews: Asked<ReviewSummary> }) {
  const { run, caveats, matrix, trend, coverage, gates = [], baseline } = overview;
  return (
    <DrillScope run={run.id}>
      <Caveats caveats={caveats} />
      {gates.map(({ gate, held, message }) => (
        <Notice tone={held ? 'pass' : 'fail'}>
          <strong>{held ? 'Gate held.' : 'Gate failed.'}</strong> {message}
          {gate === 'baseline' && <p class="muted">{baseline}</p>}
        </Notice>
      ))}
      {overview.imported && <ProductionLink run={run.id} />}
      <div class="ov-columns">
        <div>
          <Headline overview={overview} />
          <FirstFailures overview={overview} />
          {matrix.length > 0 && <Matrix run={run.id} matrix={matrix} />}
          <Breakdowns overview={overview} />
          <FailureSections run={run.id} summary={reviews} />
        </div>
        <div>
          {trend.length > 1 && <Trend trend={trend} current={run.id} />}
          <ScorecardSection overview={overview} />
          <TradeOffs matrix={matrix} />
        </div>
      </div>
      {coverage && <CoverageSection coverage={coverage} />}
      <Section title="Results">
        <ResultList run={run.id} />
      </Section>
    </DrillScope>
  );
}
