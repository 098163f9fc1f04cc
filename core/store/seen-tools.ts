import { join } from 'node:path';
import { hasFailed, toolCalls } from '../trace/queries';
import type { Trace } from '../trace/trace';
import { isObject, tryParseJson } from '../util/json';
import { skippingDamage } from '../util/damage';
import { FILES } from './layout';
import { lineStartOf, parseRecord, readLines } from './reader';
import { attemptSchema } from './records';
import type { Store } from './store';

const RUNS_SEARCHED = 50;
const RUNS_READ = 5;
const SAMPLES_PER_TOOL = 5;
/** What no summary holds is read from a few traces, at each change of the store. */
const TRACES_PER_RUN = 3;
const TRACE_BYTES_IN_ALL = 2_000_000;
/** A tool in an attempt's statistics. Finding it in the text spares parsing every attempt. */
const TOOL_STATISTIC = /\{"name":("(?:[^"\\]|\\.)*"),"calls":/g;
const CASE_ID = /"case":("(?:[^"\\]|\\.)*")/;

/** A line of attempts.jsonl. */
interface Sighting {
  folder: string;
  line: string;
  /** Of an earlier run than the newest, so its case may be gone. */
  isOld: boolean;
}

/** The tools that were called, or offered to the model, in the latest runs of a suite and in the latest imports. */
export class SeenTools {
  readonly names = new Set<string>();
  /** Whether the newest trace that can tell has a status for its tool calls. */
  showStatus?: boolean;
  private readonly calls = new Map<string, Sighting[]>();
  private readonly offers = new Map<string, Sighting[]>();
  private bytesLeft = TRACE_BYTES_IN_ALL;

  /** With no suite, the latest runs of all of them. */
  constructor(
    private readonly store: Store,
    suite?: string,
  ) {
    let read = 0;
    for (const id of skippingDamage(() => store.runIds().slice(0, RUNS_SEARCHED)) ?? []) {
      skippingDamage(() => {
        const { imported = false, suites } = store.header(id);
        const isOwn = suite !== undefined && !imported;
        if (isOwn && !suites.some(({ file }) => file === suite)) return;
        const folder = store.folderOf(id);
        const start = isOwn ? lineStartOf(suite) : '';
        const lines = readLines(join(folder, FILES.attempts)).filter((line) => line.startsWith(start));
        const sightings = lines.map((line) => ({ folder, line, isOld: isOwn && read > 0 }));
        this.scan(sightings, imported);
        if (lines.length > 0) read++;
      });
      if (read >= RUNS_READ) break;
    }
  }

  wasCalled(tool: string): boolean {
    return this.calls.has(tool);
  }

  /** The names, less those that only old traces of deleted cases have. */
  current(hasCase: (id: string) => boolean): string[] {
    const counts = ({ line, isOld }: Sighting) => {
      const id = isOld ? tryParseJson(CASE_ID.exec(line)?.[1] ?? '') : undefined;
      return typeof id !== 'string' || hasCase(id);
    };
    return [...this.names].filter((name) => this.calls.get(name)?.some(counts) || this.offers.get(name)?.some(counts));
  }

  /** The argument keys that a tool was called with, each with one of its values. */
  argumentsOf(tool: string): Map<string, unknown> {
    const found = new Map<string, unknown>();
    for (const sighting of this.calls.get(tool)?.slice(0, SAMPLES_PER_TOOL) ?? []) {
      const trace = this.read(sighting)?.trace;
      for (const { name, input } of trace ? toolCalls(trace) : []) {
        if (name === tool && isObject(input)) for (const [key, value] of Object.entries(input)) found.set(key, value);
      }
    }
    return found;
  }

  private scan(sightings: Sighting[], imported: boolean): void {
    const withCalls = new Set<Sighting>();
    for (const sighting of sightings) {
      for (const [, quoted = ''] of sighting.line.matchAll(TOOL_STATISTIC)) {
        this.add(this.calls, tryParseJson(quoted), sighting);
        if (withCalls.size < TRACES_PER_RUN) withCalls.add(sighting);
      }
    }
    for (const sighting of withCalls.size > 0 ? withCalls : sightings.slice(0, TRACES_PER_RUN)) {
      const sample = this.read(sighting, this.bytesLeft);
      if (!sample) continue;
      this.bytesLeft -= sample.bytes;
      const offered = new Set(sample.trace.steps.flatMap((step) => step.offered_tools ?? []));
      for (const name of offered) this.add(this.offers, name, sighting);
      // An import says nothing of how the target is recorded.
      if (!imported) this.showStatus ??= showsStatus(sample.trace);
    }
  }

  private add(byTool: Map<string, Sighting[]>, name: unknown, sighting: Sighting): void {
    if (typeof name !== 'string') return;
    this.names.add(name);
    const known = byTool.get(name);
    if (known) known.push(sighting);
    else byTool.set(name, [sighting]);
  }

  private read({ folder, line }: Sighting, mostBytes = Infinity): { trace: Trace; bytes: number } | undefined {
    const attempt = parseRecord(attemptSchema, line);
    if (!attempt || attempt.body[1] > mostBytes) return undefined;
    return skippingDamage(() => ({ trace: this.store.body({ folder }, attempt).trace, bytes: attempt.body[1] }));
  }
}

/** A failure shows in any recording, so only another call can tell. */
function showsStatus(trace: Trace): boolean | undefined {
  const calls = toolCalls(trace).filter((call) => !hasFailed(call));
  return calls.length === 0 ? undefined : calls.some(({ status }) => status === 'ok');
}
