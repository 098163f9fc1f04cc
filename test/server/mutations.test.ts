import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SuiteDocument } from '../../core/suite/document';
import { FRAGMENTS, problemsIn, SAMPLES } from '../suite/samples';
import { editor } from '../support/language-client';

const AT_CURSOR = ['completion', 'hover', 'definition', 'codeAction'];
const WHOLE_FILE = ['documentSymbol', 'foldingRange', 'codeLens'];

test('however a file is mangled or cut, the server answers, and reports what a fresh read reports', async () => {
  const { open, seen } = await editor();
  const file = open('a.cases.yaml', '');
  const change = fc.tuple(fc.nat(), fc.constantFrom(0, 0, 1, 5, 60, 10_000), fc.constantFrom(...FRAGMENTS));
  const sessions = fc.tuple(fc.constantFrom(...SAMPLES), fc.array(change, { minLength: 5, maxLength: 5 }));

  for (const [sample, changes] of fc.sample(sessions, {
    seed: 5,
    numRuns: Number(process.env.CASETRACE_PROPERTY_RUNS ?? 60),
  })) {
    // An editor keeps one kind of line break, and never puts the cursor inside one.
    file.change({ text: sample.replaceAll('\r', '') });
    for (const [at, removes, typed] of changes) {
      const start = at % (file.document.getText().length + 1);
      const range = { start: file.document.positionAt(start), end: file.document.positionAt(start + removes) };
      file.change({ range, text: typed.replaceAll('\r', '') });
      const params = { position: range.start, range, context: { diagnostics: [] } };
      await Promise.all([...AT_CURSOR, ...WHOLE_FILE].map((method) => file.ask(method, params)));

      const fresh = new SuiteDocument(file.document.getText(), 'suite', { advice: true });
      const shown = (await file.diagnostics()).map(({ code, range: where }) => [code, where]);
      expect(shown).toEqual(problemsIn(fresh).map((each) => [each.code, fresh.rangeOf(each)]));
      expect(shown.flat()).not.toContain('internal-error');
    }
  }
  expect(seen.errors).toEqual([]);
});
