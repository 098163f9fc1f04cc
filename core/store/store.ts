import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fingerprint } from '../system/fingerprint';
import { keyOf } from '../trace/result-key';
import { UserError } from '../util/errors';
import { FILES, isRunId, newRunId, originOf, STORE_FOLDER } from './layout';
import { isBeingWritten, lock, unlock } from './lock';
import { readBody, readHeader, readRun, readRunInfo } from './reader';
import {
  STORE_VERSION,
  type Attempt,
  type Body,
  type Planned,
  type Run,
  type RunHeader,
  type RunInfo,
} from './records';
import { skippingDamage } from '../util/damage';
import { cannotStore, keyFirst, RunWriter } from './writer';

export type NewRun = Omit<RunHeader, 'version' | 'id' | 'created_at'>;

/** What lists and trends need of a plan, so that they need not read it. */
function digestOf(plan: readonly Planned[]): Pick<RunHeader, 'cases_fingerprint' | 'only_case' | 'repeats'> {
  const testOf = (each: Planned) =>
    [
      keyOf(each),
      each.inputs_fingerprint,
      each.grading_fingerprint,
      each.repeats,
      each.repeats !== 1 && each.pass_if,
    ].join();
  const { case: first, repeats } = plan[0] ?? {};
  return {
    cases_fingerprint: fingerprint(plan.map(testOf).sort().join()),
    only_case: plan.every((each) => each.case === first) ? first : undefined,
    repeats: repeats !== 1 && plan.every((each) => each.repeats === repeats) ? repeats : undefined,
  };
}

/** The runs of one project. A run is named by its id, by `latest`, or by the path of its folder. */
export class Store {
  readonly runsFolder: string;
  readonly cacheFolder: string;

  constructor(readonly root: string) {
    this.runsFolder = join(root, STORE_FOLDER, 'runs');
    this.cacheFolder = join(root, STORE_FOLDER, 'cache');
  }

  /** Newest first, by when the agent ran. An import or a merge counts from when it was made. */
  runIds(): string[] {
    return existsSync(this.runsFolder) ? readdirSync(this.runsFolder).filter(isRunId).sort().reverse() : [];
  }

  /** The folder of the run with this id. Anything but an id is refused, so it is safe for ids from a page. */
  folderOf(id: string): string {
    const folder = join(this.runsFolder, id);
    if (!isRunId(id) || !existsSync(folder)) {
      throw new UserError(`There is no run "${id}" in ${this.runsFolder}. "casetrace runs" lists them.`);
    }
    return folder;
  }

  /** The newest run. A re-grade that is unfinished gives way to a finished grading of the same traces. */
  latestId(): string | undefined {
    const ids = this.runIds();
    const gradings = ids.filter((id) => originOf(id) === originOf(ids[0] ?? ''));
    const isFinished = (id: string) => skippingDamage(() => readRunInfo(this.folderOf(id)))?.state === 'finished';
    return (gradings.length > 1 ? gradings.find(isFinished) : undefined) ?? ids[0];
  }

  resolve(name: string): string {
    if (name === 'latest') {
      const latest = this.latestId();
      if (!latest) throw new UserError(`There are no runs in ${this.root} yet. Start one with "casetrace run".`);
      return this.folderOf(latest);
    }
    if (existsSync(join(name, FILES.header))) return resolve(name);
    if (!isRunId(name) && existsSync(name)) throw new UserError(`${name} is not a run: it has no ${FILES.header}.`);
    return this.folderOf(name);
  }

  header(name: string): RunHeader {
    return readHeader(this.resolve(name));
  }

  info(name: string): RunInfo {
    return readRunInfo(this.resolve(name));
  }

  /** Newest first, read only as far as they are iterated. One that cannot be read is left to the run list to report. */
  *infos(): Generator<RunInfo> {
    for (const id of this.runIds()) {
      try {
        yield readRunInfo(this.folderOf(id));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
      }
    }
  }

  read(name: string): Run {
    return readRun(this.resolve(name));
  }

  body(run: { folder: string }, attempt: Attempt): Body {
    return readBody(run.folder, attempt);
  }

  create(fields: NewRun, plan: readonly Planned[] = []): RunWriter {
    const now = new Date();
    const id = newRunId(now, fields.kind === 'grade' ? fields.parents?.[0] : undefined);
    const digest = fields.imported ? {} : digestOf(plan);
    const header: RunHeader = { version: STORE_VERSION, id, created_at: now.toISOString(), ...fields, ...digest };
    const folder = this.publish(id, (draft) => {
      writeFileSync(join(draft, FILES.header), `${JSON.stringify(header, null, 2)}\n`);
      writeFileSync(join(draft, FILES.plan), plan.map((planned) => `${JSON.stringify(keyFirst(planned))}\n`).join(''));
      writeFileSync(join(draft, FILES.attempts), '');
      writeFileSync(join(draft, FILES.bodies), '');
      lock(draft);
    });
    return new RunWriter(folder, header);
  }

  /**
   * Takes a stored run over, to add to it. It is read under the lock, so that no attempt can be added unseen, and is
   * left as it was if `prepare` throws.
   */
  reopen<Prepared>(name: string, prepare: (run: Run) => Prepared): [RunWriter, Prepared] {
    const folder = this.resolve(name);
    lock(folder);
    try {
      const run = readRun(folder);
      const prepared = prepare(run);
      rmSync(join(folder, FILES.end), { force: true });
      return [new RunWriter(folder, run.header), prepared];
    } catch (error) {
      unlock(folder);
      throw error;
    }
  }

  /** Copies in a run's folder from elsewhere, such as a CI artifact, and gives its id. */
  adopt(source: string): string {
    const { id } = readHeader(this.resolve(source));
    if (!isRunId(id)) throw new UserError(`${source} has no valid run id.`);
    if (existsSync(join(this.runsFolder, id))) return id;
    this.publish(id, (draft) => {
      for (const name of Object.values(FILES)) {
        if (existsSync(join(source, name))) copyFileSync(join(source, name), join(draft, name));
      }
    });
    return id;
  }

  delete(id: string): void {
    const folder = this.folderOf(id);
    if (isBeingWritten(folder)) throw new UserError(`Run ${id} is still under way. Cancel it first.`);
    rmSync(folder, { recursive: true, force: true });
  }

  /** All runs but the newest `keep`, `latest`, those under way, and the run whose traces a kept re-grade may lack some of. */
  prunable(keep: number): string[] {
    const ids = this.runIds();
    const spared = new Set([this.latestId(), ...ids.slice(0, keep).map(originOf)]);
    return ids.slice(keep).filter((id) => !spared.has(id) && !isBeingWritten(this.folderOf(id)));
  }

  /** Makes the store's folder, which keeps itself out of git. */
  ensure(): void {
    mkdirSync(this.runsFolder, { recursive: true });
    const ignore = join(this.root, STORE_FOLDER, '.gitignore');
    if (!existsSync(ignore)) writeFileSync(ignore, '*\n');
  }

  /** A run appears whole or not at all: one with half its plan would pass for a smaller run. */
  private publish(id: string, fill: (draft: string) => void): string {
    const draft = join(this.runsFolder, `.${id}`);
    const folder = join(this.runsFolder, id);
    try {
      this.ensure();
      mkdirSync(draft, { recursive: true });
      fill(draft);
      renameSync(draft, folder);
      return folder;
    } catch (error) {
      if (existsSync(draft)) rmSync(draft, { recursive: true, force: true });
      throw cannotStore(this.runsFolder, error);
    }
  }
}
