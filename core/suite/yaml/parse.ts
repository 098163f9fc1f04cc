import { Composer, isAlias, isMap, isScalar, Lexer, Parser, YAMLParseError } from 'yaml';
import type { Alias, CST, Pair, ParsedNode } from 'yaml';
import { formatCount } from '../../util/format';
import { didYouMean } from '../../util/suggest';
import { LIMITS } from '../limits';
import { problem, type Problem, type Span } from '../problems';
import { explainSyntaxError } from './syntax-errors';
import { isEmpty, type Entry, type MapNode, type Node, type ScalarNode } from './tree';

export interface Anchor {
  node: Node;
  /** Roughly how many characters it would take to write it out. */
  size: number;
}

/** What a part of a file may use from the parts above it. */
export interface Scope {
  anchors: ReadonlyMap<string, Anchor | undefined>;
  /** How much its aliases may still stand for. */
  room: number;
}

export interface ParsedYaml {
  root?: Node;
  problems: Problem[];
  /** The tree is a guess, so what it lacks is not worth reporting. */
  broken: boolean;
  anchors: Map<string, Anchor>;
  /** The anchors that it looked for in its scope, found or not. */
  borrowed: Map<string, Anchor | undefined>;
  /** How much its aliases stand for. */
  expanded: number;
}

const EMPTY_SCOPE: Scope = { anchors: new Map(), room: LIMITS.aliasTotal };

const NODE_SIZE = 16;
const OPTIONS = { schema: 'core', merge: false, uniqueKeys: false, resolveKnownTags: false } as const;

class OverLimit extends Error {
  constructor(
    readonly at: Span,
    message: string,
  ) {
    super(message);
  }
}

function tooDeep(at: Span): OverLimit {
  return new OverLimit(at, `This is nested more than ${LIMITS.nesting} levels deep. Flatten it.`);
}

/** Always gives what could be read. Of the syntax errors it keeps the first, as the others follow from it. */
export function parseYaml(text: string, scope = EMPTY_SCOPE): ParsedYaml {
  const result: ParsedYaml = { problems: [], broken: false, anchors: new Map(), borrowed: new Map(), expanded: 0 };
  try {
    const [document, second] = new Composer(OPTIONS).compose(tokensOf(text), true, text.length);
    if (!document) return result;
    const errors = [...document.errors, ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
    if (second) errors.push(new YAMLParseError([second.range[0], second.range[0] + 3], 'MULTIPLE_DOCS', ''));
    if (document.contents) result.root = new TreeBuilder(text, scope, result).build(document.contents, 0);
    const [first] = errors.sort((a, b) => a.pos[0] - b.pos[0]);
    return first ? { ...result, broken: true, problems: [explainSyntaxError(first, text)] } : result;
  } catch (error) {
    if (!(error instanceof OverLimit)) throw error;
    return { ...result, broken: true, problems: [problem('over-limit', error.at, error.message)] };
  }
}

/** The library's own stages, run by hand so that deep nesting is refused before it is built. */
function tokensOf(text: string): CST.Token[] {
  if (text.length > LIMITS.tokens / 2) refuseTooManyTokens(text);
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  // The library would take a byte order mark for indentation.
  parser.offset = text.startsWith('\uFEFF') ? 1 : 0;
  for (const lexeme of new Lexer().lex(text.slice(parser.offset))) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (parser.stack.length > 2 * LIMITS.nesting) throw tooDeep({ start: parser.offset - 1, end: parser.offset });
  }
  return [...tokens, ...parser.end()];
}

/** Counting them takes no memory, and parsing them takes a great deal. */
function refuseTooManyTokens(text: string): void {
  const lexemes = new Lexer().lex(text);
  for (let count = 0; !lexemes.next().done; count++) {
    if (count < LIMITS.tokens) continue;
    const message = `This has more than ${formatCount(LIMITS.tokens)} YAML tokens in one part. Write the cases as a list with dashes, and keep large data in files.`;
    throw new OverLimit({ start: 0, end: 0 }, message);
  }
}

function emptyAt(offset: number): ScalarNode {
  return { kind: 'scalar', start: offset, end: offset, value: null, text: '', style: 'plain' };
}

class TreeBuilder {
  private size = 0;

  constructor(
    private readonly text: string,
    private readonly scope: Scope,
    private readonly result: ParsedYaml,
  ) {}

  build(source: ParsedNode, depth: number): Node {
    if (depth > LIMITS.nesting) throw tooDeep({ start: source.range[0], end: source.range[0] + 1 });
    if (isAlias(source)) return this.resolve(source, depth);
    const sizeBefore = this.size;
    const node = this.convert(source, depth);
    this.size += NODE_SIZE + (node.kind === 'scalar' ? node.text.length : 0);
    if (source.anchor) {
      node.anchored = true;
      this.result.anchors.set(source.anchor, { node, size: this.size - sizeBefore });
    }
    return node;
  }

