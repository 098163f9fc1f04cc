import { basename, isAbsolute } from 'node:path';
import { Store } from '../../store/store';
import type { Environment } from '../../system/environment';
import { cannotRead, projectPath } from '../../system/files';
import { FORMAT_LIST } from '../../trace/read/formats/recognise';
import type { ResultKey } from '../../trace/result-key';
import type { Summary } from '../../trace/status';
import { codeOf, UserError } from '../../util/errors';
import { plural } from '../../util/format';
import { Redactor } from '../redactor';
import { findSecrets } from '../secrets';
import { sniff, type TraceFile } from './bytes';
import { Collector, NO_FORMAT } from './collector';
import { documentsOf } from './documents';
import { ImportWriter, type StoredTrace } from './import-writer';
import type { Document } from './json-documents';
import { positionOf, TraceIndex } from './trace-index';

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
  problems: number;
  summary: Summary;
  first: ResultKey;
}

/** Spans are held until their trace is whole. Past this much input, it pays to scan for where each trace ends. */
const UNINDEXED_BYTES = 4 * 2 ** 20;
/** A sweep for whole traces looks at each waiting one, so more input must pass between sweeps as more wait. */
const SWEEP_BYTES_PER_TRACE = 4096;
/** Further problems in one file are counted, and not listed. */
const MAX_LISTED = 20;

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

class Reading {
  problems = 0;
  first?: ResultKey;
  private readonly collector: Collector;
  private readonly tallies = new Map<string, { problems: number; sentences: string[] }>();
  private index?: TraceIndex;
  private unswept = 0;

  constructor(
    private readonly files: readonly (TraceFile & { name: string })[],
    private readonly options: ImportOptions,
    private readonly writer: ImportWriter,
  ) {
    this.collector = new Collector({
      trace: (name, imported) => {
        const stored = writer.add(options.suite ?? imported.suite ?? name, imported);
        this.first ??= stored.key;
        options.onTrace?.(stored);
      },
      problem: (name, place, reason) => {
        const tally = this.tallies.get(name) ?? { problems: 0, sentences: [] };
        this.tallies.set(name, tally);
        this.problems++;
        if (++tally.problems <= MAX_LISTED) tally.sentences.push(`${place}: ${reason}.`);
      },
    });
  }

  async readAll(): Promise<void> {
    for (const [number, file] of this.files.entries()) await this.read(file, number);
    this.collector.release();
    if (this.writer.count === 0) throw this.nothingIn(this.tallies.keys().next().value ?? this.files[0]?.name ?? '');
  }

  sentences(): string[] {
    return [...this.tallies].flatMap(([name, { problems, sentences }]) => [
      ...sentences.map((sentence) => `${name}, ${sentence}`),
      ...(problems > MAX_LISTED ? [`${plural(problems - MAX_LISTED, 'more record')} of ${name}.`] : []),
    ]);
  }

  private async read(file: TraceFile & { name: string }, number: number): Promise<void> {
    this.collector.startFile(file.name);
    for await (const documents of guarded(file)) {
      this.options.signal?.throwIfAborted();
      for (const document of documents) {
        this.collector.read(document);
        this.unswept += document.size;
        if (this.isSweepDue()) this.sweep(this.index ?? (await this.buildIndex()), positionOf(number, document.line));
      }
    }
    if (this.collector.found === 0) throw this.nothingIn(file.name);
  }

  private isSweepDue(): boolean {
    const { waiting } = this.collector;
    return waiting > 1 && this.unswept > (this.index ? waiting * SWEEP_BYTES_PER_TRACE : UNINDEXED_BYTES);
  }

  private async buildIndex(): Promise<TraceIndex> {
    return (this.index = await TraceIndex.of(this.files));
  }

  private sweep(index: TraceIndex, position: number): void {
    this.collector.release((id, pieces) => index.isOver(id, pieces, position));
    this.unswept = 0;
  }

  private nothingIn(name: string): UserError {
    const [cause] = this.tallies.get(name)?.sentences ?? [];
    const formats = `Casetrace reads:\n${FORMAT_LIST.map((format) => `- ${format}`).join('\n')}`;
    const damage = cause === undefined || cause.includes(NO_FORMAT) ? '' : ` At ${cause}`;
    return new UserError(`Found no trace in ${name}.${damage}\n${formats}`);
  }
}

/** Names the file in what goes wrong while it is read. A compressed log that was cut short keeps what it has. */
async function* guarded(file: TraceFile & { name: string }): AsyncGenerator<Iterable<Document>> {
  function* each(documents: Iterable<Document>) {
    try {
      yield* documents;
    } catch (error) {
      throw cannotRead(file.name, error);
    }
  }
  try {
    for await (const documents of documentsOf(file)) yield each(documents);
  } catch (error) {
    if (codeOf(error) !== 'Z_BUF_ERROR') throw cannotRead(file.name, error);
    yield [{ place: 'its end', line: 0, size: 0, damage: { reason: 'the compressed data is cut short', text: '{' } }];
  }
}

/** Stores the traces in some files as one run. Where a file holds none or passes a limit, nothing is stored. */
export async function importFiles(paths: readonly string[], options: ImportOptions): Promise<ImportOutcome> {
  const files: (TraceFile & { name: string })[] = [];
  for (const [path, name] of namesOf(paths, options.root)) {
    const file = await sniff(path).catch((error: unknown) => Promise.reject(cannotRead(name, error)));
    files.push({ ...file, name });
  }
  const redactor = new Redactor(findSecrets(options.env));
  const run = new Store(options.root).create({ kind: 'import', imported: true, tags: options.tags ?? [], suites: [] });
  const writer = new ImportWriter(run, redactor);
  const reading = new Reading(files, options, writer);
  try {
    await reading.readAll();
  } catch (error) {
    run.discard();
    throw error;
  }
  const summary = writer.summary();
  run.end('finished', summary);
  for (const sentence of reading.sentences()) options.onProblem?.(redactor.text(sentence));
  return {
    run: run.header.id,
    traces: writer.count,
    problems: reading.problems,
    summary,
    first: reading.first as ResultKey,
  };
}
