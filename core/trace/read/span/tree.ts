import { MAX_DEPTH, tooDeep } from '../limits';
import type { Call, CallResult } from '../message/utterance';
import { factsOf } from './facts';
import type { Facts, Span } from './span';

/** A span with its meaning and its place in the tree. */
export interface Node extends Facts {
  span: Span;
  parent?: Node;
  children: Node[];
  depth: number;
  /** The time that it is sorted by: its start, but never before its parent's. */
  at: number;
  /** For a tool, the model call that asked for it, and its place among that call's requests. */
  request?: { by: Node; call: Call; position: number };
  /** For a tool that has no span, what the model was later told. */
  told?: CallResult;
  /** It is known from a model's request alone. */
  unrecorded?: boolean;
}

export interface Tree {
  /** In order of start, so parents come first. */
  nodes: Node[];
  /** The ids of parents that are named and absent. */
  missingParents: string[];
}

export function byStart(a: Node, b: Node): number {
  return (
    a.at - b.at ||
    a.depth - b.depth ||
    (a.request?.position ?? -1) - (b.request?.position ?? -1) ||
    (a.span.end ?? a.at) - (b.span.end ?? b.at) ||
    (a.span.id < b.span.id ? -1 : 1)
  );
}

/** The same tree whatever the order of the spans, and however often a retry repeated one. */
export function buildTree(spans: readonly Span[]): Tree {
  const byId = new Map<string | Span, Node>();
  for (const span of spans) {
    const earlier = byId.get(span.id);
    if (earlier && (earlier.span.end ?? 0) >= (span.end ?? 0)) continue;
    byId.set(span.id || span, Object.assign(factsOf(span), { span, children: [], depth: 0, at: span.start ?? 0 }));
  }
  const nodes = [...byId.values()].sort(byStart);
  for (const node of nodes) {
    node.parent = node.span.parentId === undefined ? undefined : byId.get(node.span.parentId);
    node.parent?.children.push(node);
  }
  const roots = nodes.filter((node) => !node.parent);
  // An agent that another service called is whole without its caller's span. A tool server alone is not.
  const [top, other] = roots;
  const wasCalled = !other && top?.span.remoteParent && top.kind !== 'tool' && nodes.some(({ kind }) => kind === 'llm');
  const missing = new Set(wasCalled ? [] : roots.flatMap((root) => root.span.parentId ?? []));
  for (const root of roots) place(root, 1, 0);
  for (const node of nodes) {
    if (node.depth > 0 || !node.parent) continue;
    // No root leads here, so the parents form a ring. It is cut at its earliest span.
    node.parent.children = node.parent.children.filter((child) => child !== node);
    node.parent = undefined;
    place(node, 1, 0);
  }
  return { nodes: nodes.sort(byStart), missingParents: [...missing].sort() };
}

function place(node: Node, depth: number, notBefore: number): void {
  if (depth > MAX_DEPTH) throw tooDeep('The spans are');
  node.depth = depth;
  node.at = Math.max(node.at, notBefore);
  for (const child of node.children) place(child, depth + 1, node.at);
}

export function ancestorsOf(node: Node): Node[] {
  const ancestors: Node[] = [];
  for (let above = node.parent; above; above = above.parent) ancestors.push(above);
  return ancestors;
}

/** The nearest spans below `node` that are not plumbing. */
export function stepsWithin(node: Node): Node[] {
  return node.children.flatMap((child) => ((child.kind ?? 'other') === 'other' ? stepsWithin(child) : child));
}
