import type { Attempt, Result, Run } from '../../core/store/records';
import type { Store } from '../../core/store/store';
import { median } from '../../core/util/collections';

/** The median and the range of a figure over a result's attempts. */
export function spreadOf(attempts: readonly Attempt[], figure: (attempt: Attempt) => number | null | undefined) {
  const values = attempts.flatMap((attempt) => figure(attempt) ?? []);
  const middle = median(values);
  return middle === undefined ? null : { median: middle, min: Math.min(...values), max: Math.max(...values) };
}

/** A summary holds the start of a long answer or reason, and the body the whole. */
function inFull(store: Store, run: Run, attempt: Attempt) {
  const isCut = [attempt.preview, ...attempt.verdicts.map(({ reason }) => reason)].some((text) => text?.endsWith('…'));
  const body = isCut ? store.body(run, attempt) : undefined;
  return {
    output: body ? body.trace.output : attempt.preview,
    verdicts: (body ?? attempt).verdicts.map(({ evaluator, status, score, reason, gate, at }) => {
      return { evaluator, status, score, reason, gate, file: at?.file, line: at?.line };
    }),
  };
}

function repeatsJson(store: Store, run: Run, { attempts, shown }: Result) {
  const verdictAt = (attempt: Attempt, index: number, evaluator: string) =>
    attempt.verdicts[index]?.evaluator === evaluator ? attempt.verdicts[index] : undefined;
  return {
    attempts: attempts.map((each) => ({ attempt: each.attempt, status: each.status, ...inFull(store, run, each) })),
    spread: {
      latency_ms: spreadOf(attempts, ({ stats }) => stats.latency_ms),
      cost_usd: spreadOf(attempts, ({ stats }) => stats.cost_usd),
      scores: (shown?.verdicts ?? []).map(({ evaluator }, index) => ({
        evaluator,
        ...spreadOf(attempts, (attempt) => verdictAt(attempt, index, evaluator)?.score),
      })),
    },
  };
}

export function resultJson(store: Store, run: Run, result: Result) {
  const { suite, config, status, flaky, shown, attempts } = result;
  return {
    suite,
    case: result.case,
    config,
    status,
    flaky,
    ...(shown ? inFull(store, run, shown) : { output: null, verdicts: [] }),
    latency_ms: shown?.stats.latency_ms ?? null,
    usage: shown?.stats.usage ?? null,
    cost_usd: shown?.stats.cost_usd ?? null,
    judge_usage: shown?.judge_usage ?? null,
    judge_cost_usd: shown?.judge_cost_usd ?? null,
    ...(attempts.length > 1 && repeatsJson(store, run, result)),
  };
}

/** The document that `run`, `grade`, `merge` and `show` print with `--json`. */
export function runJson(store: Store, run: Run) {
  const { id, kind, created_at, tags, git, shard, parents } = run.header;
  return {
    run: id,
    kind,
    state: run.state,
    created_at,
    tags,
    git,
    shard,
    parents,
    summary: run.summary,
    results: run.results.map((result) => resultJson(store, run, result)),
    damage: run.damage.length > 0 ? run.damage : undefined,
  };
}
