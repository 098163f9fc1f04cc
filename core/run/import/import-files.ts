import { basename, isAbsolute } from 'node:path';
import { ScratchFile } from '../../store/scratch-file';
import { Store } from '../../store/store';
import type { Environment } from '../../system/environment';
import { cannotRead, projectPath } from '../../system/files';
import type { Summary } from '../../trace/status';
import { Redactor } from '../redactor';
import { findSecrets } from '../secrets';
import { sniff } from './bytes';
import { ImportWriter, type StoredTrace } from './import-writer';
import { Problems } from './problems';
import { Reading, type NamedFile } from './reading';
import { Tallies } from './tallies';

export interface ImportOptions {
  root: string;
  env: Environment;
  tags?: string[];
  /** The suite to store the traces under, in place of each file's own name. */
  suite?: string;
  /** Aborting rejects, and leaves no run. */
  signal?: AbortSignal;
  onTrace?(stored: StoredTrace): void;
  /** Hears of each record that was left out. */
  onProblem?(sentence: string): void;
}

export interface ImportOutcome {
  /** The new run's id. */
  run: string;
  traces: number;
  /** How much was left out, and how much of that may have held a trace or a part of one. */
  problems: number;
  lost: number;
  summary: Summary;
}

/** A file's name in the run. The path of one outside the project would put a user's name into each export. */
function namesOf(paths: readonly string[], root: string): Map<string, string> {
  const names = new Map<string, string>();
  const taken = new Set<string>();
  for (const path of new Set(paths)) {
    const inside = projectPath(root, path);
    const plain = inside.startsWith('../') || isAbsolute(inside) ? basename(path) : inside;
    let name = plain;
    for (let copy = 2; taken.has(name); copy++) name = `${plain} (${copy})`;
    taken.add(name);
    names.set(path, name);
  }
  return names;
}

/** Stores the traces in some files as one run. Where a file holds none or passes a limit, nothing is stored. */
export async function importFiles(paths: readonly string[], options: ImportOptions): Promise<ImportOutcome> {
  const files: NamedFile[] = [];
  for (const [path, name] of namesOf(paths, options.root)) {
    const file = await sniff(path).catch((error: unknown) => Promise.reject(cannotRead(name, error)));
    files.push({ ...file, name });
  }
  const redactor = new Redactor(findSecrets(options.env));
  const store = new Store(options.root);
  const scratch = new ScratchFile(store);
  try {
    const run = store.create({ kind: 'import', imported: true, tags: options.tags ?? [], suites: [] });
    const tallies = new Tallies(scratch);
    const writer = new ImportWriter(run, redactor, tallies);
    const problems = new Problems();
    const reading = new Reading(files, scratch, problems, (name, imported) => {
      const stored = writer.add(options.suite ?? imported.suite ?? name, imported);
      options.onTrace?.(stored);
    });
    try {
      await reading.readAll(options.signal);
      if (writer.count === 0) throw problems.nothingIn(problems.firstFile ?? files[0]?.name ?? '');
    } catch (error) {
      run.discard();
      throw error;
    }
    const summary = tallies.summary();
    run.end('finished', summary);
    for (const sentence of problems.sentences()) options.onProblem?.(redactor.text(sentence));
    return { run: run.header.id, traces: writer.count, problems: problems.count, lost: problems.lost, summary };
  } finally {
    scratch.close();
  }
}
