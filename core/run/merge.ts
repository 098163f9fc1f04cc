import { plannedSchema, type Planned, type Result, type Run } from '../store/records';
import { missingAttempts } from '../store/results';
import type { Store } from '../store/store';
import { tally } from '../trace/status';
import { UserError } from '../util/errors';

/** The shards in order, once it is certain that together they are one whole run. */
function wholeSet(runs: readonly Run[]): [Run, ...Run[]] {
  const [first] = runs;
  if (!first) throw new UserError('Name the shards to merge.');
  const byIndex = new Map<number, Run>();
  for (const run of runs) {
    const { id, shard, git } = run.header;
    if (!shard) throw new UserError(`Run ${id} is not a shard. Only runs made with --shard can be merged.`);
    const name = `Shard ${shard.index}/${shard.count}`;
    const differs = (what: string) =>
      new UserError(`${name} (${id}) does not belong with ${first.header.id}: ${what}.`);
    if (shard.count !== first.header.shard?.count) throw differs('the number of shards differs');
    if (shard.plan !== first.header.shard.plan) throw differs('their cases, selection, target or judge differ');
    if (git && first.header.git && git.commit !== first.header.git.commit) throw differs('their git commits differ');
    const twin = byIndex.get(shard.index);
    if (twin) throw new UserError(`${name} is there twice: ${twin.folder} and ${run.folder}.`);
    if (run.damage.length > 0) throw new UserError(`${name} (${id}) is damaged. ${run.damage[0]}`);
    if (run.results.some((result) => missingAttempts(result).length > 0)) {
      throw new UserError(`${name} did not finish. Complete it with "casetrace run --resume ${id}".`);
    }
    byIndex.set(shard.index, run);
  }
  const count = first.header.shard?.count ?? 0;
  const ordered: Run[] = [];
  for (let index = 1; index <= count; index++) {
    const run = byIndex.get(index);
    if (!run) throw new UserError(`Shard ${index}/${count} is missing, so the merged run would lack its cases.`);
    ordered.push(run);
  }
  return ordered as [Run, ...Run[]];
}

/** Undoes the dealing out of results, so that the order is that of an unsharded run. */
function interleave(shards: readonly [Run, ...Run[]]): { run: Run; result: Result }[] {
  return shards[0].results.flatMap((_, round) =>
    shards.flatMap((run) => run.results.slice(round, round + 1).map((result) => ({ run, result }))),
  );
}

/** Joins every shard of a run into a new run. */
export function mergeRuns(store: Store, names: readonly string[], tags: readonly string[] = []): Run {
  const shards = wholeSet(names.map((name) => store.read(name)));
  const entries = interleave(shards);
  const { git, selection, suites } = shards[0].header;
  const writer = store.create(
    {
      kind: 'merge',
      tags: [...new Set([...shards.flatMap(({ header }) => header.tags), ...tags])],
      git,
      selection,
      parents: shards.map(({ header }) => header.id),
      suites,
    },
    entries.map(({ result }): Planned => plannedSchema.parse(result)),
  );
  try {
    for (const { run, result } of entries) {
      for (const attempt of result.attempts) writer.append({ summary: attempt, body: store.body(run, attempt) });
    }
  } catch (error) {
    writer.discard();
    throw error;
  }
  writer.end('finished', tally(entries.map(({ result }) => result)));
  return store.read(writer.header.id);
}
