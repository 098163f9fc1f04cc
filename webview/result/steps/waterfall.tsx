import { formatDuration } from '../../../core/util/format';
import { durationOf, type StepRow } from '../data/outline';
import { KINDS } from './kinds';

/** The stretch of time that the waterfall spans, in milliseconds. */
export interface Span {
  start: number;
  length: number;
}

export function spanOf(steps: readonly StepRow[]): Span | undefined {
  let [start, end] = [Infinity, -Infinity];
  for (const { start_ms, end_ms } of steps) {
    if (start_ms !== undefined) [start, end] = [Math.min(start, start_ms), Math.max(end, end_ms ?? start_ms)];
  }
  return end > start ? { start, length: end - start } : undefined;
}

export function Waterfall({ step, span }: { step: StepRow; span: Span }) {
  const duration = durationOf(step);
  const percent = (ms: number) => `${(100 * ms) / span.length}%`;
  const background = step.failed ? 'var(--fail)' : KINDS[step.kind].color;
  return (
    <>
      <span class="step-time numeric">{duration !== undefined && formatDuration(duration)}</span>
      <span class="waterfall" aria-hidden="true">
        {step.start_ms !== undefined && (
          <span style={{ left: percent(step.start_ms - span.start), width: percent(duration ?? 0), background }} />
        )}
      </span>
    </>
  );
}

/** The scale above the bars, from the start of the first step. */
export function TimeAxis({ span }: { span: Span }) {
  const whole = formatDuration(span.length);
  return (
    <div class="time-axis numeric" role="img" aria-label={`The steps span ${whole}`}>
      <div>
        <span>0</span>
        <span class="halfway">{formatDuration(span.length / 2)}</span>
        <span>{whole}</span>
      </div>
    </div>
  );
}
