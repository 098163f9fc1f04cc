import type { FailureMap, HeatCell } from '../../core/insight/review/failures';
import type { ReviewSummary } from '../../core/insight/review/summary';
import { capitalised } from '../../core/insight/wording';
import { formatCount, plural } from '../../core/util/format';
import { Drill } from '../overview/drill';
import { Grid } from '../overview/grid';
import { Name } from '../overview/name';
import { host } from '../shell/connection';
import type { Asked } from '../shell/use-query';
import { Section } from '../ui/page';
import { Notice } from '../ui/states';

/** Past these a grid cannot be read. The commonest come first. */
const MOST = { traits: 60, labels: 24 };

function Routes({ run, map: { routes, total } }: { run: string; map: FailureMap }) {
  return (
    <div class="ov-tiles rv-routes" role="group" aria-label="Failures by route">
      {routes.map(({ route, count }) => {
        const name = route === null ? 'Not routed' : capitalised(route);
        return (
          <Drill
            to={{ page: 'failures', run, filter: { route } }}
            class="ov-tile"
            label={`${name}: ${plural(count, 'failure')}`}
          >
            <span class="muted">{name}</span>
            <strong>{formatCount(count)}</strong>
            <span
              class={route === null ? 'rv-share rv-unrouted' : 'rv-share'}
              style={{ '--share': `${(100 * count) / total}%` }}
            />
          </Drill>
        );
      })}
    </div>
  );
}

function Cell({ run, trait, cell, most }: { run: string; trait: string | null; cell?: HeatCell; most: number }) {
  if (!cell) return <span class="rv-blank" role="img" aria-label="No failures" />;
  const { label, count, suggested } = cell;
  const counts = [count > 0 && plural(count, 'failure'), suggested > 0 && `${formatCount(suggested)} suggested`];
  return (
    <Drill
      to={{ page: 'failures', run, filter: { trait, label } }}
      class={count > 0 ? 'ov-heat rv-heat' : 'ov-heat rv-heat rv-suggested'}
      style={{
        '--tone': `var(--${label === null ? 'neutral' : 'fail'})`,
        '--heat': `${count && 10 + (30 * count) / most}%`,
      }}
      label={`${trait ?? 'no trait'} with ${label ?? 'no label'}: ${counts.filter(Boolean).join(', ')}`}
    >
      {count > 0 && formatCount(count)}
      {suggested > 0 && <small>+{formatCount(suggested)}</small>}
    </Drill>
  );
}

function Heatmap({ run, map: { labels, traits } }: { run: string; map: FailureMap }) {
  const columns = labels.slice(0, MOST.labels);
  const rows = traits.slice(0, MOST.traits);
  const most = Math.max(...rows.flatMap(({ cells }) => cells.map(({ count }) => count)));
  return (
    <>
      <Grid
        label="Failures by trait and label"
        class={columns.length > 4 ? 'rv-grid' : 'rv-grid rv-roomy'}
        columns={columns.map(({ label }) => label)}
        unnamed="no label"
        rows={rows}
        heading={({ trait }) => (
          <th scope="row">{trait === null ? <i class="ov-name clip muted">no trait</i> : <Name text={trait} />}</th>
        )}
        cell={({ trait, cells }, label) => (
          <Cell run={run} trait={trait} cell={cells.find((cell) => cell.label === label)} most={most} />
        )}
      />
      <p class="ov-note">
        Failures by trait and label.
        {labels.some(({ suggested }) => suggested > 0) && ' +N: suggested, and not yet accepted.'}
        {(rows.length < traits.length || columns.length < labels.length) && ' Only the commonest are shown.'}
      </p>
    </>
  );
}

/** The overview's account of why a run failed, and its way into the review queue. */
export function FailureSections({ run, summary: { value, error } }: { run: string; summary: Asked<ReviewSummary> }) {
  if (error !== undefined) return <Notice tone="error">{error}</Notice>;
  if (!value) return null;
  const { map, queue, isJudged } = value;
  const progress = `${formatCount(queue.done)} of ${formatCount(queue.count)} reviewed`;
  return (
    <>
      {map.total > 0 && (
        <Section title="Triage">
          <Routes run={run} map={map} />
          {map.labels.some(({ label }) => label !== null) && <Heatmap run={run} map={map} />}
        </Section>
      )}
      {host.takesIntents && queue.count > 0 && (
        <Section title="Review">
          <p class="rv-line">
            <Drill to={{ page: 'queue', run }} class="button" label={`Review queue: ${progress}`}>
              Review queue
            </Drill>
            {isJudged && (
              <Drill to={{ page: 'calibration' }} class="button" label="Calibration">
                Calibration
              </Drill>
            )}
            <span class="muted">{progress}</span>
          </p>
        </Section>
      )}
    </>
  );
}
