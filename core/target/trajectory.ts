import { addUsage, failureOf, hasFailed, toolCalls } from '../trace/queries';
import type { Step, Trace } from '../trace/trace';
import { groupBy, sumKnown } from '../util/collections';
import { canonicalJson } from '../util/json';

/** What an agent did, apart from what was said. */
export type Trajectory = Pick<
  Trace,
  'steps' | 'coverage' | 'coverage_note' | 'blind_to' | 'usage' | 'cost_usd' | 'model'
> & {
  /** What the agent says that it put in its own prompt. An answer may rest on it, as on a retrieval. */
  prompts?: string[];
};

export function unknownTrajectory(note: string): Trajectory {
  return { steps: [], coverage: 'unknown', coverage_note: note };
}

/** The totals of these steps. A sum that left a model call out would pass a budget that the whole might break. */
export function totalsOf(steps: Step[]): Pick<Trajectory, 'usage' | 'cost_usd'> {
  const calls = steps.filter((step) => step.kind === 'llm' && step.status !== 'error');
  const counted = (step: Step | undefined, figure: 'usage' | 'cost_usd'): boolean =>
    step !== undefined && (step[figure] !== undefined || counted(steps[(step.parent ?? 0) - 1], figure));
  return {
    usage: calls.every((step) => counted(step, 'usage')) ? addUsage(steps.map((step) => step.usage)) : undefined,
    cost_usd: calls.every((step) => counted(step, 'cost_usd'))
      ? sumKnown(steps.map((step) => step.cost_usd))
      : undefined,
  };
}

export function trajectoryOf({ steps, coverage, coverage_note, blind_to, usage, cost_usd, model }: Trace): Trajectory {
  return { steps, coverage, coverage_note, blind_to, usage, cost_usd, model };
}

export function withGap(trajectory: Trajectory, note: string): Trajectory {
  return { ...trajectory, coverage: trajectory.steps.length > 0 ? 'partial' : 'unknown', coverage_note: note };
}

function showsActionsBeyond(one: Trajectory, other: Trajectory): boolean {
  const actionsOf = ({ steps }: Trajectory) =>
    groupBy(
      steps.filter(({ kind }) => kind === 'tool' || kind === 'retrieval'),
      ({ name }) => name,
    );
  const others = actionsOf(other);
  return [...actionsOf(one)].some(([name, steps]) => steps.length > (others.get(name)?.length ?? 0));
}

/** A recording may not show whether a call worked. Where the other account has the very same calls, it says. */
function withStatusesFrom(seen: Trajectory, other: Trajectory): Trajectory {
  const isOpen = ({ kind, status }: Step) => kind === 'tool' && status === 'unknown';
  if (!seen.steps.some(isOpen)) return seen;
  const callsOf = (account: Trajectory) =>
    groupBy(toolCalls(account), ({ name, input }) => canonicalJson([name, input]));
  const told = callsOf(other);
  const twins = new Map<Step, Step | undefined>();
  for (const [key, calls] of callsOf(seen)) {
    const same = told.get(key);
    if (same?.length === calls.length) calls.forEach((call, index) => twins.set(call, same[index]));
  }
  const steps = seen.steps.map((step) => {
    const twin = isOpen(step) ? twins.get(step) : undefined;
    if (!twin) return step;
    const outcome = hasFailed(twin) ? { status: 'error' as const, error: failureOf(twin) } : { status: twin.status };
    return { ...step, ...outcome, output: step.output ?? twin.output };
  });
  const blindTo = seen.blind_to?.filter((spot) => spot !== 'tool_status' || steps.some(isOpen));
  return { ...seen, steps, blind_to: blindTo };
}

/** One account of a turn out of two. The preferred one stands unless the other is fuller, so no call is hidden. */
export function reconcile(preferred: Trajectory, other: Trajectory): Trajectory {
  const [preferredShowsMore, otherShowsMore] = [
    showsActionsBeyond(preferred, other),
    showsActionsBeyond(other, preferred),
  ];
  const otherIsFuller = otherShowsMore || (preferred.coverage !== 'complete' && other.coverage === 'complete');
  const [first, second] = preferred.coverage === 'complete' ? [preferred, other] : [other, preferred];
  const chosen = {
    ...(otherIsFuller && !preferredShowsMore ? other : withStatusesFrom(preferred, other)),
    usage: first.usage ?? second.usage,
    cost_usd: first.cost_usd ?? second.cost_usd,
    model: first.model ?? second.model,
    prompts: first.prompts ?? second.prompts,
  };
  if (!preferredShowsMore || !otherShowsMore) return chosen;
  return withGap(
    chosen,
    'There are two accounts of the steps, and each has calls that the other lacks. Report them in one way only.',
  );
}

export interface TimedTrajectory {
  trajectory: Trajectory;
  elapsedMs: number;
}

/** The turns of a conversation as one trajectory. Time runs on from one turn to the next. */
export function joinTurns(turns: TimedTrajectory[]): Trajectory {
  const [only] = turns;
  if (only && turns.length === 1) return only.trajectory;

  const steps: Step[] = [];
  const shifted = (value: number | undefined, by: number) => (value === undefined ? undefined : value + by);
  let [clock, batches] = [0, 0];
  for (const [index, { trajectory, elapsedMs }] of turns.entries()) {
    const [before, firstBatch] = [steps.length, batches];
    for (const step of trajectory.steps) {
      const batch = shifted(step.batch, firstBatch);
      if (batch !== undefined) batches = Math.max(batches, batch + 1);
      const times = { start_ms: shifted(step.start_ms, clock), end_ms: shifted(step.end_ms, clock) };
      steps.push({
        ...step,
        ...times,
        id: step.id + before,
        parent: shifted(step.parent, before),
        batch,
        turn: index + 1,
      });
    }
    clock += elapsedMs;
  }

  const parts = turns.map(({ trajectory }) => trajectory);
  const gap = parts.findIndex(({ coverage }) => coverage !== 'complete');
  const nothingSeen = parts.every(({ coverage }) => coverage === 'unknown');
  const note = parts[gap]?.coverage_note;
  const blindTo = [...new Set(parts.flatMap((part) => part.blind_to ?? []))];
  // A sum that leaves a turn out would pass a budget that the whole might break.
  const total = <Value>(values: (Value | undefined)[], add: (values: (Value | undefined)[]) => Value | undefined) =>
    values.includes(undefined) ? undefined : add(values);
  return {
    steps,
    coverage: gap < 0 ? 'complete' : nothingSeen ? 'unknown' : 'partial',
    coverage_note: gap < 0 || nothingSeen ? note : `Turn ${gap + 1}: ${note}`,
    blind_to: blindTo.length > 0 ? blindTo : undefined,
    usage: total(
      parts.map((part) => part.usage),
      addUsage,
    ),
    cost_usd: total(
      parts.map((part) => part.cost_usd),
      sumKnown,
    ),
    model: parts.find((part) => part.model)?.model,
  };
}
