import type { Store } from '../store/store';

export type BodyReader = Pick<Store, 'body'>;

/** The files that a run can be exported to. Each name is also an option of the CLI. */
export const FORMATS = {
  html: { label: 'HTML', description: 'the panel in one file that works offline', extension: 'html' },
  markdown: { label: 'Markdown', description: 'a summary for a pull request', extension: 'md' },
  junit: { label: 'JUnit XML', description: 'a test report for a CI system', extension: 'xml' },
  csv: { label: 'CSV', description: 'a row per result, for a spreadsheet', extension: 'csv' },
  otlp: { label: 'OTLP', description: 'traces and verdicts, as JSON Lines', extension: 'jsonl' },
};

export type FormatName = keyof typeof FORMATS;
export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];
