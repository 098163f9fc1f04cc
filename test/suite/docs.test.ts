import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globbySync } from 'globby';
import { expect, test } from 'vitest';
import { SuiteDocument } from '../../core/suite/document';
import { findSuiteFiles } from '../../core/suite/find';
import { loadSuite } from '../../core/suite/load';
import { isError } from '../../core/suite/problems';
import { REFERENCE_PAGE, renderReference } from '../../scripts/suite-reference.mjs';
import { REPOSITORY } from '../support/project';
import { problemsIn } from './samples';

const examples = globbySync(['README.md', 'docs/**/*.md'], { cwd: REPOSITORY }).flatMap((page) => {
  const text = readFileSync(join(REPOSITORY, page), 'utf8');
  return [...text.matchAll(/^( *)```ya?ml\n(.*?)^\1```/gms)].map(({ 2: yaml, index }) => ({
    place: `${page}:${text.slice(0, index).split('\n').length}`,
    yaml,
  }));
});

test('every YAML example in the manual is a valid suite, list of cases or casetrace.yaml', () => {
  expect(examples.length).toBeGreaterThan(0);
  const errors = examples.flatMap(({ place, yaml }) =>
    problemsIn(new SuiteDocument(yaml))
      .filter(isError)
      .map(({ message }) => `${place}: ${message}`),
  );
  expect(errors).toEqual([]);
});

test('the example suites have no errors or warnings', async () => {
  const files = await findSuiteFiles(['examples'], REPOSITORY);
  expect(files.length).toBeGreaterThan(0);
  expect(files.flatMap((file) => loadSuite(file, { root: REPOSITORY }).diagnostics)).toEqual([]);
});

test('the reference page is what "node scripts/suite-reference.mjs" writes', async () => {
  expect(readFileSync(REFERENCE_PAGE, 'utf8')).toBe(await renderReference());
});
