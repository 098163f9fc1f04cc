import type { ComponentChildren } from 'preact';
import type { Interval } from '../../core/insight/statistics';

const percent = (share: number) => `${share * 100}%`;

/** Where a mark goes, given shares of the width and the height. */
export const placeAt = (x: number, y: number) => ({ left: percent(x), bottom: percent(y) });

interface PlotProps {
  label: string;
  /** Spread evenly along the bottom. */
  ticks: string[];
  lines?: [x: number, y: number][][];
  /** The marks, which are buttons so that the keyboard reaches them. */
  children: ComponentChildren;
}

/** A chart of pass rates. Its scale is always 0 to 100%, so that a small change looks small. */
export function Plot({ label, ticks, lines = [], children }: PlotProps) {
  return (
    <div class="ov-plot" role="group" aria-label={label}>
      <div class="ov-plot-scale" aria-hidden="true">
        <span>100%</span>
        <span>50%</span>
        <span>0%</span>
      </div>
      <div class="ov-plot-area">
        <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
          {[0, 0.5, 1].map((y) => (
            <line x1={0} x2={1} y1={y} y2={y} />
          ))}
          {lines.map((line) => (
            <polyline points={line.map(([x, y]) => `${x},${1 - y}`).join(' ')} />
          ))}
        </svg>
        {children}
      </div>
      <div class="ov-plot-ticks" aria-hidden="true">
        {ticks.map((tick) => (
          <span>{tick}</span>
        ))}
      </div>
    </div>
  );
}

export function Whisker({ x, interval: [low, high], color }: { x: number; interval: Interval; color: string }) {
  return <span class="ov-whisker" style={{ ...placeAt(x, low), height: percent(high - low), color }} />;
}
