import { formatCount } from '../../util/format';
import { didYouMean } from '../../util/suggest';
import { LIMITS, OverLimit, tooDeep } from '../limits';
import { problem, type Problem, type Span } from '../problems';
import { noteCommas, noteComment, noteFigures } from './cuts';
import { readQuickly } from './quick';
import { mayHaveTooManyTokens, readThoroughly } from './thorough';
import { isEmpty, type Entry, type Node } from './tree';
import { emptyAt, type Written, type WrittenAlias, type WrittenList, type WrittenMap } from './written';

export interface Anchor {
  node: Node;
  /** The text that its span is in. */
  text: string;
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

/** Always gives what could be read. */
export function parseYaml(text: string, scope = EMPTY_SCOPE): ParsedYaml {
  const result: ParsedYaml = {
    root: undefined,
    problems: [],
    broken: false,
    anchors: new Map(),
    borrowed: new Map(),
    expanded: 0,
  };
  try {
    const everyday = mayHaveTooManyTokens(text) ? undefined : readQuickly(text);
    const { root, fault } = everyday ? { root: everyday } : readThoroughly(text);
    if (root) result.root = new TreeBuilder(text, scope, result).build(root, 0);
    return fault ? { ...result, broken: true, problems: [fault] } : result;
  } catch (error) {
    if (!(error instanceof OverLimit)) throw error;
    return { ...result, broken: true, problems: [problem('over-limit', error.at, error.message)] };
  }
}

class TreeBuilder {
  private size = 0;

  constructor(
    private readonly text: string,
    private readonly scope: Scope,
    private readonly result: ParsedYaml,
  ) {}

  build(source: Written, depth: number): Node {
    if (depth > LIMITS.nesting) throw tooDeep({ start: source.start, end: source.start + 1 });
    if (source.kind === 'alias') return this.resolve(source, depth);
    const sizeBefore = this.size;
    const node = source.kind === 'scalar' ? source : this.collection(source, depth);
    if (node.kind === 'scalar') noteComment(node, this.text);
    this.size += NODE_SIZE + (node.kind === 'scalar' ? node.text.length : 0);
    if (node.anchor) this.result.anchors.set(node.anchor, { node, text: this.text, size: this.size - sizeBefore });
    return node;
  }

  private collection(source: WrittenList | WrittenMap, depth: number): Node {
    const { start, end, anchor, flow } = source;
    if (source.kind === 'map') {
      return { kind: 'map', start, end, anchor, entries: this.entries(source, depth), flow, sentence: undefined };
    }
    const items = source.items.map((item) => this.item(item, depth));
    if (flow) noteFigures(items, this.text);
    return { kind: 'list', start, end, anchor, items, flow };
  }

  private item(source: Written, depth: number): Node {
    const node = this.build(source, depth + 1);
    const [entry, another] = node.kind === 'map' ? node.entries : [];
    if (node.kind !== 'map' || node.aliased || !entry || another) return node;
    const { key, value } = entry;
    if (key.anchor) key.cut = { by: 'colon', rest: this.text.slice(key.end, value.end) };
    if (key.start !== node.start || key.style !== 'plain' || key.aliased || isEmpty(value)) return node;
    const typed = this.text.slice(node.start, value.end);
    if (!typed.includes('\n') && !value.aliased) node.sentence = typed;
    else if (value.kind === 'scalar') node.sentence = `${key.text}: ${value.text}`;
    if (value.kind === 'scalar' && value.cut) node.cut = { ...value.cut, aliased: value.aliased };
    return node;
  }

  private entries({ pairs, flow }: WrittenMap, depth: number): Entry[] {
    const entries = new Map<string, Entry>();
    const merged: Entry[] = [];
    for (const pair of pairs) {
      const key = this.build(pair.key, depth + 1);
      const value = this.build(pair.value, depth + 1);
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
    if (flow) noteCommas([...entries.values()], this.text);
    for (const entry of merged) if (!entries.has(entry.key.text)) entries.set(entry.key.text, entry);
    return [...entries.values()];
  }

  private resolve({ name, start, end }: WrittenAlias, depth: number): Node {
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
    return copyTo(anchor.node, anchor.text, { start, end }, depth);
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
function copyTo<Kind extends Node>(node: Kind, text: string, at: Span, depth: number): Kind {
  if (depth > LIMITS.nesting) throw tooDeep(at);
  const copy: Kind = { ...node, start: at.start, end: at.end, aliased: true };
  if (copy.kind === 'list' && node.kind === 'list') {
    copy.origin ??= { list: node, text };
    copy.items = copy.items.map((item) => copyTo(item, text, at, depth + 1));
  }
  if (copy.kind === 'map') {
    copy.entries = copy.entries.map(({ key, value }) => ({
      key: copyTo(key, text, at, depth + 1),
      value: copyTo(value, text, at, depth + 1),
    }));
  }
  return copy;
}
