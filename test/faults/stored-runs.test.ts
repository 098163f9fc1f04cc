import { cpSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { StoreSource } from '../../client/panel/store-source';
import { WHOLE_RUN } from '../../core/insight/rows';
import { UserError } from '../../core/util/errors';
import { diffQueries } from '../../webview/diff/queries';
import { overviewQueries } from '../../webview/overview/queries';
import { resultQueries } from '../../webview/result/queries';
import { reviewQueries } from '../../webview/review/queries';
import { projectWithRuns, SUITE } from '../insight/stored-run';
import { FAILING, KEY, PASSING, storeCase } from '../panel/stored-traces';
import { editor } from '../support/language-client';
import { spoilings } from './spoilt-run';

const QUERIES = { ...resultQueries, ...diffQueries, ...overviewQueries, ...reviewQueries };

test("however a stored run is spoilt, each of the panel's queries gets an answer or a clear refusal", () => {
  const { root } = projectWithRuns();
  const base = { run: storeCase(root, PASSING).header.id, ...KEY };
  const { folder, header } = storeCase(root, FAILING, PASSING);
  const ref = { run: header.id, ...KEY };
  const asked = { ...ref, ...WHOLE_RUN, ref, base, next: ref, id: 2, page: 0, text: 'Vela' };
  const names = ['heading', 'digest', 'outline', 'flags', 'conversation', 'step', 'search', 'diffChoices', 'diff'];
  names.push('glance', 'overview', 'rows', 'reviewSummary', 'triage');
  const ask = (source, name) => QUERIES[name].answer(source, QUERIES[name].params.parse(asked));
  for (const name of names) ask(new StoreSource(root), name);

  let refusals = 0;
  for (const how of spoilings(folder, 300)) {
    const source = new StoreSource(root);
    for (const name of names) {
      try {
        JSON.stringify(ask(source, name));
      } catch (error) {
        expect(error, `${name}, of ${how}`).toBeInstanceOf(UserError);
        refusals++;
      }
    }
  }
  expect(refusals).toBeGreaterThan(0);
});

test('however the last run is spoilt, the server gives diagnostics, lenses and completions', async () => {
  const suite = `- id: ${KEY.case}\n  inputs: { query: Hi }\n  outputs:\n    checks:\n      - called: ¦search_catalog\n`;
  const { root, path, open, seen, eventually } = await editor({ [SUITE]: suite.replace('¦', '') });
  const { folder } = storeCase(projectWithRuns().root, FAILING, PASSING);
  storeCase(root, PASSING);
  const file = open(SUITE, suite);
  expect(await file.verdicts()).not.toEqual([]);
  let count = 0;
  for (const how of spoilings(folder, 25)) {
    // The server keeps what it has read, so each spoilt run arrives as a new one.
    const before = seen.lensRefreshes;
    const id = `29990101-${String(++count).padStart(9, '0')}-0000`;
    cpSync(folder, path(`.casetrace/${id}`), { recursive: true });
    renameSync(path(`.casetrace/${id}`), path(`.casetrace/runs/${id}`));
    await eventually(() => expect(seen.lensRefreshes, how).toBeGreaterThan(before));
    expect(await file.problems(), how).toEqual([]);
    expect(await file.ask('codeLens'), how).not.toEqual([]);
    await Promise.all([file.ask('completion'), file.ask('hover'), file.verdicts()]);
  }
  expect(seen.errors).toEqual([]);
});

test('no run is made with more repeats than a stored one may have', async () => {
  const { json } = projectWithRuns({ [SUITE]: '- { id: a, inputs: { query: Hi } }\n' });
  expect(await json(['run', '--repeats', '999999999'])).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining('at most 1,000'),
  });
});
