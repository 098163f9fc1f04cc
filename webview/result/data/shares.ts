import { groupBy, sum, sumKnown } from '../../../core/util/collections';
import { durationOf, type StepRow } from './outline';

/** What all the steps of one kind and name took. An absent figure is unknown. */
export interface Share {
  /** The slowest of them. */
  step: StepRow;
  calls: number;
  ms?: number;
  tokens?: number;
  cost?: number;
}

/** A step's time less that of the steps inside it, whose overlaps count once. They come in order of start. */
function ownTime(step: StepRow, children: readonly StepRow[]): number | undefined {
  const { start_ms: start, end_ms: end } = step;
  if (start === undefined || end === undefined) return undefined;
  let covered = 0;
  let reached = start;
  for (const { start_ms, end_ms } of children) {
    if (start_ms === undefined || end_ms === undefined) continue;
    const until = Math.min(end, end_ms);
    covered += Math.max(0, until - Math.max(reached, start_ms));
    reached = Math.max(reached, until);
  }
  return Math.max(0, end - start - covered);
}

/** The steps that took a quarter of all the time by themselves, while no model, tool or retrieval was at work. */
export function slowSteps(steps: readonly StepRow[]): Set<number> {
  const children = groupBy(steps, ({ parent }) => parent);
  const times = steps.map((step) => ({ step, ms: ownTime(step, children.get(step.id) ?? []) ?? 0 }));
  const quarter = sum(times.map(({ ms }) => ms)) / 4;
  const work = steps.filter(({ kind }) => kind !== 'other' && kind !== 'agent');
  const slow = times.filter(({ step, ms }) => ms > 0 && ms >= quarter && (ownTime(step, work) ?? 0) >= quarter);
  return new Set(slow.map(({ step }) => step.id));
}

/** Slowest first. Plumbing is one share, whatever its names. */
export function sharesOf(steps: readonly StepRow[]): Share[] {
  const children = groupBy(steps, ({ parent }) => parent);
  const groups = groupBy(steps, ({ kind, name }) => (kind === 'other' ? kind : `${kind} ${name}`));
  return [...groups.values()]
    .map((group) => ({
      step: group.reduce((slowest, step) => ((durationOf(step) ?? 0) > (durationOf(slowest) ?? 0) ? step : slowest)),
      calls: group.length,
      ms: sumKnown(group.map((step) => ownTime(step, children.get(step.id) ?? []))),
      tokens: sumKnown(group.map(({ tokens }) => tokens)),
      cost: sumKnown(group.map(({ cost_usd }) => cost_usd)),
    }))
    .sort((a, b) => (b.ms ?? 0) - (a.ms ?? 0) || (b.tokens ?? 0) - (a.tokens ?? 0) || b.calls - a.calls);
}
