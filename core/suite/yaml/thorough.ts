import type { CST, ParsedNode } from 'yaml';
import { formatCount } from '../../util/format';
import { LIMITS, OverLimit, tooDeep } from '../limits';
import type { Problem } from '../problems';
import { yamlLibrary } from './library';
import { explainSyntaxError } from './syntax-errors';
import type { ScalarNode } from './tree';
import { blockEnd, emptyAt, type Written } from './written';

const OPTIONS = { schema: 'core', merge: false, uniqueKeys: false, resolveKnownTags: false } as const;

/**
 * Reads any text with the `yaml` library, which goes on after a syntax error. Of those it gives the first, as the
 * others follow from it. Throws OverLimit.
 */
export function readThoroughly(text: string): { root?: Written; fault?: Problem } {
  const { Composer, YAMLParseError } = yamlLibrary();
  const [document, second] = new Composer(OPTIONS).compose(tokensOf(text), true, text.length);
  if (!document) return {};
  const errors = [...document.errors, ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
  if (second) errors.push(new YAMLParseError([second.range[0], second.range[0] + 3], 'MULTIPLE_DOCS', ''));
  const [first] = errors.sort((a, b) => a.pos[0] - b.pos[0]);
  const root = document.contents ? convert(document.contents, text) : undefined;
  return { root, fault: first && explainSyntaxError(first, text, root) };
}

/** The library's own stages, run by hand so that deep nesting is refused before it is built. */
function tokensOf(text: string): CST.Token[] {
  if (mayHaveTooManyTokens(text)) refuseTooManyTokens(text);
  const { Parser } = yamlLibrary();
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  // The library would take a byte order mark for indentation.
  parser.offset = text.startsWith('\uFEFF') ? 1 : 0;
  for (const lexeme of lexemesOf(text.slice(parser.offset))) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (parser.stack.length > 2 * LIMITS.nesting) throw tooDeep({ start: parser.offset - 1, end: parser.offset });
  }
  return [...tokens, ...parser.end()];
}

/**
 * The library's lexer lets a line with only a comment lower the indentation that the next value needs, so that
 * "-\n#note\n  a\n- b" would be the one item "a - b". Such a line must leave it as it was.
 */
function* lexemesOf(text: string): Generator<string> {
  const lexer = new (yamlLibrary().Lexer)();
  const state = lexer as unknown as { indentNext: number };
  let needed: number | undefined;
  for (const lexeme of lexer.lex(text)) {
    if (lexeme === '\n' || lexeme === '\r\n') needed = state.indentNext = needed ?? state.indentNext;
    else if (!/^(?:#|[ \t]+$)/.test(lexeme)) needed = undefined;
    yield lexeme;
  }
}

export function mayHaveTooManyTokens(text: string): boolean {
  return text.length > LIMITS.tokens / 2;
}

/** Counting them takes no memory, and parsing them takes a great deal. */
function refuseTooManyTokens(text: string): void {
  const { Lexer } = yamlLibrary();
  const lexemes = new Lexer().lex(text);
  for (let count = 0; !lexemes.next().done; count++) {
    if (count < LIMITS.tokens) continue;
    const message = `This has more than ${formatCount(LIMITS.tokens)} YAML tokens in one part. Write the cases as a list with dashes, and keep large data in files.`;
    throw new OverLimit({ start: 0, end: 0 }, message);
  }
}

function convert(source: ParsedNode, text: string): Written {
  const { isAlias, isMap, isScalar } = yamlLibrary();
  const [start, end] = source.range;
  if (isAlias(source)) return { kind: 'alias', start, end, name: source.source };
  const { anchor } = source;
  if (isScalar(source)) {
    const style = source.type === 'PLAIN' ? 'plain' : source.type?.startsWith('QUOTE') ? 'quoted' : 'block';
    const last = style === 'block' ? blockEnd(text, start, end) : end;
    const value = source.value as ScalarNode['value'];
    return { kind: 'scalar', start, end: last, anchor, value, text: source.source, style };
  }
  const flow = source.flow === true;
  if (isMap(source)) {
    const pairs = source.items.map((pair) => {
      const key = convert(pair.key, text);
      return { key, value: pair.value ? convert(pair.value, text) : emptyAt(key.end) };
    });
    const last = flow ? end : pairs.reduce((so, { value }) => Math.max(so, value.end), start);
    return { kind: 'map', start, end: last, anchor, pairs, flow };
  }
  const items = source.items.map((item) => convert(item, text));
  return { kind: 'list', start, end: flow ? end : (items.at(-1)?.end ?? end), anchor, items, flow };
}
