import type { Overview } from '../../core/insight/overview';
import type { WeakSpot } from '../../core/insight/slices';
import { formatCounts, formatInterval, formatRate, formatStatusCount } from '../../core/insight/wording';
import type { Summary } from '../../core/trace/status';
import { STATUSES } from '../../core/trace/verdict';
import { formatCount, plural } from '../../core/util/format';
import { Icon, STATUS_WORDS, StatusIcon } from '../ui/icon';
import { Section } from '../ui/page';
import { Drill } from './drill';
import { StatusBar } from './rate';
import { Since } from './since';

const INTERVAL_MEANING = 'The 95% Wilson interval. It counts cases, so repeats and matrix entries do not narrow it.';

export function Headline({ overview: { run, scorecard, previous, weakSpot } }: { overview: Overview }) {
  const { summary, interval, cases, flaky } = scorecard;
  return (
    <Section title="Pass rate">
      <div class="ov-headline">
        <Drill to={{}} class="ov-big" label={`Pass rate: ${formatRate(summary)}`}>
          {formatRate(summary)}
        </Drill>
        <span class="muted" title={interval ? INTERVAL_MEANING : undefined}>
          {interval
            ? `95% interval ${formatInterval(interval)}, over ${plural(cases, 'case')}`
            : 'Nothing has passed or failed'}
        </span>
      </div>
      <StatusBar summary={summary} />
      <div class="ov-counts">
        {STATUSES.filter((status) => summary[status] > 0).map((status) => (
          <Drill to={{ status }} label={`${STATUS_WORDS[status]}: ${formatCount(summary[status])}`}>
            <StatusIcon status={status} />
            {formatStatusCount(summary, status)}
          </Drill>
        ))}
        {flaky ? (
          <Drill to={{ flaky: true }} label={`Flaky: ${formatCount(flaky)} both passed and failed`}>
            <Icon name="pulse" tone="error" />
            {formatCount(flaky)} flaky
          </Drill>
        ) : null}
      </div>
      {previous && <Since run={run.id} previous={previous} />}
      {weakSpot && <WeakestTrait spot={weakSpot} />}
    </Section>
  );
}

/** Stands where the headline will be, until the run has been read. */
export function EarlyHeadline({ summary }: { summary: Summary }) {
  return (
    <div class="ov">
      <div class="ov-columns">
        <Section title="Pass rate">
          <div class="ov-headline">
            <span class="ov-big">{formatRate(summary)}</span>
            <span class="muted">{formatCounts(summary)}</span>
          </div>
          <StatusBar summary={summary} />
        </Section>
      </div>
    </div>
  );
}

function WeakestTrait({ spot: { trait, config, pass, total } }: { spot: WeakSpot }) {
  const passes = `passes ${formatCount(pass)} of ${formatCount(total)}${config ? ` in ${config}` : ''}`;
  return (
    <Drill to={{ trait, config }} class="ov-callout ov-weakest" label={`Weakest trait: ${trait} ${passes}`}>
      <Icon name="target" tone="fail" />
      <span>
        Weakest trait: <strong>{trait}</strong> {passes}
      </span>
      <Icon name="chevron-right" />
    </Drill>
  );
}
