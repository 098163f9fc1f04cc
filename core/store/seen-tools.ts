import { join } from 'node:path';
import { toolCalls } from '../trace/queries';
import { isObject, tryParseJson } from '../util/json';
import { skippingDamage } from './damage';
import { FILES } from './layout';
import { parseRecord, readLines } from './reader';
import { attemptSchema } from './records';
import type { Store } from './store';

const RUNS_SEARCHED = 50;
const RUNS_READ = 5;
const SAMPLES_PER_TOOL = 5;
/** A tool in an attempt's statistics. Finding it in the text spares parsing every attempt. */
const TOOL_STATISTIC = /\{"name":("(?:[^"\\]|\\.)*"),"calls":/g;

/** The tools that were called in the latest runs of a suite, and in the latest imports. */
export class SeenTools {
  readonly names = new Set<string>();
  private readonly samples = new Map<string, { folder: string; line: string }[]>();

  /** With no suite, the latest runs of all of them. */
  constructor(
    private readonly store: Store,
    suite?: string,
  ) {
    let read = 0;
    for (const id of skippingDamage(() => store.runIds().slice(0, RUNS_SEARCHED)) ?? []) {
      skippingDamage(() => {
        const { imported, suites } = store.header(id);
        if (suite !== undefined && !imported && !suites.some(({ file }) => file === suite)) return;
        this.scan(store.folderOf(id));
        read++;
      });
      if (read >= RUNS_READ) break;
    }
  }

  /** The argument keys that a tool was called with, each with one of its values. */
  argumentsOf(tool: string): Map<string, unknown> {
    const found = new Map<string, unknown>();
    for (const { folder, line } of this.samples.get(tool) ?? []) {
      skippingDamage(() => {
        const attempt = parseRecord(attemptSchema, line);
        for (const { name, input } of attempt ? toolCalls(this.store.body({ folder }, attempt).trace) : []) {
          if (name === tool && isObject(input)) for (const [key, value] of Object.entries(input)) found.set(key, value);
        }
      });
    }
    return found;
  }

  private scan(folder: string): void {
    for (const line of readLines(join(folder, FILES.attempts))) {
      for (const [, quoted = ''] of line.matchAll(TOOL_STATISTIC)) {
        const name = tryParseJson(quoted);
        if (typeof name !== 'string') continue;
        const samples = this.samples.get(name) ?? [];
        if (samples.length < SAMPLES_PER_TOOL) this.samples.set(name, [...samples, { folder, line }]);
        this.names.add(name);
      }
    }
  }
}