  private convert(source: Exclude<ParsedNode, Alias>, depth: number): Node {
    const [start, end] = source.range;
    if (isScalar(source)) {
      const style = source.type === 'PLAIN' ? 'plain' : source.type?.startsWith('QUOTE') ? 'quoted' : 'block';
      const last = style === 'block' ? start + this.text.slice(start, end).trimEnd().length : end;
      return {
        kind: 'scalar',
        start,
        end: last,
        value: source.value as ScalarNode['value'],
        text: source.source,
        style,
      };
    }
    const flow = source.flow === true;
    if (isMap(source)) return this.map(source.items, { start, end }, flow, depth);
    const items = source.items.map((item) => this.item(item, depth));
    return { kind: 'list', start, end: flow ? end : (items.at(-1)?.end ?? end), items, flow };
  }

  private item(source: ParsedNode, depth: number): Node {
    const node = this.build(source, depth + 1);
    const [entry, another] = node.kind === 'map' ? node.entries : [];
    if (node.kind !== 'map' || node.aliased || !entry || another) return node;
    const { key, value } = entry;
    if (key.start !== node.start || key.style !== 'plain' || key.aliased || isEmpty(value)) return node;
    const typed = this.text.slice(node.start, value.end);
    if (!typed.includes('\n')) node.sentence = typed;
    else if (value.kind === 'scalar') node.sentence = `${key.text}: ${value.text}`;
    return node;
  }

  private map(pairs: Pair<ParsedNode, ParsedNode | null>[], span: Span, flow: boolean, depth: number): MapNode {
    const entries = new Map<string, Entry>();
    const merged: Entry[] = [];
    let last = span.start;
    for (const pair of pairs) {
      const key = this.build(pair.key, depth + 1);
      const value = pair.value ? this.build(pair.value, depth + 1) : emptyAt(key.end);
      last = Math.max(last, value.end);
      if (key.kind !== 'scalar') {
        this.report('yaml-syntax', key, 'A key must be text. If this is a value with { } in it, put it in quotes.');
      } else if (key.text === '<<' && key.style === 'plain') {
        for (const base of value.kind === 'list' ? value.items : [value]) {
          if (base.kind === 'map') for (const entry of base.entries) merged.push(entry);
          else if (!this.result.broken) this.report('yaml-syntax', base, 'Only a map can be merged with "<<".');
        }
      } else if (entries.has(key.text)) {
        this.result.problems.push(duplicateKey(key, key.text));
      } else {
        entries.set(key.text, { key, value });
      }
    }
    for (const entry of merged) if (!entries.has(entry.key.text)) entries.set(entry.key.text, entry);
    return { kind: 'map', start: span.start, end: flow ? span.end : last, entries: [...entries.values()], flow };
  }

  private resolve({ source: name, range: [start, end] }: Alias.Parsed, depth: number): Node {
    const { anchors, borrowed } = this.result;
    if (!anchors.has(name)) borrowed.set(name, this.scope.anchors.get(name));
    const anchor = anchors.get(name) ?? borrowed.get(name);
    if (!anchor) {
      const advice = didYouMean(name, anchors.keys()) || ' If this is text that starts with *, put it in quotes.';
      this.report('unknown-alias', { start, end }, `There is no anchor &${name} above this alias.${advice}`);
      return emptyAt(start);
    }
    this.size += anchor.size;
    this.result.expanded += anchor.size;
    if (anchor.size > LIMITS.aliasSize || this.result.expanded > this.scope.room) {
      const limits = `${formatCount(LIMITS.aliasSize)} characters each, or ${formatCount(LIMITS.aliasTotal)} in all`;
      throw new OverLimit({ start, end }, `Aliases may not stand for more than ${limits}. Use fewer or smaller ones.`);
    }
    return copyTo(anchor.node, { start, end }, depth);
  }

  private report(code: Problem['code'], at: Span, message: string): void {
    this.result.problems.push(problem(code, at, message));
    this.result.broken = true;
  }
}

export function duplicateKey(at: Span, name: string): Problem {
  return problem('duplicate-key', at, `"${name}" is already a key of this map. Join the two, or remove one.`);
}

/** The copy stands where the alias does, so that each use has its own diagnostics and verdicts. */
function copyTo<Kind extends Node>(node: Kind, at: Span, depth: number): Kind {
  if (depth > LIMITS.nesting) throw tooDeep(at);
  const copy: Kind = { ...node, start: at.start, end: at.end, aliased: true };
  if (copy.kind === 'list') copy.items = copy.items.map((item) => copyTo(item, at, depth + 1));
  if (copy.kind === 'map') {
    copy.entries = copy.entries.map(({ key, value }) => ({
      key: copyTo(key, at, depth + 1),
      value: copyTo(value, at, depth + 1),
    }));
  }
  return copy;
}
