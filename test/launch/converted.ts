import { parse } from 'yaml';
import { expect } from 'vitest';
import { project } from '../support/project';

/** Converts the first of `files`, and gives the reply of `init` with the suite that it wrote, which must be valid. */
export async function converted(files, ...args) {
  const folder = project(files);
  const reply = await folder.json(['init', '--from', Object.keys(files)[0], ...args]);
  expect(reply.stderr).toBe('');
  const { diagnostics } = await folder.json(['validate']);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  const text = folder.read(reply.suite);
  const lost = reply.not_converted.map(({ what }) => what);
  return { ...folder, ...parse(text), file: reply.suite, text, lost };
}
