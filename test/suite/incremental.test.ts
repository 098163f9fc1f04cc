import fc from 'fast-check';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { expect, test } from 'vitest';
import { SuiteDocument } from '../../core/suite/document';

import { applyEdit } from '../../core/suite/edits/insert';
import { isError } from '../../core/suite/problems';
import { FRAGMENTS, meaningOf, problemsIn, SAMPLES } from './samples';

const RUNS = Number(process.env.CASETRACE_PROPERTY_RUNS ?? 400);
const advice = true;

const change = fc.record({
  at: fc.nat(),
  atLineStart: fc.boolean(),
  removes: fc.oneof(fc.constant(0), fc.nat(3), fc.nat(80)),
  text: fc.constantFrom(...FRAGMENTS),
});

function editIn(text, { at, atLineStart, removes, text: typed }) {
  const anywhere = at % (text.length + 1);
  const start = atLineStart ? text.slice(0, anywhere).lastIndexOf('\n') + 1 : anywhere;
  return { start, end: Math.min(text.length, start + removes), text: typed };
}

test.each(SAMPLES)('sample %# is valid', (text) => {
  expect(problemsIn(new SuiteDocument(text)).filter(isError)).toEqual([]);
});

test('any series of edits gives what reading the result afresh gives', () => {
  fc.assert(
    fc.property(fc.constantFrom(...SAMPLES), fc.array(change, { minLength: 1, maxLength: 6 }), (sample, changes) => {
      const document = new SuiteDocument(sample, 'suite', { advice });
      for (const each of changes) {
        const edit = editIn(document.text, each);
        const text = applyEdit(document.text, edit);
        document.edit(edit);
        const fresh = new SuiteDocument(text, 'suite', { advice });
        expect(document.text).toBe(fresh.text);
        expect(meaningOf(document)).toEqual(meaningOf(fresh));
        const position = TextDocument.create('', '', 0, text).positionAt(edit.start);
        expect(document.positionAt(edit.start)).toEqual(position);
      }
    }),
    { seed: 1, numRuns: RUNS },
  );
});

test('reading case by case accepts just what one whole parse accepts, and with the same meaning', () => {
  let valid = 0;
  fc.assert(
    fc.property(fc.constantFrom(...SAMPLES), fc.array(change, { maxLength: 2 }), (sample, changes) => {
      const text = changes.reduce((so, each) => applyEdit(so, editIn(so, each)), sample);
      const split = new SuiteDocument(text, 'suite', { advice });
      const whole = new SuiteDocument(text, 'suite', { advice, whole: true });
      const errors = problemsIn(whole).filter(isError);
      expect(problemsIn(split).some(isError), JSON.stringify(text)).toBe(errors.length > 0);
      expect([...errors, ...problemsIn(split)].map(({ code }) => code)).not.toContain('internal-error');
      if (errors.length > 0) return;
      expect(meaningOf(split), JSON.stringify(text)).toEqual(meaningOf(whole));
      valid++;
    }),
    { seed: 2, numRuns: 3 * RUNS },
  );
  expect(valid).toBeGreaterThan(RUNS / 2);
});

test('a keystroke in one case leaves the others unread', () => {
  const document = new SuiteDocument(SAMPLES[0]);
  const before = document.pieces.map(({ reading }) => reading);
  const start = document.text.indexOf('Swears');
  document.edit({ start, end: start, text: 'x' });
  expect(document.pieces.map(({ reading }, index) => reading === before[index])).toEqual([
    true,
    true,
    true,
    false,
    true,
    true,
  ]);
});
