import { BREAK_MEANING, type TrendPoint } from '../../core/insight/trend';
import { whenRan } from '../../core/trace/run-time';
import { formatRateAndPasses } from '../../core/insight/wording';
import { host } from '../shell/connection';
import { Section } from '../ui/page';
import { formatMoment } from '../ui/time';
import { Drill } from './drill';
import { placeAt, Plot } from './plot';
import { formatRun } from './run-name';

export function Trend({ trend, current }: { trend: TrendPoint[]; current: string }) {
  const points = trend.map((run, index) => ({ run, x: index / (trend.length - 1), y: run.summary.pass_rate ?? 0 }));
  const ends = [trend[0], trend.at(-1)].map((run) =>
    !run || run.id === current ? 'This run' : formatMoment(whenRan(run)),
  );
  const lines: [number, number][][] = [[]];
  for (const { run, x, y } of points) {
    if (run.afterBreak) lines.push([]);
    lines.at(-1)?.push([x, y]);
  }
  return (
    <Section title="Trend">
      <Plot label="Pass rate across runs" ticks={ends} lines={lines}>
        {points.map(({ run, x, y }) => {
          const label = `${formatRun(run)}: ${formatRateAndPasses(run.summary)}`;
          if (run.id === current)
            return <Drill to={{}} label={label} class="ov-dot ov-current" style={placeAt(x, y)} />;
          // A report holds no other run to open.
          if (!host.takesIntents) return <span class="ov-dot" role="img" title={label} style={placeAt(x, y)} />;
          return <Drill to={{ page: 'overview', run: run.id }} label={label} class="ov-dot" style={placeAt(x, y)} />;
        })}
      </Plot>
      {lines.length > 1 && <p class="ov-note">Where the line breaks, {BREAK_MEANING}.</p>}
    </Section>
  );
}
