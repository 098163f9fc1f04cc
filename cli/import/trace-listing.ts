import type { StoredTrace } from '../../core/run/import/import-writer';
import { ScratchFile } from '../../core/store/scratch-file';
import type { Store } from '../../core/store/store';
import { toolCalls } from '../../core/trace/queries';

const ROWS_IN_MEMORY = 4096;
const PRINT_LENGTH = 64 * 1024;

function rowOf({ id, format, key, attempt, trace }: StoredTrace) {
  return {
    id,
    format,
    suite: key.suite,
    case: key.case,
    config: key.config,
    attempt,
    started_at: trace.started_at ?? null,
    coverage: trace.coverage,
    tool_calls: toolCalls(trace).map((step) => step.name),
    input_tokens: trace.usage?.input_tokens ?? null,
    output_tokens: trace.usage?.output_tokens ?? null,
  };
}
type Row = ReturnType<typeof rowOf>;

/** Traces with no time come last, in the order of their files. */
function earliestFirst(a: Row, b: Row): number {
  const [first, second] = [a.started_at ?? '~', b.started_at ?? '~'];
  return Number(first > second) - Number(first < second);
}

/** Merges sorted lists. Of equal rows, those of an earlier list come first. */
function* merged(lists: Iterable<Row, void, void>[]): Generator<Row, void, void> {
  if (lists.length <= 1) return yield* lists[0] ?? [];
  const half = lists.length >> 1;
  const later = merged(lists.slice(half));
  let next = later.next();
  for (const row of merged(lists.slice(0, half))) {
    for (; !next.done && earliestFirst(next.value, row) < 0; next = later.next()) yield next.value;
    yield row;
  }
  for (; !next.done; next = later.next()) yield next.value;
}

/** Waits for a slow reader, or the whole text would gather in the stream's buffer. */
function write(text: string): Promise<unknown> {
  return new Promise((resolve) => process.stdout.write(text, resolve));
}

/** The `traces` of `import --json`, which are sorted on disk since they may not fit in memory. */
export class TraceListing {
  private readonly scratch: ScratchFile;
  private rows: Row[] = [];
  /** The stretches of the scratch file that are each in order. */
  private readonly stretches: { offset: number; count: number; last: Row }[] = [];

  constructor(store: Store) {
    this.scratch = new ScratchFile(store);
  }

  add(stored: StoredTrace): void {
    if (this.rows.push(rowOf(stored)) < ROWS_IN_MEMORY) return;
    for (const row of this.rows.sort(earliestFirst)) {
      const offset = this.scratch.add(row);
      const stretch = this.stretches.at(-1);
      if (!stretch || earliestFirst(row, stretch.last) < 0) this.stretches.push({ offset, count: 1, last: row });
      else [stretch.count, stretch.last] = [stretch.count + 1, row];
    }
    this.rows = [];
  }

  /** Prints one JSON document: `fields`, and then the traces. A terminal gets each on a line of its own. */
  async print(fields: object): Promise<void> {
    const [indent, newLine] = process.stdout.isTTY ? [2, '\n    '] : [0, ''];
    const frame = JSON.stringify({ ...fields, traces: [] }, null, indent);
    const end = frame.lastIndexOf(']');
    const lists = [...this.stretches.map((stretch) => this.rowsOf(stretch)), this.rows.sort(earliestFirst)];
    let [text, comma] = [frame.slice(0, end), ''];
    for (const row of merged(lists)) {
      text += comma + newLine + JSON.stringify(row);
      comma = ',';
      if (text.length < PRINT_LENGTH) continue;
      await write(text);
      text = '';
    }
    await write(`${text}${newLine.slice(0, -indent)}${frame.slice(end)}\n`);
    this.scratch.close();
  }

  private *rowsOf({ offset, count }: { offset: number; count: number }): Generator<Row, void, void> {
    for (let left = count, at = offset; left > 0; left--) {
      const { value, next } = this.scratch.read<Row>(at);
      yield value;
      at = next;
    }
  }
}
