import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Gates } from '../insight/gates';
import type { Run } from '../store/records';
import type { Store } from '../store/store';
import { codeOf, messageOf, UserError } from '../util/errors';

export type BodyReader = Pick<Store, 'body'>;
type Content = string | Iterable<string | Uint8Array>;

interface Format {
  label: string;
  extension: string;
  /** Each exporter is loaded on first use. */
  render(run: Run, store: Store, gates: Gates): Promise<Content>;
}

export const FORMATS = {
  junit: {
    label: 'JUnit XML',
    extension: 'xml',
    render: async (run) => (await import('./junit')).toJUnit(run),
  },
  markdown: {
    label: 'a Markdown summary',
    extension: 'md',
    render: async (run, _store, gates) => (await import('./markdown')).toMarkdown(run, gates),
  },
  csv: {
    label: 'a CSV table of results',
    extension: 'csv',
    render: async (run, store) => (await import('./csv')).toCsv(run, store),
  },
  otlp: {
    label: 'traces and verdicts as OTLP JSON Lines',
    extension: 'jsonl',
    render: async (run, store) => (await import('./otlp')).toOtlpLines(run, store),
  },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;
export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];

export async function writeExport(
  name: FormatName,
  file: string,
  run: Run,
  store: Store,
  gates: Gates = {},
): Promise<void> {
  const format: Format = FORMATS[name];
  await save(file, await format.render(run, store, gates));
}

/** Makes the file's folder where it is missing. */
export async function save(file: string, content: Content, flag: 'w' | 'a' = 'w'): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, content, { flag });
  } catch (error) {
    throw codeOf(error) ? new UserError(`Cannot write ${file}: ${messageOf(error)}.`) : error;
  }
}
