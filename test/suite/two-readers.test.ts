import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SuiteDocument } from '../../core/suite/document';
import { readQuickly } from '../../core/suite/yaml/quick';
import { readThoroughly } from '../../core/suite/yaml/thorough';
import { SAMPLES } from './samples';
import { yamlText } from './yaml-texts';

const RUNS = 25 * Number(process.env.CASETRACE_PROPERTY_RUNS ?? 400);

test('whatever the quick reader accepts, the thorough one accepts too, with the same values and places', () => {
  let accepted = 0;
  const differences = ['&a{}', '[1e999]', '- "\\\n\n"', '- |+\n\n ', ' ---\n- a', 'a:\n- "b" c:', '\n |\n#'];
  const comments = ['-\n#note\n  a\n- b\n', '-\n\n# note\n  a\n- b\n', 'a:\r\n  b:\r\n#\r\n    c\r\n  d: e'];
  fc.assert(
    fc.property(yamlText, (text) => {
      const root = readQuickly(text);
      if (!root) return;
      accepted++;
      expect(readThoroughly(text)).toEqual({ root });
    }),
    { seed: 1, numRuns: RUNS, examples: [...differences, ...comments].map((text) => [text]) },
  );
  expect(accepted).toBeGreaterThan(RUNS / 10);
});

test('the quick reader takes the layouts that people write', () => {
  const pieces = SAMPLES.flatMap((text) => new SuiteDocument(text).pieces.map(({ reading }) => reading.text));
  const left = pieces.filter((text) => !readQuickly(text));
  expect(left.filter((text) => !/^(\uFEFF|---|$)/.test(text))).toEqual([]);
});
