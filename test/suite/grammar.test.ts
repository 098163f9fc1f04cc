import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../support/project';

await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve('vscode-oniguruma/release/onig.wasm')));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(readFileSync(join(REPOSITORY, 'syntaxes/casetrace.tmLanguage.json'), 'utf8')),
}).loadGrammar('source.casetrace');

/** The pieces of text whose innermost scope starts with `scope`. */
function coloured(text, scope) {
  let state = textmate.INITIAL;
  return text.split('\n').flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens
      .filter(({ scopes }) => scopes.at(-1).startsWith(scope))
      .map(({ startIndex, endIndex }) => line.slice(startIndex, endIndex).trim())
      .filter(Boolean);
  });
}

test('the assertion patterns are coloured, in every way of writing them, and only in assertions', () => {
  const text = `- inputs:
    query: If so, tea OR coffee
  outputs:
    assertions:
    - Names A OR B, or ORANGE
    # If this, that OR the other
    - Bonus: If asked, smiles

    - "Bonus: waves"
    - 'If rude, says no'
    - Asks about size before answering
    - Knows what to do if asked, before long
    checks:
    - contains: A OR B
- outputs:
    assertions: [A OR B, "If so, C"]
    goal: A OR B
- outputs: { assertions: ["Bonus: flows"], checks: [contains: A OR B] }`;
  expect(coloured(text, 'keyword')).toEqual([
    ...['OR', 'Bonus:', 'If', 'Bonus:', 'If', 'Asks about', 'before'],
    ...['OR', 'If', 'Bonus:'],
  ]);
});

test('keys, values and comments are told apart', () => {
  const text = `repeats: 3 # thrice
judge: { base_url: http://localhost:8080/v1, model: "\${env:MODEL} #1" }
cases:
  - id: shop-007
    inputs: &shared
      query: It's 27 inches, C# [or] not
      note: |
        key: no # nor comment
      last: true`;
  expect(coloured(text, 'entity.name.tag')).toEqual([
    'repeats',
    'judge',
    'base_url',
    'model',
    'cases',
    'id',
    'inputs',
    'query',
    'note',
    'last',
  ]);
  expect(coloured(text, 'comment')).toEqual(['# thrice']);
  expect(coloured(text, 'constant')).toEqual(['3', 'true']);
  expect(coloured(text, 'variable')).toEqual(['${env:MODEL}', '&shared']);
  expect(coloured(text, 'entity.name.function')).toEqual(['shop-007']);
  expect(coloured(text, 'string.unquoted')).toEqual([
    'http://localhost:8080/v1',
    "It's 27 inches, C# [or] not",
    'key: no # nor comment',
  ]);
});

test.each(['traits: [open', 'query: "open', "query: 'open", 'checks: [{ contains: "open'])(
  '%s does not colour the next case',
  (line) => {
    expect(coloured(`- ${line}\n- id: next`, 'entity.name.function')).toEqual(['next']);
  },
);

test('an OR inside a quotation is only text', () => {
  const text = `assertions:\n  - Says "this OR that"\n  - "Runs \`a OR b\`"\n  - Offers 27" OR 32" screens`;
  expect(coloured(text, 'keyword.control.either')).toEqual(['OR']);
});
