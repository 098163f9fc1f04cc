import { entryNamesOf, type Side } from '../core/insight/pairing';
import type { StoredRuns } from '../core/insight/regrading';
import { neighboursOf, previousRun } from '../core/insight/trend';
import { select } from '../core/run/selection';
import type { Result, Run, RunInfo } from '../core/store/records';
import type { Store } from '../core/store/store';
import { UserError } from '../core/util/errors';
import { listed, plural } from '../core/util/format';

/** Finding what a command or an MCP call names. Each passes its own spelling of the options, for the refusals. */

const RESULT_FIELDS = ['case', 'suite', 'config'] as const;
type ResultField = (typeof RESULT_FIELDS)[number];

/** The one result that fits. A suite may be named by the end of its path. */
export function pickResult(
  run: Run,
  { case: id, config, suite }: Partial<Record<ResultField, string>>,
  options: Record<ResultField, string>,
): Result {
  const named = select(run.results, (result) => result, {
    cases: id === undefined ? [] : [id],
    configs: config === undefined ? [] : [config],
  });
  const exact = named.filter((result) => result.suite === (suite ?? result.suite));
  const fitting = exact.length > 0 ? exact : named.filter((result) => result.suite.endsWith(`/${suite}`));
  const valuesOf = (results: Result[], field: ResultField) => [...new Set(results.map((each) => each[field] ?? ''))];
  const [result] = fitting;
  if (!result) throw new UserError(`That is not in ${suite}, but in ${listed(valuesOf(named, 'suite'))}.`);
  const open = RESULT_FIELDS.find((field) => valuesOf(fitting, field).length > 1);
  if (!open) return result;
  const choices = listed(valuesOf(fitting, open), 20);
  throw new UserError(`That fits ${plural(fitting.length, 'result')}. Pick one with ${options[open]}: ${choices}.`);
}

interface NamedSides {
  /** By default the latest run, where two matrix entries are named, or else the run before it. */
  base?: string;
  /** By default the base, where two matrix entries are named, or else the latest run. */
  next?: string;
  baseConfig?: string;
  newConfig?: string;
}

export function pickSides(store: Store, named: NamedSides, configOptions: string): [Side, Side] {
  const { baseConfig, newConfig } = named;
  const withinOneRun = named.next === undefined && baseConfig !== undefined && newConfig !== undefined;
  const base = store.read(named.base ?? (withinOneRun ? 'latest' : runBeforeLatest(store)));
  const next = withinOneRun ? base : store.read(named.next ?? 'latest');
  if (named.next === undefined && next.header.id === base.header.id && baseConfig === newConfig) {
    throw new UserError(`Name a second run, or two matrix entries with ${configOptions}.`);
  }
  const sides: [Side, Side] = [
    { run: base, config: baseConfig },
    { run: next, config: newConfig },
  ];
  const lacksEntry = sides.some(({ run, config }) => !config && entryNamesOf(run).length > 1);
  if ((baseConfig ?? newConfig) !== undefined && lacksEntry) {
    throw new UserError(`Both runs have a matrix, so give both ${configOptions}.`);
  }
  return sides;
}

/** The run that the latest one's overview compares it with. */
function runBeforeLatest(store: Store): string {
  const latest = store.info('latest');
  const previous = previousRun(latest, neighboursOf(latest, store.infos()));
  if (previous) return previous.id;
  const why = latest.state === 'finished' ? 'has no earlier run of its cases to be compared with' : 'is not finished';
  throw new UserError(`The latest run, ${latest.header.id}, ${why}. Name two runs: "casetrace runs" lists them.`);
}

export function storedRunsOf(store: Store): StoredRuns {
  return { runs: () => store.infos(), run: (id) => store.read(id) };
}

/** A run that cannot be read is reported, and does not hide the others. */
export function newestRuns(store: Store, limit: number): { runs: RunInfo[]; faults: string[]; total: number } {
  const ids = store.runIds();
  const faults: string[] = [];
  const runs = ids.slice(0, limit).flatMap((id) => {
    try {
      return store.info(id);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      faults.push(error.message);
      return [];
    }
  });
  return { runs, faults, total: ids.length };
}
