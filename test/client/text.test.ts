import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inert, inertLine, withoutControls } from '../../client/text';

const pieces = ['[', ']', '(', ')', '$', 'command:x', 'zap', '\x1b', '\x1b[31m', '\x07', '\0', '\r', '\n', ' '];
const tricky = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(''));

test('no text makes a link, an icon or a terminal command', () => {
  fc.assert(
    fc.property(tricky, (text) => {
      for (const shown of [inert(text), inertLine(text)]) expect(shown).not.toMatch(/\]\(|\$\(|(?![\n\t])\p{Cc}/u);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('what is made inert still reads as it was written', () => {
  const text = 'See [this](command:workbench.action.quit) for $(zap) 90 W\n\tand é 🙂';
  expect(inert(text).replaceAll('\u200b', '')).toBe(text);
  expect(withoutControls('\x1b[31mred\x1b[0m\r\n')).toBe('red\n');
});
